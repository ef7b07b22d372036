{% test order_equals(model, column, expected) %}
    {% if expected is string or expected is mapping or not expected %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql.order_equals: expected must list the values of '" ~ column ~ "' from least to most."
        ) %}
    {% endif %}
    {{ return(adapter.dispatch('test_order_equals', 'bertsort_sql')(model, column, expected)) }}
{% endtest %}


{#- Compares positions, not ranks, so 0, 1, 1.5, 2 is as good as 0, 1, 2, 3. -#}
{% macro default__test_order_equals(model, column, expected) %}
with stored as (
    select value, dense_rank() over (order by rank) as place
    from {{ bertsort_sql._lookup_rows(model, column) }} and rank is not null
),

expected as (
    {%- for value in expected %}
    select
        {{ bertsort_sql._literal(value | lower if value is boolean else value) }} as value,
        {{ loop.index }} as place
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select expected.value, expected.place as expected_place, stored.place as stored_place
from expected
left join stored on stored.value = expected.value
where stored.place is null or stored.place <> expected.place

union all

select min(value), null, place
from stored
group by place
having place not in (select place from stored where value in (select value from expected))
{% endmacro %}
