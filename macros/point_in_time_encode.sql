{% macro point_in_time_encode(relation, columns, history, as_of, smoothing=10, suffix='_past_mean', classes=none) %}
    {% if as_of is not string %}
        {% do bertsort_sql._fail('point_in_time_encode', "as_of is required: name the column that says when each row is predicted.") %}
    {% endif %}
    {% do bertsort_sql._check_number('point_in_time_encode', 'smoothing', smoothing, least=0) %}
    {% set columns = bertsort_sql._checked_columns('point_in_time_encode', relation, columns, also=[as_of]) %}
    {% set fit = bertsort_sql._fit_details('point_in_time_encode', 'history', history, ['known_at', 'total'], columns) %}
    {% set note = bertsort_sql._warn_about_unseen_ids(relation, columns, history, fit) %}
    {% set classes = bertsort_sql._chosen_classes('point_in_time_encode', history, fit, classes) %}
    {{ return(note ~ bertsort_sql._whole_query(adapter.dispatch('point_in_time_encode', 'bertsort_sql')(
        relation, columns, history, as_of, smoothing, suffix, classes
    ))) }}
{% endmacro %}


{% macro default__point_in_time_encode(relation, columns, history, as_of, smoothing, suffix, classes) %}
{%- set names = bertsort_sql._output_names('point_in_time_encode', relation, columns, suffix, classes) %}
{%- set clock = bertsort_sql._clock(relation, history, as_of) %}
{%- do bertsort_sql._check_moments(relation, history, clock) %}
{%- set texts, twins = [], bertsort_sql._fitted_twins(relation, columns, history) %}
select
    bertsort_rows.*
    {%- for column in columns %}
    {%- set place = loop.index %}
    {%- do texts.append(bertsort_sql._as_stored(twins, loop.index0, bertsort_sql._id_text(bertsort_sql._cell(relation, column, 'bertsort_rows')))) %}
    {%- for name in names[place - 1] %},
    {%- set prior = 'bertsort_total_0_' ~ loop.index ~ ' / nullif(bertsort_count_0, 0)' %}
    coalesce(
        (bertsort_total_{{ place }}_{{ loop.index }} + {{ smoothing }} * {{ prior }}) / nullif(bertsort_count_{{ place }} + {{ smoothing }}, 0),
        {{ prior }}
    ) as {{ name }}
    {%- endfor %}
    {%- endfor %}
from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
left join ({{ bertsort_sql._earlier_totals(history, relation, [], classes, clock) }}) as bertsort_prior
    on bertsort_prior.bertsort_moment = {{ clock.as_of }}
left join ({{ bertsort_sql._earlier_totals(history, relation, columns, classes, clock) }}) as bertsort_past
    on bertsort_past.bertsort_ids = {{ bertsort_sql._ids_key(texts) }} and bertsort_past.bertsort_moment = {{ clock.as_of }}
{% endmacro %}
