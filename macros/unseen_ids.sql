{% test unseen_ids(model, column_name, weights, max_share, id_column=none) %}
    {% do bertsort_sql._check_number('unseen_ids', 'max_share', max_share, least=0, most=1) %}
    {% set column = bertsort_sql._tested_column(column_name) %}
    {% do bertsort_sql._fit_details('unseen_ids', 'weights', weights, ['id_column', 'id'], []) %}
    {{ return(bertsort_sql._whole_query(adapter.dispatch('test_unseen_ids', 'bertsort_sql')(model, column, weights, max_share, id_column or column))) }}
{% endtest %}


{% macro default__test_unseen_ids(model, column, weights, max_share, id_column) %}
{%- set twins = bertsort_sql._fitted_twins(model, [column], weights, [id_column]) %}
with counted as (
    select count(*) as n_rows, count(*) - count(fitted.is_fitted) as unseen_rows
    from (select * from {{ model }}) as bertsort_rows{{ twins.joins }}
    left join (
        select id, 1 as is_fitted from {{ bertsort_sql._fitted_rows(weights, id_column) }} group by {{ bertsort_sql._by_text('id') }}
    ) as fitted
        on {{ bertsort_sql._same_id('fitted.id', bertsort_sql._as_stored(twins, 0, bertsort_sql._id_text(bertsort_sql._cell(model, column, 'bertsort_rows')))) }}
)

select n_rows, unseen_rows, {{ bertsort_sql._double('unseen_rows') }} / nullif(n_rows, 0) as unseen_share
from counted
where unseen_rows > {{ max_share }} * n_rows
{% endmacro %}
