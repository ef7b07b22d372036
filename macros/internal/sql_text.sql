{#- Every name and text that a macro writes into SQL goes through these. -#}

{% macro _identifier(name) %}
    {{ return(adapter.dispatch('identifier_sql', 'bertsort_sql')(name)) }}
{% endmacro %}

{% macro default__identifier_sql(name) %}
    {{ return('"' ~ name | replace('"', '""') ~ '"') }}
{% endmacro %}


{#- A column of `relation`, whatever the case of `name`. -#}
{% macro _column(relation, name) %}
    {{ return(bertsort_sql._identifier(adapter.dispatch('column_name', 'bertsort_sql')(relation, name))) }}
{% endmacro %}

{% macro default__column_name(relation, name) %}
    {{ return(name) }}
{% endmacro %}


{#- This engine's name for the type that DuckDB calls `type`, in capitals. -#}
{% macro _type(type) %}
    {{ return(adapter.dispatch('sql_type', 'bertsort_sql')(type)) }}
{% endmacro %}

{% macro default__sql_type(type) %}
    {{ return(type) }}
{% endmacro %}


{% macro _literal(text) %}
    {{ return(adapter.dispatch('literal_sql', 'bertsort_sql')(text | string)) }}
{% endmacro %}

{% macro default__literal_sql(text) %}
    {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}
