{#-
    A number is one value in any type: 2, 2.0 and 2.00. So a value whose exact text the lookup table
    lacks is looked up again as a number. Of texts, only a plain whole number counts as one: '1.10'
    may be a version, and '007' a code. bertsort_sql/lookup/same_value.py says the same for a fit.
-#}

{#- A FROM item with one stored spelling, bertsort_spelling, for each bertsort_number that has one rank. -#}
{% macro _stored_numbers(lookup, column) -%}
    (
        select bertsort_number, min(bertsort_spelling) as bertsort_spelling
        from (
            select
                {{ bertsort_sql._number_in('value') }} as bertsort_number,
                {{ bertsort_sql._value_text('value') }} as bertsort_spelling,
                rank as bertsort_rank
            from {{ bertsort_sql._lookup_rows(lookup, column) }}
        ) as bertsort_spellings
        where bertsort_number is not null
        group by bertsort_number
        having count(distinct bertsort_rank) <= 1
    )
{%- endmacro %}


{#- False only where the lookup table can be asked and has no number for the column, which saves the second look. -#}
{% macro _may_hold_numbers(lookup, column) %}
    {{ return(bertsort_sql._describe(lookup) is none or run_query(
        'select 1 from ' ~ bertsort_sql._stored_numbers(lookup.render(), column) ~ ' as bertsort_numbers limit 1'
    ).rows | length > 0) }}
{% endmacro %}


{#- The expression's text as the lookup table spells it. -#}
{% macro _stored_spelling(lookup, column, expression) -%}
    {%- set text = bertsort_sql._value_text(expression) -%}
    {%- if not bertsort_sql._may_hold_numbers(lookup, column) %}{{ return(text) }}{% endif -%}
    {%- set spellings = '(select distinct ' ~ bertsort_sql._value_text('value') ~ ' as bertsort_spelling from '
        ~ bertsort_sql._lookup_rows(lookup, column) ~ ') as bertsort_texts' -%}
    coalesce(
        {{ bertsort_sql._look_up(spellings, 'bertsort_spelling', 'bertsort_spelling', text) }},
        {{ bertsort_sql._look_up(
            bertsort_sql._stored_numbers(lookup, column) ~ ' as bertsort_numbers',
            'bertsort_number', 'bertsort_spelling', bertsort_sql._number_of(expression)
        ) }},
        {{ text }}
    )
{%- endmacro %}
