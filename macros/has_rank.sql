{% test has_rank(model, column_name, lookup, lookup_column=none, allow_non_answers=true) %}
    {#- With `quote: true`, or quotes in the YAML, dbt passes the name quoted. -#}
    {% set is_quoted = column_name[0] in '"`' and column_name[-1] == column_name[0] %}
    {% set column = column_name[1:-1] | replace(column_name[0] * 2, column_name[0]) if is_quoted else column_name %}
    {{ return(adapter.dispatch('test_has_rank', 'bertsort_sql')(
        model, column, lookup, lookup_column or column, allow_non_answers
    )) }}
{% endtest %}


{% macro default__test_has_rank(model, column, lookup, lookup_column, allow_non_answers) %}
with counted as (
    select {{ bertsort_sql._value_text(bertsort_sql._column(model, column)) }} as value, count(*) as n_rows
    from {{ model }}
    group by 1
),

answered as (
    select value
    from {{ bertsort_sql._lookup_rows(lookup, lookup_column) }}
        and (rank is not null{{ " or method <> 'unranked'" if allow_non_answers }})
)

select value, n_rows
from counted
where value is not null and not exists (select 1 from answered where answered.value = counted.value)
{% endmacro %}
