{% test unseen_ids(model, column_name, weights, max_share, id_column=none) %}
    {% do bertsort_sql._check_number('unseen_ids', 'max_share', max_share, least=0, most=1) %}
    {% set column = bertsort_sql._tested_column(column_name) %}
    {% do bertsort_sql._fit_details('unseen_ids', 'weights', weights, ['id_column', 'id'], []) %}
    {{ return(bertsort_sql._explained(
        adapter.dispatch('test_unseen_ids', 'bertsort_sql')(model, column, weights, max_share, id_column or column),
        ['first_id', 'last_id'], ['n_rows', 'unseen_rows'],
        bertsort_sql._about_unseen_ids, {'column': column, 'weights': weights, 'max_share': max_share},
    )) }}
{% endtest %}


{% macro _about_unseen_ids(rows, given) %}
    {% set row, refit = rows[0], bertsort_sql._refit_commands(bertsort_sql._node_of(given.weights)) %}
    {% set ids = [row.first_id, row.last_id] | select('string') | unique(case_sensitive=true) | list %}
    {{ return(row.unseen_rows | int ~ ' of ' ~ row.n_rows | int ~ " rows have an ID in '" ~ given.column ~ "' that " ~ given.weights.identifier
        ~ ' never saw, such as ' ~ (bertsort_sql._some_values(ids) or 'NULL') ~ ', and max_share is ' ~ given.max_share
        ~ '. Check that the IDs are written as they were at the fit, or refit' ~ (' with ' ~ refit if refit else '') ~ '.') }}
{% endmacro %}


{% macro default__test_unseen_ids(model, column, weights, max_share, id_column) %}
{%- set twins = bertsort_sql._fitted_twins(model, [column], weights, [id_column]) %}
{%- set text = bertsort_sql._id_text(bertsort_sql._cell(model, column, 'bertsort_rows')) %}
with counted as (
    select
        count(*) as n_rows, count(*) - count(fitted.is_fitted) as unseen_rows,
        min(case when fitted.is_fitted is null then {{ text }} end) as first_id,
        max(case when fitted.is_fitted is null then {{ text }} end) as last_id
    from (select * from {{ model }}) as bertsort_rows{{ twins.joins }}
    left join (
        select id, 1 as is_fitted from {{ bertsort_sql._fitted_rows(weights, id_column) }} group by {{ bertsort_sql._by_text('id') }}
    ) as fitted
        on {{ bertsort_sql._same_id('fitted.id', bertsort_sql._as_stored(twins, 0, text)) }}
)

select n_rows, unseen_rows, {{ bertsort_sql._double('unseen_rows') }} / nullif(n_rows, 0) as unseen_share, first_id, last_id
from counted
where unseen_rows > {{ max_share }} * n_rows
{% endmacro %}
