{#- A DuckDB expression for every row of a small relation, as JSON. NULL if there is none. -#}

{% macro _rows_as_json(relation) %}
    {% if relation is none %}
        {{ return('null') }}
    {% endif %}
    {#- Without dbt's --sample filter, which would drop stored rows. -#}
    {% set name = relation if relation is string else relation.render() %}
    {{ return('(select to_json(list(bertsort_row)) from ' ~ name ~ ' as bertsort_row)') }}
{% endmacro %}


{#- A lookup table's `stored` rows as JSON, with those of `start_from` for each column that has no value yet. -#}
{% macro _rows_so_far(stored, start_from) %}
    {% if stored is none or start_from is none %}
        {{ return(bertsort_sql._rows_as_json(start_from if stored is none else stored)) }}
    {% endif %}
    {% set own = stored if stored is string else stored.render() %}
    {% set rows %}
        (
            with taken as (
                from {{ start_from.render() }} where value is not null
                    and lower(column_name) not in (select lower(column_name) from {{ own }} where value is not null)
            )
            from {{ own }} where lower(column_name) not in (select lower(column_name) from taken)
            union all by name
            from taken
        )
    {% endset %}
    {{ return(bertsort_sql._rows_as_json(rows)) }}
{% endmacro %}
