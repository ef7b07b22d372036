{% macro target_history(relation, columns, target, known_at, where=none, freeze=none, classes=none) %}
    {% if known_at is not string %}
        {% do bertsort_sql._fail('target_history', "known_at is required: name the column that says when each row's target became known.") %}
    {% endif %}
    {% set kept = bertsort_sql._kept_fit('target_history', freeze) %}
    {% if kept %}{{ return(kept) }}{% endif %}
    {% set columns = bertsort_sql._checked_columns('target_history', relation, columns, also=[target, known_at]) %}
    {% set classes = bertsort_sql._level_texts(classes) %}
    {% do bertsort_sql._check_target('target_history', relation, columns, target, classes) %}
    {% if classes %}{% do config(post_hook="{{ bertsort_sql._warn_about_absent_classes('total') }}") %}{% endif %}
    {{ return(bertsort_sql._whole_query(adapter.dispatch('target_history', 'bertsort_sql')(relation, columns, target, known_at, where, classes))) }}
{% endmacro %}


{% macro default__target_history(relation, columns, target, known_at, where, classes) %}
with bertsort_rows as (
    select
        {{ bertsort_sql._id_texts(relation, columns, refuses_rounded=true) }},
        {{ bertsort_sql._column(relation, known_at) }} as known_at,
        {{ (bertsort_sql._target_class if classes else bertsort_sql._target_number)(bertsort_sql._cell(relation, target)) }} as label
    from {{ bertsort_sql._rows_where(relation, where) }}
),

known as (
    select *, {{ bertsort_sql._outcome(classes) }} as outcome
    from bertsort_rows cross join ({{ bertsort_sql._outputs(classes) }}) as outputs
    where label is not null and known_at is not null
),

fitted as (
    {%- for column in columns %}
    select
        {{ bertsort_sql._typed_literal(column) }} as id_column, id_{{ loop.index }} as id, class, known_at,
        count(*) as n_rows, sum(outcome) as total, {{ bertsort_sql._typed_literal('level') }} as kind
    from known
    group by {{ bertsort_sql._by_text('id_' ~ loop.index) }}, class, output_number, known_at
    union all
    {%- endfor %}
    select null, null, class, known_at, count(*), sum(outcome), 'prior' from known group by class, output_number, known_at
)

{{ bertsort_sql._with_model_row(
    'target_history', 'fitted', ['id_column', 'id', 'class', 'known_at', 'n_rows', 'total'], {'columns': columns, 'classes': classes},
    faults=bertsort_sql._class_faults(target, classes, '(select max(outcome) from known)')
) }}
{% endmacro %}
