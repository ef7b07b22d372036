{#- For each ID and moment in `relation`, the rows and total of `history_rows` that were known before
    it. Merging the two timelines takes one sort, where a join on "earlier than" would be quadratic.
    `clock` is `_clock`'s. -#}
{% macro _earlier_totals(history_rows, relation, id, clock) %}
    {%- set timeline %}
        select id, moment, is_known, sum(n_rows) as n_rows, sum(total) as total
        from (
            select id, {{ clock.known_at }} as moment, true as is_known, n_rows, total from {{ history_rows }}
            union all
            select {{ id }}, {{ clock.as_of }}, false, 0, 0 from (select * from {{ relation }}) as bertsort_rows
        ) as both_sides
        where moment is not null
        group by id, moment, is_known
    {%- endset %}
    {#- At a tie the asking row comes first, so it sees only what is strictly earlier. #}
    {%- set so_far = 'over (partition by id order by ' ~ ('place' if clock.is_text else 'moment')
        ~ ', is_known rows between unbounded preceding and current row)' %}
    select id, moment, n_rows, total
    from (
        select id, moment, is_known, sum(n_rows) {{ so_far }} as n_rows, sum(total) {{ so_far }} as total
        from ({{ bertsort_sql._placed_moments(timeline, clock) if clock.is_text else timeline }}) as timeline
    ) as running
    where not is_known
{% endmacro %}
