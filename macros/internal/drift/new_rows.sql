{#-
    The CTEs `counted`, of each distinct cell with its rows (`n_all`, and `n_new` that the fit lacks), and `batch`, of their sum.

    The profile has a record of its rows' hashes. Those rows are left out of `n_new`, if all are still there or if a hash
    tells a row from the others. Else the match may be chance, as where few columns have few levels.
-#}
{% macro _new_cells(model, profile, fit, gone) %}
{%- set cells, categories = [], [] %}
{%- for column in fit.columns if fit.roles[column] in ['flags', 'id'] and column not in gone %}{% do categories.append(column) %}{% endfor %}
{%- set twins, nothing = bertsort_sql._fitted_twins(model, categories, profile), bertsort_sql._typed_literal(none) %}
{%- for column in fit.columns %}
    {%- set cell = {'text': nothing} if column in gone else bertsort_sql._profiled_cell(model, column, fit.roles[column]) %}
    {%- do cells.append({'text': bertsort_sql._as_stored(twins, categories.index(column), cell.text)} if column in categories else cell) %}
{%- endfor %}
{%- set key = fit.get('key') if fit.get('key') not in gone else none %}
record as (
    select
        {{ bertsort_sql._double("max(case when kind = 'all' then n_rows end)") }} as fitted_rows,
        sum(case when kind = 'row' then n_rows else 0 end) as recorded_rows,
        sum(case when kind = 'row' then 1 else 0 end) as n_hashes
    from {{ profile }}
),

bertsort_read as (
    select {{ bertsort_sql._cell_items(cells, key and bertsort_sql._id_text(bertsort_sql._cell(model, key, 'bertsort_rows'))) }}
    from (select * from {{ model }}) as bertsort_rows{{ twins.joins }}
),

recognised as (
    select
        hashed.*,
        case when mod(row_hash, {{ bertsort_sql._recorded_one_in('fitted_rows') }}) = 0 then 1 else 0 end as is_sampled,
        case when row_number() over (partition by row_hash order by row_hash) <= n_copies then 1 else 0 end as is_old
    from (select *, {{ bertsort_sql._hash_of_cells(cells) }} as row_hash from bertsort_read) as hashed
    cross join record
    left join (
        select {{ bertsort_sql._cast("case when kind = 'row' then id end", 'BIGINT') }} as old_hash, n_rows as n_copies
        from {{ profile }} where kind = 'row'
    ) as recorded on old_hash = row_hash
),

tallied as (
    select
        place, cell_text, amount, {{ bertsort_sql._double('count(*)') }} as n_all,
        {{ bertsort_sql._double('sum(is_sampled)') }} as n_sampled, {{ bertsort_sql._double('sum(is_old)') }} as n_old
    from ({{ bertsort_sql._one_row_a_cell('recognised', cells, 'is_sampled, is_old') }}) as cells
    group by place, {{ bertsort_sql._by_text('cell_text') }}, amount
),

{#- Each column has all the rows. Windows, since some engines would work `tallied` out again for a join. #}
counted as (
    select place, cell_text, amount, fitted_rows as all_fitted, has_old, n_all, case when has_old = 1 then n_sampled - n_old else n_all end as n_new
    from (
        select *, case when old_rows = recorded_rows or (old_rows > 0 and 100 * n_hashes >= 99 * recorded_rows) then 1 else 0 end as has_old
        from (select *, sum(n_old) over (partition by place) as old_rows from tallied) as totalled
        cross join record
    ) as judged
),

{#- One row, even of an empty model. #}
batch as (
    select
        max(all_fitted) as fitted_rows, sum(n_new) as new_rows, case when count(*) = 0 then 1 else 0 end as is_empty,
        max(case when has_old = 1 then {{ bertsort_sql._recorded_one_in('all_fitted') }} else 1 end) as one_in
    from counted where place = 1
)
{% endmacro %}
