{#- Every column of `relation`, known as `alias`, with some replaced in place by expressions. -#}

{% macro _star_replacing(relation, alias, expressions) %}
    {{ return(adapter.dispatch('star_replacing', 'bertsort_sql')(relation, alias, expressions)) }}
{% endmacro %}

{% macro default__star_replacing(relation, alias, expressions) -%}
    {{ alias }}.* replace (
        {%- for column, expression in expressions.items() %}
        {{ expression }} as {{ bertsort_sql._identifier(column) }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}
