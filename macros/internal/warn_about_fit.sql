{#- A post-hook of the lookup table: turns this run's notes into dbt's own warnings. -#}

{% macro _warn_about_fit() %}
    {% if execute %}
        {% set noted %}
            select column_name, note, array_to_string(list('"' || value || '"' order by rank, value)[:8], ', ')
            from {{ this }}
            where value is not null
                and note is not null
                and fitted_at >= cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}' as timestamp)
            group by all
            order by all
        {% endset %}
        {% for column, note, values in run_query(noted).rows %}
            {% do bertsort_sql._warn("column '" ~ column ~ "' (" ~ values ~ '): ' ~ note ~ '.') %}
        {% endfor %}
    {% endif %}
{% endmacro %}
