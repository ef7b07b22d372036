{#- The first 32 bits of the text's MD5, modulo `n_buckets`. NULL counts as ''. -#}
{% macro _hash_bucket(text, n_buckets) %}
    {{ return(adapter.dispatch('hash_bucket', 'bertsort_sql')(text, n_buckets)) }}
{% endmacro %}

{% macro default__hash_bucket(text, n_buckets) -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, 8) as bigint) % {{ n_buckets }}
{%- endmacro %}


{#- From a list with one value for each fold, the value for this fold key. -#}
{% macro _fold_value(values, key_text) %}
    {{ return(adapter.dispatch('fold_value', 'bertsort_sql')(values, key_text)) }}
{% endmacro %}

{% macro default__fold_value(values, key_text) -%}
    {{ values }}[1 + {{ bertsort_sql._hash_bucket(key_text, 'len(' ~ values ~ ')') }}]
{%- endmacro %}
