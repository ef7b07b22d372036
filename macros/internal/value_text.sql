{#- An expression as the text that the lookup table stores, which is DuckDB's on every engine. -#}

{% macro _value_text(expression) %}
    {{ return(adapter.dispatch('value_text', 'bertsort_sql')(expression)) }}
{% endmacro %}

{#- Under a collation such as NOCASE, one row would match several spellings. -#}
{% macro duckdb__value_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as varchar) collate "binary"') }}
{% endmacro %}


{#- What the first group of `pattern` finds in the text, else NULL. -#}
{% macro _regexp_part(text, pattern) %}
    {{ return(adapter.dispatch('regexp_part', 'bertsort_sql')(text, bertsort_sql._literal(pattern))) }}
{% endmacro %}

{% macro default__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, {{ pattern }}, 1), '')
{%- endmacro %}


{#- Whether the expression's type is a number's. Asked inside the query, where the type is always known. -#}
{% macro _is_number(expression) %}
    {{ return(adapter.dispatch('is_number', 'bertsort_sql')(expression)) }}
{% endmacro %}

{% macro default__is_number(expression) -%}
    regexp_full_match(typeof({{ expression }}), 'U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|FLOAT|DOUBLE|DECIMAL.*[)]')
{%- endmacro %}
