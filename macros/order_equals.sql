{% test order_equals(model, column, expected) %}
    {% if expected is string or expected is mapping or not expected %}
        {% do bertsort_sql._fail('order_equals', "expected must list the values of '" ~ column ~ "' from least to most.") %}
    {% endif %}
    {{ return(bertsort_sql._whole_query(adapter.dispatch('test_order_equals', 'bertsort_sql')(model, column, expected))) }}
{% endtest %}


{#- Compares positions, not ranks, so 0, 1, 1.5, 2 is as good as 0, 1, 2, 3. -#}
{% macro default__test_order_equals(model, column, expected) %}
with stored as (
    select value as stored_value, dense_rank() over (order by rank) as stored_place
    from {{ bertsort_sql._lookup_rows(model, column) }} and rank is not null
),

expected as (
    {%- for value in expected %}
    select
        {{ bertsort_sql._typed_literal(value | lower if value is boolean else value) }} as expected_value,
        {{ loop.index }} as expected_place
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

paired as (
    select expected_value, expected_place, stored_place
    from expected
    left join stored on {{ bertsort_sql._text_key('stored_value') }} = {{ bertsort_sql._text_key('expected_value') }}
)

select expected_value as value, expected_place, stored_place
from paired
where stored_place is null or stored_place <> expected_place

union all

select min(stored_value), null, stored_place
from stored
where stored_place not in (select stored_place from paired where stored_place is not null)
group by stored_place
{% endmacro %}
