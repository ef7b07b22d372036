{#- bertsort_sql/api/drift/profiling.py makes the same table in Python. -#}
{% macro table_profile(relation, columns, time=none, order_by=none, key=none, tick_boxes={}, freeze=true) %}
    {% set kept = bertsort_sql._kept_fit('table_profile', freeze) %}
    {% if kept %}{{ return(kept) }}{% endif %}
    {% set roles = bertsort_sql._profile_format().roles %}
    {% if columns is not mapping or columns.values() | reject('in', roles) | list %}
        {% do bertsort_sql._fail('table_profile', "columns must give each column its role, as in {'size': 'scale'}. The roles are " ~ roles | join(', ') ~ '.') %}
    {% endif %}
    {% set fit = {
        'columns': bertsort_sql._checked_columns('table_profile', relation, columns | list, [time, order_by, key]),
        'roles': columns, 'tick_boxes': {}, 'texts': [], 'key': key,
    } %}
    {% for column, role in columns.items() %}
        {% set boxes = tick_boxes.get(column) %}
        {% if role == 'tick_boxes' and (boxes is not mapping or not boxes.get('choices') or not boxes.get('joints')) %}
            {% do bertsort_sql._fail('table_profile', "give '" ~ column ~ "' its choices and joints in tick_boxes, as parts_encode takes them.") %}
        {% endif %}
        {% do fit.tick_boxes.update({column: boxes} if role == 'tick_boxes' else {}) %}
        {% do fit.texts.extend([column] if role == 'number' and bertsort_sql._kind_of(relation, column) == 'text' else []) %}
    {% endfor %}
    {{ return(bertsort_sql._whole_query(adapter.dispatch('table_profile', 'bertsort_sql')(relation, fit, time, time or order_by))) }}
{% endmacro %}


{% macro default__table_profile(relation, fit, time, order_by) %}
{%- set format, cells = bertsort_sql._profile_format(), [] %}
{%- for column in fit.columns %}{% do cells.append(bertsort_sql._profiled_cell(relation, column, fit.roles[column])) %}{% endfor %}
{%- set coarsest, finest, double = format.span_counts[0], format.span_counts[-1], bertsort_sql._double %}
{%- set level = 'place, kind, ' ~ bertsort_sql._by_text('id') %}
{%- set of_level = 'over (partition by place, kind, ' ~ bertsort_sql._text_key('id') ~ ')' %}
with bertsort_read as (
    select
        {{ bertsort_sql._cell_items(cells, fit.key and bertsort_sql._id_text(bertsort_sql._cell(relation, fit.key, 'bertsort_rows'))) }},
        floor({{ double(bertsort_sql._nth_row(relation, order_by) ~ ' - 1') }} * {{ finest }} / count(*) over ()) as span,
        count(*) over () as table_rows
    from (select *, 0 as bertsort_no_order from {{ relation }}) as bertsort_rows
),

counted as (
    select place, cell_text, amount, span, count(*) as n
    from ({{ bertsort_sql._one_row_a_cell('bertsort_read', cells, 'span') }}) as cells
    group by place, {{ bertsort_sql._by_text('cell_text') }}, amount, span
),

{#- Each bin has about as many rows. A number goes by the middle of its own. #}
bins as (
    select place as bin_place, amount as bin_amount, floor(
        {{ double('2 * sum(amount_rows) over (partition by place order by amount rows between unbounded preceding and current row) - amount_rows') }}
        * {{ format.n_bins }} / (2 * sum(amount_rows) over (partition by place))
    ) as bin_number
    from (
        select place, amount, sum(n) as amount_rows from counted
        where amount is not null and {{ bertsort_sql._has_role(fit, ['number']) }} group by place, amount
    ) as amounts
),

binned as (
    select place, cell_text, amount, span, n, {{ bertsort_sql._cast(bertsort_sql._cast('bin_number', 'INTEGER'), 'VARCHAR') }} as bin
    from counted left join bins on bin_place = place and bin_amount = amount
),

by_span as (
    select place, kind, id, span, sum(n) as span_n, min(amount) as span_low, max(amount) as span_high
    from ({{ bertsort_sql._with_levels('binned', fit, 'span, n') }}) as levelled
    group by {{ level }}, span
),

{#- A value is new to a span that is held out, if no other span has it. #}
held_out as (
    select
        place, span, span_n, level_rows, is_alone,
        {{ double('sum(is_alone * span_n) over (partition by place)') }} / sum(span_n) over (partition by place) as alone_fraction
    from (
        select
            place, span, span_n, sum(span_n) {{ of_level }} as level_rows,
            case when min(held_span) {{ of_level }} = max(held_span) {{ of_level }} then 1 else 0 end as is_alone
        from (
            select *, case when {{ bertsort_sql._has_role(fit, ['id']) }} then floor(span / {{ finest // coarsest }}) else span end as held_span
            from by_span where kind = 'level' and {{ bertsort_sql._has_role(fit, ['id', 'flags']) }}
        ) as held
    ) as judged
),

by_spans as (
    select place, kind, id, n_spans, own_span, {{ double('sum(span_n)') }} as own_n, min(span_low) as own_low, max(span_high) as own_high
    from (
        select *, floor(span * n_spans / {{ finest }}) as own_span
        from (
            select place, kind, id, span, span_n, span_low, span_high from by_span
            union all
            select place, 'new', null, span, span_n, null, null from held_out
            where is_alone = 1 {{- '' if time else ' and (level_rows = 1 or alone_fraction <= ' ~ format.sorted_fraction ~ ')' }}
        ) as with_new
        cross join ({{ bertsort_sql._span_counts() }}) as span_counts
    ) as widened
    group by {{ level }}, n_spans, own_span
),

spans as (
    select *, sum(span_rows) over (partition by of_spans) as all_rows, count(*) over (partition by of_spans) as n_filled
    from (
        select of_spans, its_span, {{ double('sum(n)') }} as span_rows
        from (
            select n_spans as of_spans, floor(span * n_spans / {{ finest }}) as its_span, n
            from counted cross join ({{ bertsort_sql._span_counts() }}) as span_counts where place = 1
        ) as widened
        group by of_spans, its_span
    ) as sized
),

{#- A level's chi-square over the spans, by its degrees of freedom. #}
varied as (
    select
        place, kind, id, n_spans, sum(own_n) as level_rows, min(own_low) as level_low, max(own_high) as level_high,
        coalesce(
            (sum(own_n * own_n / span_rows) - sum(own_n) * sum(own_n) / max(all_rows))
            / nullif(sum(own_n) / max(all_rows) * (1 - sum(own_n) / max(all_rows)) * (max(n_filled) - 1), 0),
            1
        ) as clustering
    from by_spans inner join spans on of_spans = n_spans and its_span = own_span
    group by {{ level }}, n_spans
),

{#- One ID has too few rows to show how large a burst can be. #}
pooled as (
    select *, greatest(1, case
        when kind = 'level' and {{ bertsort_sql._has_role(fit, ['id']) }} then max(clustering) over (partition by place, kind, n_spans)
        else clustering
    end) as pooled_clustering
    from varied
),

{%- set no_figures = ([double(none)] * (2 + format.clusterings | length)) | join(', ') %}

fitted as (
    select
        case place {%- for column in fit.columns %} when {{ loop.index }} then {{ bertsort_sql._typed_literal(column) }}{% endfor %} end as id_column,
        id, {{ bertsort_sql._cast('max(level_rows)', 'BIGINT') }} as n_rows, min(level_low) as low, max(level_high) as high,
        {%- for name in format.clusterings %}
        max(case when n_spans = {{ format.span_counts[loop.index0] }} then pooled_clustering end) as {{ name }},
        {%- endfor %}
        kind
    from pooled
    group by {{ level }}
    union all
    select null, null, {{ bertsort_sql._cast('max(all_rows)', 'BIGINT') }}, {{ no_figures }}, 'all' from spans having count(*) > 0
    union all
    select null, {{ bertsort_sql._cast('row_hash', 'VARCHAR') }}, {{ bertsort_sql._cast('count(*)', 'BIGINT') }}, {{ no_figures }}, 'row'
    from (select {{ bertsort_sql._hash_of_cells(cells) }} as row_hash, table_rows from bertsort_read) as hashed
    where mod(row_hash, {{ bertsort_sql._recorded_one_in('table_rows') }}) = 0
    group by row_hash
)

{{ bertsort_sql._with_model_row('table_profile', 'fitted', ['id_column', 'id', 'n_rows', 'low', 'high'] + format.clusterings, fit) }}
{% endmacro %}


{#- A row's place in the order in which they came, from 1. Rows that tie have the same, and so stay in one span. -#}
{% macro _nth_row(relation, order_by) %}
    {% if not order_by %}
        {#- These two keep a table's own order. The others want something to sort by. -#}
        {{ return('row_number() over (' ~ ('' if adapter.type() in ['duckdb', 'postgres'] else 'order by bertsort_no_order') ~ ')') }}
    {% endif %}
    {% set cell = bertsort_sql._cell(relation, order_by, 'bertsort_rows') %}
    {% set sorted = bertsort_sql._value_text(cell) if bertsort_sql._kind_of(relation, order_by) == 'text' else cell.sql %}
    {{ return('rank() over (order by case when ' ~ cell.sql ~ ' is null then 1 else 0 end, ' ~ sorted ~ ')') }}
{% endmacro %}


{% macro _span_counts() -%}
    {% for count in bertsort_sql._profile_format().span_counts %}{{ ' union all ' if not loop.first }}select {{ count }} as n_spans{% endfor %}
{%- endmacro %}
