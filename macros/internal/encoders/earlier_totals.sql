{#- For each ID and moment in `relation`, the rows and total of `history_rows` strictly before it.
    Merging the two timelines takes one sort, where a join on "earlier than" would be quadratic. -#}
{% macro _earlier_totals(history_rows, relation, id, moment) %}
    {%- set earlier = 'over (partition by id order by known_at rows between unbounded preceding and 1 preceding)' %}
    select id, known_at, sum(sum(n_rows)) {{ earlier }} as n_rows, sum(sum(total)) {{ earlier }} as total
    from (
        select id, known_at, n_rows, total from {{ history_rows }}
        union all
        select {{ id }}, {{ moment }}, 0, 0 from (select * from {{ relation }}) as bertsort_rows
    ) as timeline
    group by id, known_at
{% endmacro %}
