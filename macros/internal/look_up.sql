{#-
    The `value` of the one row of `rows` whose `key` is `wanted`, else NULL. The rows are read once
    into an array or a map, for engines that restrict a correlated subquery or run it for each row.
-#}

{% macro _look_up(rows, key, value, wanted) %}
    {{ return(adapter.dispatch('look_up', 'bertsort_sql')(rows, key, value, wanted)) }}
{% endmacro %}

{% macro duckdb__look_up(rows, key, value, wanted) -%}
    (select max({{ value }}) from {{ rows }} where {{ key }} = {{ wanted }})
{%- endmacro %}
