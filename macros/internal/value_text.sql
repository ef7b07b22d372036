{#- An expression as the text that the lookup table stores, which is DuckDB's on every engine. -#}

{% macro _value_text(expression) %}
    {{ return(adapter.dispatch('value_text', 'bertsort_sql')(expression)) }}
{% endmacro %}

{#- Under a collation such as NOCASE, one row would match several spellings. -#}
{% macro duckdb__value_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as varchar) collate "binary"') }}
{% endmacro %}
