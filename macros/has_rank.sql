{% test has_rank(model, column_name, lookup, lookup_column=none, allow_non_answers=true) %}
    {#- With `quote: true`, or quotes in the YAML, dbt passes the name quoted. -#}
    {% set is_quoted = column_name[0] in '"`' and column_name[-1] == column_name[0] %}
    {% set column = column_name[1:-1] | replace(column_name[0] * 2, column_name[0]) if is_quoted else column_name %}
    {{ return(adapter.dispatch('test_has_rank', 'bertsort_sql')(
        model, column, lookup, lookup_column or column, allow_non_answers
    )) }}
{% endtest %}


{% macro default__test_has_rank(model, column, lookup, lookup_column, allow_non_answers) %}
{%- set has_codes = modules.re.match('(?i)double', bertsort_sql._type_of(model, column ~ '_ord'))
    and 'scale_min' in (bertsort_sql._built_columns(lookup) or []) %}
with counted as (
    select value, code, count(*) as n_rows
    from (
        select
            {{ bertsort_sql._stored_spelling(lookup, lookup_column, 'bertsort_rows.' ~ bertsort_sql._column(model, column)) }} as value,
            {{ bertsort_sql._column(model, column ~ '_ord') if has_codes else bertsort_sql._double(none) }} as code
        from (select * from {{ model }}) as bertsort_rows
    ) as spelled
    group by value, code
),

answered as (
    select value, rank, {{ bertsort_sql._code_of_rank(has_codes) }} as scaled
    from {{ bertsort_sql._lookup_rows(lookup, lookup_column) }}
        and (rank is not null{{ " or method <> 'unranked'" if allow_non_answers }})
)

select counted.value, sum(counted.n_rows) as n_rows
from counted
left join (select distinct value, rank, scaled from answered) as own on own.value = counted.value
left join (select rank as code from answered union select scaled from answered) as in_use on in_use.code = counted.code
where counted.value is not null and (
    own.value is null
    {#- A row that was encoded before the ranks changed, and holds what is now another value's code. #}
    or (in_use.code is not null and counted.code <> own.rank and counted.code <> own.scaled)
)
group by counted.value
{% endmacro %}
