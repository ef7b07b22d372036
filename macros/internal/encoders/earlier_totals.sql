{#- For each moment in `relation`, the rows and each output's total of `history` that were known before it: for each
    row's IDs in `columns`, or with none over all rows. Merging the two timelines takes one sort, where
    a join on "earlier than" would be quadratic. `clock` is `_clock`'s. -#}
{% macro _earlier_totals(history, relation, columns, classes, clock) %}
    {%- set places, ids = range(1, columns | length + 1) | list if columns else [0], [] %}
    {%- for _ in columns %}{% do ids.append('id_' ~ loop.index) %}{% endfor %}
    {%- set outputs = range(1, (classes | length or 1) + 1) | list %}
    {%- set no_text = bertsort_sql._cast(none, 'VARCHAR') %}
    {%- set twins = bertsort_sql._fitted_twins(relation, columns, history) %}
    {%- set timeline %}
        select place, id, {{ no_text }} as ids_key, {{ clock.known_at }} as moment, true as is_known,
            {%- for class in classes %}
            {%- set is_class = bertsort_sql._is_text('class', class) %}
            {{ 'case when ' ~ is_class ~ ' then n_rows else 0 end as n_rows,' if loop.first }}
            case when {{ is_class }} then total else 0 end as total_{{ loop.index }}{{ ',' if not loop.last }}
            {%- else %} n_rows, total as total_1
            {%- endfor %}
        from ({{ bertsort_sql._rows_by_place(history, columns) if columns else 'select *, 0 as place from ' ~ history ~ " where kind = 'prior'" }}) as known
        union all
        select
            place, {% if columns %}case place {%- for id in ids %} when {{ loop.index }} then {{ id }}{% endfor %} end{% else %}{{ no_text }}{% endif %},
            ids_key, moment, false, 0{% for _ in outputs %}, {{ bertsort_sql._double(0) }}{% endfor %}
        from (
            select distinct {% for id in ids %}{{ id }}, {% endfor %}{{ bertsort_sql._ids_key(ids) }} as ids_key, moment
            from (
                select {{ bertsort_sql._id_texts(relation, columns, refuses_rounded=true, twins=twins) ~ ',' if columns }} {{ clock.as_of }} as moment
                from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
            ) as texts
            where moment is not null
        ) as asking
        cross join ({{ bertsort_sql._numbers(places | length, 'place', places[0]) }}) as places
    {%- endset %}
    {#- At a tie the asking row comes first, so it sees only what is strictly earlier. #}
    {%- set so_far = 'over (partition by place, ' ~ bertsort_sql._text_key('id') ~ ' order by ' ~ ('instant' if clock.is_text else 'moment')
        ~ ', is_known rows between unbounded preceding and current row)' %}
    select
        ids_key as bertsort_ids, moment as bertsort_moment
        {%- for place in places %},
        max(case when place = {{ place }} then rows_so_far end) as bertsort_count_{{ place }}
        {%- for output in outputs %},
        max(case when place = {{ place }} then so_far_{{ output }} end) as bertsort_total_{{ place }}_{{ output }}
        {%- endfor %}
        {%- endfor %}
    from (
        select place, ids_key, moment, is_known, sum(n_rows) {{ so_far }} as rows_so_far
            {%- for output in outputs %}, sum(total_{{ output }}) {{ so_far }} as so_far_{{ output }}{% endfor %}
        from ({{ bertsort_sql._placed_texts(timeline, clock) if clock.is_text else timeline }}) as timeline
    ) as running
    where not is_known
    group by ids_key, moment
{% endmacro %}


{#- One text for a row's IDs, which no other IDs have. -#}
{% macro _ids_key(texts) %}
    {% set parts = [bertsort_sql._typed_literal('')] %}
    {% for text in texts %}
        {% do parts.append(bertsort_sql._row_part('replace(' ~ text ~ ", '|', '||')") ~ " || '|'") %}
    {% endfor %}
    {{ return('(' ~ parts | join(' || ') ~ ')') }}
{% endmacro %}
