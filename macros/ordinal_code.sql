{% macro ordinal_code(
    column, lookup=none, expression=none, null_code=none, unknown_code=none, non_answer_code=none,
    scale=false
) %}
    {% set options = bertsort_sql._ordinal_options('ordinal_code', lookup, scale, {
        'null_code': null_code, 'unknown_code': unknown_code, 'non_answer_code': non_answer_code
    }) %}
    {% do bertsort_sql._check_lookup(lookup, bertsort_sql._fitted_columns(lookup), column, options) %}
    {% set record = bertsort_sql._keep_ordinal_codes(lookup, column, options) %}
    {{ return(record ~ adapter.dispatch('ordinal_code', 'bertsort_sql')(
        column, lookup, expression or bertsort_sql._identifier(column), options
    )) }}
{% endmacro %}


{% macro default__ordinal_code(column, lookup, expression, options) -%}
    {%- set value = bertsort_sql._stored_spelling(lookup, column, expression) -%}
    {%- set codes = '(' ~ bertsort_sql._ordinal_codes(lookup, column, options) ~ ') as bertsort_codes' -%}
    ({{ bertsort_sql._code_or_special(
        value,
        bertsort_sql._look_up(codes, 'bertsort_value', 'true', value) ~ ' is null',
        bertsort_sql._look_up(codes, 'bertsort_value', 'bertsort_code', value),
        options
    ) }})
{%- endmacro %}


{% macro duckdb__ordinal_code(column, lookup, expression, options) -%}
    {%- set value = bertsort_sql._stored_spelling(lookup, column, expression) -%}
    (
        select {{ bertsort_sql._code_or_special(value, 'count(*) = 0', 'max(bertsort_code)', options) }}
        from ({{ bertsort_sql._ordinal_codes(lookup, column, options) }}) as bertsort_codes
        where bertsort_value = {{ value }}
    )
{%- endmacro %}
