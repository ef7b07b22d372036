{#- An expression of `type` that fails the query with `message`, for faults that only the rows can show. -#}

{% macro _sql_error(message, type='DOUBLE') %}
    {{ return(adapter.dispatch('sql_error', 'bertsort_sql')(bertsort_sql._literal(message), bertsort_sql._type(type))) }}
{% endmacro %}

{% macro duckdb__sql_error(message_sql, type) %}
    {{ return('error(' ~ message_sql ~ ')') }}
{% endmacro %}
