{% test has_rank(model, column_name, lookup, lookup_column=none, allow_non_answers=true) %}
    {% set column = bertsort_sql._tested_column(column_name) %}
    {% if bertsort_sql._is_taken_out(lookup, lookup_column or column) %}
        {{ return('select 1 as n_rows from (select * from ' ~ model ~ ') as bertsort_rows where 1 = 0') }}
    {% endif %}
    {{ return(bertsort_sql._explained(
        adapter.dispatch('test_has_rank', 'bertsort_sql')(model, column, lookup, lookup_column or column, allow_non_answers),
        ['value', 'fault'], ['n_rows'],
        bertsort_sql._about_ranks, {'model': model, 'lookup': lookup, 'column': column, 'lookup_column': lookup_column or column},
    )) }}
{% endtest %}


{% macro _about_ranks(rows, given) %}
    {% set tested, said = bertsort_sql._node_of(given.model), [] %}
    {% set is_renamed = given.column | lower != given.lookup_column | lower %}
    {% set words = {
        'no rank': ['values with no rank', bertsort_sql._how_to_rank(given.lookup, none if is_renamed else given.model, [given.lookup_column])],
        'non-answer': ['non-answers', 'Mend those rows, or set allow_non_answers to true.'],
        'old code': ['values with the code that another value has now', 'Encode them afresh with `dbt build --select +'
            ~ bertsort_sql._name_of_node(tested) ~ ' --full-refresh`.'],
    } %}
    {% for fault, own in rows | groupby('fault') %}
        {% do said.append("'" ~ given.column ~ "' has " ~ words[fault][0] ~ ', in ' ~ own | map(attribute='n_rows') | sum | int ~ ' of its rows: '
            ~ bertsort_sql._some_values(own | map(attribute='value') | sort) ~ '. ' ~ words[fault][1]) %}
    {% endfor %}
    {{ return(said | join(' ')) }}
{% endmacro %}


{% macro default__test_has_rank(model, column, lookup, lookup_column, allow_non_answers) %}
{%- set has_codes = modules.re.match('(?i)double|float(64)?$', bertsort_sql._type_of(model, column ~ '_ord'))
    and (bertsort_sql._is_seed(lookup) or 'scale_min' in (bertsort_sql._built_columns(lookup) or [])) %}
{%- set cell = bertsort_sql._cell(model, column, 'bertsort_rows') %}
{%- set way = bertsort_sql._way_by_spelling(lookup, lookup_column, cell) %}
with tallied as (
    select
        {{ bertsort_sql._value_key(cell) }} as bertsort_text,
        {{ bertsort_sql._number_of(cell) }} as bertsort_amount,
        {{ bertsort_sql._column(model, column ~ '_ord') if has_codes else bertsort_sql._double(none) }} as bertsort_code,
        {{ way.wanted }} as bertsort_wanted,
        count(*) as bertsort_count
    from (select * from {{ model }}) as bertsort_rows
    where {{ cell.sql }} is not null
    group by 1, 2, 3, 4
),

stored as (
    select distinct {{ bertsort_sql._value_key() }} as stored_text from {{ bertsort_sql._lookup_rows(lookup, lookup_column) }}
),

counted as (
    select coalesce(stored_text, bertsort_spelling, respelled_text, bertsort_text) as spelling, bertsort_code, bertsort_count
    from tallied
    left join stored on stored_text = bertsort_text
    left join ({{ bertsort_sql._stored_numbers(lookup, lookup_column) }}) as numbers on bertsort_number = bertsort_amount
    left join (
        select bertsort_key, {{ bertsort_sql._value_key({'sql': 'bertsort_value', 'kind': 'text'}) }} as respelled_text from {{ way.rows }} as bertsort_keys
    ) as respelled on bertsort_key = bertsort_wanted
),

answered as (
    select distinct {{ bertsort_sql._value_key() }} as own_text, rank as own_rank, {{ bertsort_sql._code_of_rank(has_codes) }} as own_scaled
    from {{ bertsort_sql._lookup_rows(lookup, lookup_column) }}
        and (rank is not null{{ " or method <> 'unranked'" if allow_non_answers }})
),

in_use as (
    select distinct used_code
    from (select own_rank as used_code from answered union all select own_scaled from answered) as codes
)

select
    spelling as value,
    sum(bertsort_count) as n_rows,
    case when count(own_text) > 0 then 'old code' when count(off_scale) > 0 then 'non-answer' else 'no rank' end as fault
from counted
left join (
    select distinct {{ bertsort_sql._value_key() }} as off_scale from {{ bertsort_sql._lookup_rows(lookup, lookup_column) }}
        and rank is null and method <> 'unranked'
) as non_answers on off_scale = spelling
left join answered on own_text = spelling
left join in_use on used_code = bertsort_code
where own_text is null
    {#- A row that was encoded before the ranks changed, and holds what is now another value's code. #}
    or (used_code is not null and bertsort_code <> own_rank and bertsort_code <> own_scaled)
group by spelling
{% endmacro %}
