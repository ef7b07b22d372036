{#- An expression that fails the query with `message`, for faults that only the rows can show. -#}

{% macro _sql_error(message) %}
    {{ return(adapter.dispatch('sql_error', 'bertsort_sql')(bertsort_sql._literal(message))) }}
{% endmacro %}

{% macro default__sql_error(message_sql) %}
    {{ return('error(' ~ message_sql ~ ')') }}
{% endmacro %}
