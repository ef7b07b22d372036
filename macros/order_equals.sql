{% test order_equals(model, column, expected) %}
    {% if expected is string or expected is mapping or not expected %}
        {% do bertsort_sql._fail('order_equals', "expected must list the values of '" ~ column ~ "' from least to most.") %}
    {% endif %}
    {{ return(bertsort_sql._explained(
        adapter.dispatch('test_order_equals', 'bertsort_sql')(model, column, expected),
        ['value'], ['expected_place', 'stored_place'], bertsort_sql._about_order, {'lookup': model, 'column': column},
    )) }}
{% endtest %}


{% macro _about_order(rows, given) %}
    {% set node, said = bertsort_sql._node_of(given.lookup), [] %}
    {% for row in (rows | sort(attribute='value'))[:8] %}
        {% do said.append(bertsort_sql._some_values([row.value])
            ~ (' has no rank' if row.stored_place is none else ' is in place ' ~ row.stored_place | int)
            ~ (' and was not expected' if row.expected_place is none else ' and was expected in place ' ~ row.expected_place | int)) %}
    {% endfor %}
    {% set fix = 'give the lookup table that order as an override' %}
    {% if node and node.resource_type == 'seed' %}
        {% set fix = 'correct its ranks in ' ~ node.original_file_path %}
    {% endif %}
    {{ return("in the order of '" ~ given.column ~ "', " ~ said | join('; ') ~ ('; ...' if rows[8:] else '')
        ~ '. If the table is right, change `expected`. If not, ' ~ fix ~ (', then run ' ~ bertsort_sql._dbt_build(node) if node else '') ~ '.') }}
{% endmacro %}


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
