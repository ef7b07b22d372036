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
    {% set records = [] %}
    {% do bertsort_sql._records_codes() %}  {#- while parsing, the loop may have no columns -#}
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
        {% do records.append(bertsort_sql._keep_ordinal_codes(lookup, column, options, none if replace else output)) %}
    {% endfor %}
    {{ return(records | join ~ adapter.dispatch('ordinal_encode', 'bertsort_sql')(relation, columns, lookup, options)) }}
{% endmacro %}


{% macro default__ordinal_encode(relation, columns, lookup, options) -%}
    {%- set codes = {} -%}
    {%- set joins -%}
        {%- for column in columns -%}
            {%- set cell = 'bertsort_input.' ~ bertsort_sql._column(relation, column) -%}
            {%- set value = bertsort_sql._value_text(cell) -%}
            {%- set by_text, by_number = 'bertsort_codes_' ~ loop.index, 'bertsort_numbers_' ~ loop.index -%}
            {%- set found = namespace(value=by_text ~ '.bertsort_value', code=by_text ~ '.bertsort_code') %}
left join (
    {{ bertsort_sql._ordinal_codes(lookup, column, options) }}
) as {{ by_text }} on {{ found.value }} = {{ value }}
            {%- if bertsort_sql._may_hold_numbers(lookup, column) %}
left join (
    select bertsort_number, bertsort_value, bertsort_code
    from {{ bertsort_sql._stored_numbers(lookup, column) }} as bertsort_numbers
    inner join ({{ bertsort_sql._ordinal_codes(lookup, column, options) }}) as bertsort_codes
        on bertsort_value = bertsort_spelling
) as {{ by_number }}
    on {{ by_number }}.bertsort_number = case when {{ found.value }} is null then {{ bertsort_sql._number_of(cell) }} end
                {%- set found.value = 'coalesce(' ~ found.value ~ ', ' ~ by_number ~ '.bertsort_value)' -%}
                {%- set found.code = 'coalesce(' ~ found.code ~ ', ' ~ by_number ~ '.bertsort_code)' -%}
            {%- endif -%}
            {%- do codes.update({column: bertsort_sql._code_or_special(value, found.value ~ ' is null', found.code, options)}) -%}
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
