{#- Every column of `relation`, known as `alias`, with some replaced in place by expressions. -#}

{% macro default__star_replacing(relation, alias, expressions) %}
    {% set described = bertsort_sql._describe(relation) %}
    {% if described is none and execute and (relation is string or relation.is_cte or bertsort_sql._is_building()) %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql: on ' ~ adapter.type() ~ ', replace=true has to list the columns of ' ~ relation
            ~ ', which is not a table or a view. Build it as one, or leave replace out.'
        ) %}
    {% endif %}
    {% set by_name, items = {}, [] %}
    {% for column, expression in expressions.items() %}
        {% do by_name.update({column | lower: expression ~ ' as ' ~ bertsort_sql._column(relation, column)}) %}
    {% endfor %}
    {% for column in (described.types if described else expressions) %}
        {% do items.append(by_name.get(column | lower) or alias ~ '.' ~ bertsort_sql._quoted(column)) %}
    {% endfor %}
    {{ return(items | join(',\n    ')) }}
{% endmacro %}

{% macro duckdb__star_replacing(relation, alias, expressions) -%}
    {{ alias }}.* replace (
        {%- for column, expression in expressions.items() %}
        {{ expression }} as {{ bertsort_sql._identifier(column) }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}
