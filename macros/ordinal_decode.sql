{% macro ordinal_decode(column, lookup=none, expression=none, scale=false) %}
    {% set options = bertsort_sql._ordinal_options('ordinal_decode', lookup, scale) %}
    {% do bertsort_sql._check_lookup(lookup, bertsort_sql._fitted_columns(lookup), column, options) %}
    {{ return(adapter.dispatch('ordinal_decode', 'bertsort_sql')(
        column, lookup, expression or bertsort_sql._identifier(column ~ '_ord'), options
    )) }}
{% endmacro %}


{% macro default__ordinal_decode(column, lookup, expression, options) -%}
    (
        select min(bertsort_label)
        from (
            select
                {{ bertsort_sql._code_of_rank(options.scale) }} as bertsort_code,
                coalesce(label, value) as bertsort_label
            from {{ bertsort_sql._lookup_rows(lookup, column) }}
        ) as bertsort_labels
        where bertsort_code = ({{ expression }})
    )
{%- endmacro %}
