{% macro target_means(relation, columns, target, fold_key, where=none, smoothing='auto', folds=5, classes=none) %}
    {% do config(materialized='table') %}
    {% do bertsort_sql._check_fold_key('target_means', fold_key) %}
    {% do bertsort_sql._check_number('target_means', 'folds', folds, least=2, whole=true) %}
    {% if smoothing != 'auto' %}
        {% do bertsort_sql._check_number('target_means', "smoothing, unless it is 'auto',", smoothing, least=0) %}
    {% endif %}
    {% set columns = bertsort_sql._checked_columns('target_means', relation, columns, also=[target, fold_key]) %}
    {% set classes = bertsort_sql._level_texts(classes) %}
    {% do bertsort_sql._check_target('target_means', relation, columns + [fold_key or ''], target, classes) %}
    {{ return(bertsort_sql._stored_when_empty() or adapter.dispatch('target_means', 'bertsort_sql')(
        relation, columns, target, fold_key, where, smoothing, folds if fold_key else 0, classes
    )) }}
{% endmacro %}


{% macro default__target_means(relation, columns, target, fold_key, where, smoothing, folds, classes) %}
with bertsort_rows as (
    select
        {%- for column in columns %}
        {{ bertsort_sql._id_text(bertsort_sql._column(relation, column)) }} as id_{{ loop.index }},
        {%- endfor %}
        {{ bertsort_sql._hash_bucket(bertsort_sql._id_text(bertsort_sql._column(relation, fold_key)), folds) if folds else -1 }} as fold,
        {{ (bertsort_sql._id_text if classes else bertsort_sql._target_number)(bertsort_sql._column(relation, target)) }} as label
    from {{ bertsort_sql._rows_where(relation, where) }}
),

{#- Copy k leaves out fold k, so the last copy leaves out nothing. #}
copies as (
    {%- for copy in range(folds + 1) %}
    select {{ copy }} as copy_number {{ 'union all' if not loop.last }}
    {%- endfor %}
),

outputs as (
    {%- for class in classes or [none] %}
    select cast({{ 'null' if class is none else bertsort_sql._literal(class) }} as {{ dbt.type_string() }}) as class
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

outcomes as (
    select
        bertsort_rows.*, copy_number, class,
        case when fold <> copy_number then
            {{ bertsort_sql._double('case when label = class then 1 else 0 end') if classes else 'label' }}
        end as outcome
    from bertsort_rows cross join copies cross join outputs
    where label is not null
),

priors as (
    select copy_number, class, count(outcome) as n_rows, avg(outcome) as mean, var_pop(outcome) as variance
    from outcomes
    group by copy_number, class
),

levels as (
    {%- for column in columns %}
    select
        {{ bertsort_sql._literal(column) }} as id_column, id_{{ loop.index }} as id, copy_number, class,
        count(outcome) as n_rows, avg(outcome) as mean, var_pop(outcome) as variance
    from outcomes
    group by id_{{ loop.index }}, copy_number, class
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

{#- 'auto' trusts a level less the more its own rows disagree (Micci-Barreca, 2001). #}
{%- set prior_rows = 'levels.variance / nullif(priors.variance, 0)' if smoothing == 'auto' else smoothing %}
smoothed as (
    select
        id_column, id, levels.class, levels.copy_number, levels.n_rows, 'level' as kind,
        coalesce(
            (levels.n_rows * levels.mean + {{ prior_rows }} * priors.mean) / nullif(levels.n_rows + {{ prior_rows }}, 0),
            priors.mean
        ) as mean
    from levels
    inner join priors
        on priors.copy_number = levels.copy_number and priors.class is not distinct from levels.class
    union all
    select null, null, class, copy_number, n_rows, 'prior', mean from priors
),

fitted as (
    select
        id_column, id, class,
        max(mean) filter (where copy_number = {{ folds }}) as mean,
        max(n_rows) as n_rows,
        {#- If one fold holds every row, its copy has seen none and can only say 0. #}
        {{ bertsort_sql._ordered_list('coalesce(mean, 0)', 'copy_number', 'copy_number < ' ~ folds) }} as fold_means,
        kind
    from smoothed
    group by id_column, id, class, kind
)

{{ bertsort_sql._with_model_row('target_means', 'fitted', ['id_column', 'id', 'class', 'mean', 'n_rows', 'fold_means'], {
    'columns': columns, 'classes': classes, 'target': target, 'fold_key': fold_key,
    'filter': where, 'source_columns': bertsort_sql._built_columns(relation) or [],
}) }}
{% endmacro %}
