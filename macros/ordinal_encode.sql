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
    {% set columns = bertsort_sql._columns_to_encode('ordinal_encode', relation, columns, lookup, fitted) %}
    {% set kept = source.types | map('lower') | list if source and not replace else [] %}
    {% do bertsort_sql._require_new_names('ordinal_encode', kept, columns, ['' if replace else suffix], 'suffix or replace=true') %}

    {% set records, outputs = [], {} %}
    {% do bertsort_sql._records_codes() %}  {#- while parsing, the loop may have no columns -#}
    {% for column in columns %}
        {% set output = none if replace else column ~ suffix %}
        {% do bertsort_sql._check_lookup(lookup, fitted, column, options, relation if source else none) %}
        {% do records.append(bertsort_sql._keep_ordinal_codes(lookup, column, options, output)) %}
        {% do outputs.update({column: output}) %}
    {% endfor %}
    {% do bertsort_sql._warn_about_orders(lookup, columns) %}
    {% do records.append(bertsort_sql._warn_about_values(relation, outputs, lookup, options)) %}
    {% set query = adapter.dispatch('ordinal_encode', 'bertsort_sql')(relation, columns, lookup, options) %}
    {{ return(records | join ~ bertsort_sql._whole_query(bertsort_sql._reading_seed_once(lookup, query))) }}
{% endmacro %}


{% macro default__ordinal_encode(relation, columns, lookup, options) -%}
    {%- set codes = {} -%}
    {%- set joins -%}
        {%- for column in columns -%}
            {%- set cell, position, found = bertsort_sql._cell(relation, column, 'bertsort_input'), loop.index, [] -%}
            {%- for way in bertsort_sql._ways_to_a_code(lookup, column, cell, options) -%}
                {%- set alias = 'bertsort_' ~ position ~ '_' ~ loop.index %}
left join {{ way.rows }} as {{ alias }}
    on {{ alias }}.{{ way.key }} = {% if found %}case when {{ found[0][0] }} is null then {{ way.wanted }} end{% else %}{{ way.wanted }}{% endif %}
                {%- do found.append((alias ~ '.bertsort_value', alias ~ '.bertsort_code')) -%}
            {%- endfor -%}
            {%- do codes.update({column: bertsort_sql._final_code(cell, found, options)}) -%}
        {%- endfor -%}
    {%- endset -%}
select
    {%- if options['replace'] and codes %}
    {{ adapter.dispatch('star_replacing', 'bertsort_sql')(relation, 'bertsort_input', codes) }}
    {%- else %}
    bertsort_input.*
        {%- for column, code in codes.items() %},
    {{ code }} as {{ bertsort_sql._identifier(column ~ options.suffix) }}
        {%- endfor %}
    {%- endif %}
from (select * from {{ relation }}) as bertsort_input
{{- joins }}
{% endmacro %}
