{#- A DuckDB expression for every row of a small relation, as JSON. NULL if there is none. -#}

{% macro _rows_as_json(relation) %}
    {% if relation is none %}
        {{ return('null') }}
    {% endif %}
    {#- Without dbt's --sample filter, which would drop stored rows. -#}
    {% set name = relation if relation is string else relation.render() %}
    {{ return('(select to_json(list(bertsort_row)) from ' ~ name ~ ' as bertsort_row)') }}
{% endmacro %}
