{#-
    A fit's record of the rows it saw, by which a later query knows them whatever else has changed.
    A row is known by its fold key and its IDs. bertsort_sql/dictionary/store/seen_rows.py keeps the same
    record for a weights table.
-#}

{#- `texts` are the canonical texts of the fold key and of each fitted column, in the fit's order. -#}
{% macro _row_hash(texts) %}
    {% set parts = [] %}
    {% for text in texts %}
        {% do parts.append(bertsort_sql._row_part(text)) %}
    {% endfor %}
    {{ return(bertsort_sql._joined_row_hash(parts | join(bertsort_sql._row_joiner()))) }}
{% endmacro %}


{#- A query of one row: the record of `rows`. Past the limit, it is of a sample chosen by hash. -#}
{% macro _seen_rows(rows, texts, is_needed) %}
    {%- set one_in = bertsort_sql._cast(
        'ceil(' ~ bertsort_sql._double('greatest(count(*), 1)') ~ ' / ' ~ bertsort_sql._most_seen_rows() ~ ')', 'INTEGER'
    ) %}
    select
        {{ bertsort_sql._ordered_list('row_hash', 'row_hash', 'true') }} as seen_hashes,
        {{ bertsort_sql._ordered_list('n_rows', 'row_hash', 'true') }} as seen_counts,
        max(one_in) as seen_one_in
    from (
        select row_hash, one_in, {{ bertsort_sql._cast('count(*)', 'BIGINT') }} as n_rows
        from (select {{ bertsort_sql._row_hash(texts) }} as row_hash from {{ rows }}) as hashed
        cross join (select {{ one_in }} as one_in from {{ rows }}) as sampling
        where mod(row_hash, one_in) = 0 and {{ is_needed | lower }}
        group by row_hash, one_in
    ) as counted
{% endmacro %}
