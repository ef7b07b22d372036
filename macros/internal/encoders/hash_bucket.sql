{#- The first `digits` hexadecimal digits of the text's MD5, as a whole number. NULL counts as ''. -#}
{% macro _md5_number(text, digits) %}
    {{ return(adapter.dispatch('md5_number', 'bertsort_sql')(text, digits)) }}
{% endmacro %}

{% macro default__md5_number(text, digits) -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, {{ digits }}) as bigint)
{%- endmacro %}


{% macro _hash_bucket(text, n_buckets) -%}
    {{ bertsort_sql._md5_number(text, 8) }} % {{ n_buckets }}
{%- endmacro %}


{#- From a list with one value for each fold, the value for this fold key. -#}
{% macro _fold_value(values, key_text) %}
    {{ return(adapter.dispatch('fold_value', 'bertsort_sql')(values, key_text)) }}
{% endmacro %}

{% macro default__fold_value(values, key_text) -%}
    {{ values }}[1 + {{ bertsort_sql._hash_bucket(key_text, 'len(' ~ values ~ ')') }}]
{%- endmacro %}
