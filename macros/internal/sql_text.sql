{#- Every name and text that a macro writes into SQL goes through these. -#}

{% macro _identifier(name) %}
    {{ return(adapter.dispatch('identifier_sql', 'bertsort_sql')(name)) }}
{% endmacro %}

{% macro default__identifier_sql(name) %}
    {{ return('"' ~ name | replace('"', '""') ~ '"') }}
{% endmacro %}


{% macro _literal(text) %}
    {{ return(adapter.dispatch('literal_sql', 'bertsort_sql')(text | string)) }}
{% endmacro %}

{% macro default__literal_sql(text) %}
    {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}
