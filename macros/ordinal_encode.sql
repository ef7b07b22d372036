{% macro ordinal_encode(
    relation, columns=none, lookup=none, suffix='_ord', replace=false, null_code=none,
    unknown_code=none, non_answer_code=none, scale=false
) %}
    {% set options = bertsort_sql._ordinal_options('ordinal_encode', lookup, scale, {
        'null_code': null_code, 'unknown_code': unknown_code, 'non_answer_code': non_answer_code
    }) %}
    {% do options.update({'suffix': suffix, 'replace': replace}) %}
    {% set source = bertsort_sql._describe(relation) %}
    {% set fitted = bertsort_sql._fitted_columns(lookup) %}
    {% if columns is none and fitted is none and execute and (lookup is string or lookup.is_cte) %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql.ordinal_encode cannot read its columns from a lookup that is a CTE, '
            ~ 'as it is in a unit test. Name the columns.'
        ) %}
    {% endif %}
    {% set columns = bertsort_sql._among(fitted or [], source) if columns is none else bertsort_sql._as_list(columns) %}

    {% do bertsort_sql._require_columns('ordinal_encode', relation, source, columns) %}
    {% set taken = source.types | map('lower') | list if source and not replace else [] %}
    {% for column in columns %}
        {% set output = column if replace else column ~ suffix %}
        {% if output | lower in taken %}
            {% do exceptions.raise_compiler_error(
                "bertsort_sql.ordinal_encode would give two columns the name '" ~ output
                ~ "'. Name each column once, and choose another suffix or replace=true."
            ) %}
        {% endif %}
        {% do taken.append(output | lower) %}
        {% do bertsort_sql._check_lookup(lookup, fitted, column, options, relation if source else none) %}
    {% endfor %}
    {{ return(adapter.dispatch('ordinal_encode', 'bertsort_sql')(relation, columns, lookup, options)) }}
{% endmacro %}


{% macro default__ordinal_encode(relation, columns, lookup, options) -%}
    {%- set codes = {} -%}
    {%- set joins -%}
        {%- for column in columns -%}
            {%- set value = bertsort_sql._value_text('bertsort_input.' ~ bertsort_sql._column(relation, column)) -%}
            {%- set joined = 'bertsort_codes_' ~ loop.index -%}
            {%- do codes.update({column: bertsort_sql._code_or_special(
                value, joined ~ '.bertsort_value is null', joined ~ '.bertsort_code', options
            )}) %}
left join (
    {{ bertsort_sql._ordinal_codes(lookup, column, options) }}
) as {{ joined }} on {{ joined }}.bertsort_value = {{ value }}
        {%- endfor -%}
    {%- endset -%}
select
    {%- if options['replace'] and codes %}
    {{ bertsort_sql._star_replacing(relation, 'bertsort_input', codes) }}
    {%- else %}
    bertsort_input.*
        {%- for column, code in codes.items() %},
    {{ code }} as {{ bertsort_sql._identifier(column ~ options.suffix) }}
        {%- endfor %}
    {%- endif %}
from (select * from {{ relation }}) as bertsort_input
{{- joins }}
{% endmacro %}
