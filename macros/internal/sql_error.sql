{#- An expression of `type` that fails the query with `message`, for faults that only the rows can show. -#}

{% macro _sql_error(message, type='DOUBLE') %}
    {{ return(bertsort_sql._fail(bertsort_sql._literal(message), bertsort_sql._type(type))) }}
{% endmacro %}
