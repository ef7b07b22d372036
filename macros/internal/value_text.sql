{#- An expression as the text that the lookup table stores, compared character for character. -#}

{% macro _value_text(expression) %}
    {{ return(adapter.dispatch('value_text', 'bertsort_sql')(expression)) }}
{% endmacro %}

{% macro default__value_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ dbt.type_string() ~ ')') }}
{% endmacro %}

{#- Under a collation such as NOCASE, one row would match several spellings. -#}
{% macro duckdb__value_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as varchar) collate "binary"') }}
{% endmacro %}
