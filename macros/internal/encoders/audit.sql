{#-
    A query of one row that holds `relation` against what the fit saw. `is_trained` says which rows look
    trained, and `columns` are known to be there even where the relation cannot be inspected.

    bertsort_is_proved   whether every row that looks new really is. With no record of rows, as in
                         format 1, or no way to know a row, only the number of rows can prove it
    bertsort_is_rekeyed  whether rows of the fit are here under other fold keys
    the others           for warnings

    A stranger is a row that the record lacks. New rows are strangers too, but they leave an ID with more
    rows than were fitted, or fewer. Under new keys it has just as many, with the same total of the target.
    If every ID has gained rows as well, the sign is that the record's rows are gone, and yet no rare ID is short.
    That is asked of the rows that look trained, and of all labelled ones, since a filter may read the key.
    With `by_key` false, every row counts as a stranger.
-#}
{% macro _audit_of_rows(relation, columns, fitted, fit, is_trained, by_key=true) %}
    {%- set stored, table = bertsort_sql._built_columns(fitted), fitted.render() %}
    {%- set present = bertsort_sql._built_columns(relation) or columns | map('lower') | list %}
    {%- set ids, names = [], ['key_text'] %}
    {%- for column in fit.columns if column | lower in present %}
        {%- do ids.append(column) %}
        {%- do names.append('id_' ~ loop.index) %}
    {%- endfor %}
    {%- set twins = bertsort_sql._fitted_twins(relation, ids, fitted) %}
    {%- set has_record = by_key and 'seen_hashes' in stored and ids == fit.columns %}
    {%- set target = bertsort_sql._cell(relation, fit.target) if fit.target | lower in present else none %}
    {%- set has_totals = target and 'target_total' in stored
        and (fit.classes or bertsort_sql._kind_of(relation, fit.target) in bertsort_sql._number_kinds() + ['boolean']) %}
    {%- set one_in = '(select max(seen_one_in) from ' ~ table ~ ')' if has_record else '0' %}
    {#- A weights table's IDs may have expired, and taken their counts with them. #}
    {%- set all_fitted = '(select sum(value) from ' ~ table ~ " where metric = 'rows_trained')" if 'metric' in stored else 'all_fitted' %}
    {%- set is_stranger = 'row_hash >= 0 and n_seen = 0' if by_key else 'true' %}
    {%- set zero, no_total = bertsort_sql._double(0), bertsort_sql._double(none) %}
    {%- set places = bertsort_sql._numbers(ids | length, 'place', first=1) %}
    {%- set counts = ['all_trained', 'all_new', 'all_fitted', 'recorded', 'missing', 'relabelled', 'trained_strangers', 'new_strangers'] %}
    select
        coalesce(relabelled = 0 and ({{ one_in }} = 1 or missing > 0 or all_trained >= {{ all_fitted }}), false) as bertsort_is_proved,
        coalesce(
            (trained_alike > trained_short + 2 and missing > trained_short + 2) or (with_totals > 0 and labelled_alike > labelled_short + 2)
            or (has_grown = 1 and trained_short = 0 and missing > 0.9 * recorded)
            {%- if fit.watermark_column %} or least(missing, trained_strangers) * 2 > recorded{% endif %},
            false
        ) as bertsort_is_rekeyed,
        coalesce(labelled_alike > labelled_short + 2, false) as bertsort_looks_alike,
        all_new as bertsort_new, recorded as bertsort_recorded, missing as bertsort_missing,
        trained_strangers as bertsort_trained_strangers, new_strangers as bertsort_new_strangers, moved as bertsort_moved
    from (
        select
            {%- for name in counts + ['trained_short', 'labelled_short', 'with_totals'] %} max(c_{{ name }}) as {{ name }},{% endfor %}
            {#- A row whose key has moved leaves each of its IDs with a row gone and a stranger. One whose ID was corrected does not. #}
            min(c_moved) as moved,
            max(case when ids_grown >= 20 and ids_grown * 2 > n_ids then 1 else 0 end) as has_grown,
            {#- By chance, an ID is about as often short of its rows as it has just as many. #}
            max(case when c_trained > 3 * trained_ids_short then c_trained else 0 end) as trained_alike,
            max(case when c_labelled > 3 * labelled_ids_short then c_labelled else 0 end) as labelled_alike
        from (
            select
                {%- for name in counts %} sum(i_{{ name }}) as c_{{ name }},{% endfor %}
                sum(least(id_fitted, 1)) as n_ids,
                sum(case when id_fitted <= 20 and id_trained between id_fitted + 1 and id_fitted * 2 then 1 else 0 end) as ids_grown,
                count(id_total) as c_with_totals,
                sum(greatest({{ bertsort_sql._cast('trained_stranger - greatest(id_trained - id_fitted, 0)', 'BIGINT') }}, 0)) as c_moved,
                {%- for rows in ['trained', 'labelled'] %}
                sum(greatest(id_fitted - id_{{ rows }}, 0)) as c_{{ rows }}_short,
                sum(case when id_{{ rows }} < id_fitted then 1 else 0 end) as {{ rows }}_ids_short,
                sum(case
                    when {{ rows }}_stranger > 0 and id_{{ rows }} = id_fitted
                        and (id_total is null or abs(id_{{ rows }}_total - id_total) <= 1e-6 * (1 + abs(id_total)))
                    then 1 else 0
                end) as c_{{ rows }}{{ ',' if not loop.last }}
                {%- endfor %}
            from (
                select
                    place, sum(n_trained) as i_all_trained, sum(n_new) as i_all_new, sum(n_fitted) as i_all_fitted, sum(n_seen) as i_recorded,
                    sum(greatest(n_seen - n_trained - n_new, 0)) as i_missing,
                    sum(case when n_trained < n_seen then n_new else 0 end) as i_relabelled,
                    sum(case when row_hash >= 0 then greatest(n_trained - n_seen, 0) else 0 end) as i_trained_strangers,
                    sum(case when row_hash >= 0 and n_seen = 0 then n_new else 0 end) as i_new_strangers,
                    {%- for rows in ['trained', 'labelled'] %}
                    sum(n_{{ rows }}) as id_{{ rows }}, sum({{ rows }}_total) as id_{{ rows }}_total,
                    sum(case when {{ is_stranger }} then n_{{ rows }} else 0 end) as {{ rows }}_stranger,
                    {%- endfor %}
                    sum(n_fitted) as id_fitted, max(n_total) as id_total
                from (
                    select
                        place, row_hash, max(id) as row_id, sum(times_seen) as n_seen, sum(fitted_rows) as n_fitted, max(fitted_total) as n_total,
                        sum(is_trained) as n_trained, sum(is_new) as n_new, sum(is_labelled) as n_labelled,
                        sum(is_trained * outcome) as trained_total, sum(outcome) as labelled_total
                    from (
                        select
                            place, case when mod(full_hash, nullif({{ one_in }}, 0)) = 0 then full_hash else -1 end as row_hash,
                            case place {%- for _ in ids %} when {{ loop.index }} then id_{{ loop.index }}{% endfor %} end as id,
                            is_trained, 1 - is_trained as is_new, is_labelled,
                            case when {{ bertsort_sql._is_finite('label') }} then label else 0 end as outcome,
                            0 as times_seen, 0 as fitted_rows, {{ no_total }} as fitted_total
                        from (
                            select *, {{ bertsort_sql._row_hash(names) if has_record else -1 }} as full_hash
                            from (
                                select
                                    {{ bertsort_sql._id_texts(relation, ids, twins=twins) }},
                                    {%- if has_record %}
                                    {{ bertsort_sql._id_text(bertsort_sql._cell(relation, fit.fold_key)) }} as key_text,
                                    {%- endif %}
                                    case when {{ is_trained }} then 1 else 0 end as is_trained,
                                    {{ 'case when ' ~ target.sql ~ ' is null then 0 else 1 end' if target else 1 }} as is_labelled,
                                    {{ bertsort_sql._first_outcome(target, fit.classes) if has_totals else zero }} as label
                                from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
                            ) as texts
                        ) as hashed
                        cross join ({{ places }}) as places
                        {%- if has_record %}
                        union all
                        select place, seen_hashes, null, 0, 0, 0, 0, seen_counts, 0, null
                        from ({{ bertsort_sql._paired_rows('seen_hashes', 'seen_counts', '(select * from ' ~ table ~ " where kind = 'model')") }}) as recorded_rows
                        cross join ({{ places }}) as places
                        {%- endif %}
                        union all
                        select place, -1, id, 0, 0, 0, 0, 0, n_rows, {{ 'target_total' if has_totals else 'null' }}
                        from ({{ bertsort_sql._rows_by_place(table, ids) }}) as fitted_ids
                        where {{ bertsort_sql._is_text('class', fit.classes[0] if fit.classes else none) }}
                    ) as all_sides
                    group by place, row_hash, {{ bertsort_sql._row_part(bertsort_sql._text_key('case when row_hash < 0 then id end')) }}
                ) as by_row
                group by place, {{ bertsort_sql._by_text('row_id') }}
            ) as by_id
            group by place
        ) as by_column
    ) as totals
{% endmacro %}


{#- What `target_total` adds up: the target, or 1 for a row of the first class. -#}
{% macro _first_outcome(target, classes) %}
    {% if not classes %}{{ return(bertsort_sql._column_as_double(target)) }}{% endif %}
    {{ return(bertsort_sql._double('case when ' ~ bertsort_sql._is_text(bertsort_sql._id_text(target), classes[0]) ~ ' then 1 else 0 end')) }}
{% endmacro %}


{#- The audit's answers today, by name. -#}
{% macro _findings(audit) %}
    {% set found, row = {}, run_query(bertsort_sql._whole_query(audit)).rows[0] %}
    {% for name in ['is_proved', 'is_rekeyed', 'looks_alike', 'n_new', 'recorded', 'missing', 'trained_strangers', 'new_strangers', 'moved'] %}
        {% do found.update({name: (row[loop.index0] or 0) | int}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
