{% macro ordinal_labels(relation, columns=none, lookup=none, label_suffix='_label', sort_suffix='_sort') %}
    {% set options = bertsort_sql._ordinal_options('ordinal_labels', lookup, false) %}
    {% if execute and (model.resource_type == 'snapshot' or config.get('materialized') == 'incremental') %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql.ordinal_labels cannot be in a model that keeps its rows, since a new level renumbers '
            ~ 'the sort keys. Call it in a view or a table on top of this model.'
        ) %}
    {% endif %}
    {% set source = bertsort_sql._describe(relation) %}
    {% set fitted = bertsort_sql._fitted_columns(lookup) %}
    {% set columns = bertsort_sql._columns_to_encode('ordinal_labels', relation, columns, lookup, fitted) %}
    {% set kept = source.types | map('lower') | list if source else [] %}
    {% do bertsort_sql._require_new_names('ordinal_labels', kept, columns, [label_suffix, sort_suffix], 'label_suffix or sort_suffix') %}
    {% set outputs = {} %}
    {% for column in columns %}
        {% do outputs.update({column: column ~ sort_suffix}) %}
        {% do bertsort_sql._check_lookup(lookup, fitted, column, options, relation if source else none) %}
    {% endfor %}
    {% do bertsort_sql._warn_about_orders(lookup, columns) %}
    {% set note = bertsort_sql._warn_about_values(relation, outputs, lookup, options, unranked_as=bertsort_sql._unknown_sort_key()) %}
    {% set query = adapter.dispatch('ordinal_labels', 'bertsort_sql')(relation, columns, lookup, label_suffix, sort_suffix) %}
    {{ return(note ~ bertsort_sql._whole_query(bertsort_sql._reading_seed_once(lookup, query))) }}
{% endmacro %}


{% macro default__ordinal_labels(relation, columns, lookup, label_suffix, sort_suffix) -%}
    {%- set unknown_key, null_key = bertsort_sql._unknown_sort_key(), 999999 -%}
    {%- set outputs = [] -%}
    {%- set joins -%}
        {%- for column in columns -%}
            {%- set cell = bertsort_sql._cell(relation, column, 'bertsort_input') -%}
            {%- set shown, numbers = 'bertsort_shown_' ~ loop.index, 'bertsort_numbers_' ~ loop.index -%}
            {%- set wanted = bertsort_sql._value_key(cell) -%}
            {%- set by_text = '(' ~ bertsort_sql._shown_values(lookup, column) ~ ')' -%}
            {%- set found = [shown] %}
left join {{ by_text }} as {{ shown }} on {{ shown }}.bertsort_value = {{ wanted }}
            {%- if bertsort_sql._may_hold_numbers(lookup, column) %}
left join (
    select bertsort_number, bertsort_label, bertsort_sort
    from ({{ bertsort_sql._stored_numbers(lookup, column) }}) as bertsort_numbers
    inner join {{ by_text }} as bertsort_shown on bertsort_value = bertsort_spelling
) as {{ numbers }} on {{ numbers }}.bertsort_number = {{ bertsort_sql._number_of(cell) }}
                {%- do found.append(numbers) -%}
            {%- endif -%}
            {%- set way, respelled = bertsort_sql._way_by_spelling(lookup, column, cell), 'bertsort_respelled_' ~ loop.index %}
left join (
    select bertsort_key, bertsort_label, bertsort_sort
    from {{ way.rows }} as bertsort_keys
    inner join {{ by_text }} as bertsort_shown on bertsort_shown.bertsort_value = {{ bertsort_sql._value_key({'sql': 'bertsort_keys.bertsort_value', 'kind': 'text'}) }}
) as {{ respelled }} on {{ respelled }}.bertsort_key = {{ way.wanted }}
            {%- do found.append(respelled) -%}
            {%- do outputs.append((column, cell, found)) -%}
        {%- endfor -%}
    {%- endset -%}
select
    bertsort_input.*
    {%- for column, cell, found in outputs %},
    coalesce(
        {% for alias in found %}{{ alias }}.bertsort_label, {% endfor %}{{ bertsort_sql._value_text(cell) }}
    ) as {{ bertsort_sql._identifier(column ~ label_suffix) }},
    coalesce(
        {% for alias in found %}{{ alias }}.bertsort_sort, {% endfor -%}
        case when ({{ cell.sql }}) is null then {{ null_key }} else {{ unknown_key }} end
    ) as {{ bertsort_sql._identifier(column ~ sort_suffix) }}
    {%- endfor %}
from (select * from {{ relation }}) as bertsort_input
{{- joins }}
{% endmacro %}


{% macro _unknown_sort_key() %}
    {{ return(999998) }}
{% endmacro %}


{#- A query with one row for each value that has an answer: bertsort_value, bertsort_label, bertsort_sort. -#}
{% macro _shown_values(lookup, column) -%}
    select bertsort_value, min(bertsort_text) over (partition by bertsort_sort) as bertsort_label, bertsort_sort
    from (
        select
            bertsort_value,
            bertsort_text,
            {{ bertsort_sql._cast('dense_rank() over (order by case when bertsort_step is null then 1 else 0 end, '
                ~ 'bertsort_step, case when bertsort_step is null then lower(bertsort_text) end)', 'INTEGER') }} as bertsort_sort
        from (
            select
                {{ bertsort_sql._value_key() }} as bertsort_value,
                min(trim(coalesce(label, value))) as bertsort_text,
                max(rank) as bertsort_step
            from {{ bertsort_sql._lookup_rows(lookup, column) }} and coalesce(method, '') <> 'unranked'
            group by 1
        ) as bertsort_answers
    ) as bertsort_sorted
{%- endmacro %}
