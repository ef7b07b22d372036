{#-
    Copies of a row under other fold keys give it its own target back. Rows may be equal by chance
    too, so these are the two cases of bertsort_sql/dictionary/rows/repeats.py. A fold key is the user's
    word on which rows are one, so they draw a warning.
-#}
{% macro _warn_about_copied_rows(relation, fitted, fit, is_trained) %}
    {% set present, features = bertsort_sql._built_columns(relation), [] %}
    {% if fit.target | lower not in present or fit.get('folds_by', 'hash') != 'hash' %}{{ return(none) }}{% endif %}
    {% for name, type in bertsort_sql._describe(relation).types.items()
        if name | lower not in [fit.target | lower, fit.fold_key | lower] and bertsort_sql._kind(type) != 'other' %}
        {% do features.append(bertsort_sql._quoted(name)) %}
    {% endfor %}
    {% if not features %}{{ return(none) }}{% endif %}
    {% set features, target = features | join(', '), bertsort_sql._column(relation, fit.target) %}
    {% set query %}
        select
            sum(bertsort_rows_alike), count(*), sum(1e0 / bertsort_ways),
            sum(1 - 1e0 / bertsort_outcomes), sum((bertsort_rows_alike - 1e0 / bertsort_outcomes) * (1 - bertsort_fraction)),
            sum(bertsort_keys * (bertsort_keys - 1)),
            sum(case when bertsort_ways = 1 then bertsort_keys * (bertsort_keys - 1) else 0 end),
            (select max(n_ids) from (
                select count(distinct id) as n_ids from {{ fitted.render() }} where id_column is not null group by id_column
            ) as by_column)
        from (
            select
                bertsort_rows_alike, bertsort_keys,
                count(*) over (partition by {{ features }}) as bertsort_outcomes,
                count(*) over (partition by {{ target }}) as bertsort_ways,
                1e0 * sum(bertsort_rows_alike) over (partition by {{ target }}) / sum(bertsort_rows_alike) over () as bertsort_fraction
            from (
                select {{ features }}, {{ target }}, count(*) as bertsort_rows_alike,
                    count(distinct {{ bertsort_sql._column(relation, fit.fold_key) }}) as bertsort_keys
                from (select * from {{ relation }}) as bertsort_rows
                where {{ is_trained }} and {{ target }} is not null
                group by {{ features }}, {{ target }}
            ) as distinct_rows
        ) as compared
    {% endset %}
    {% set found = [] %}
    {% for number in run_query(bertsort_sql._whole_query(query)).rows[0] %}{% do found.append((number or 0) | float) %}{% endfor %}
    {% set n_rows, n_distinct, n_targets, disagreements, by_chance, pairs, particular_pairs, n_ids = found %}
    {% set all_agree = present | length > 3 and n_distinct >= 100 and disagreements <= bertsort_sql._most_disagreement() * by_chance %}
    {% set copies = pairs if all_agree else particular_pairs if n_targets >= bertsort_sql._fewest_targets() else 0 %}
    {#- They matter once they are a twentieth of the other rows of a row's ID. -#}
    {% if copies * n_ids * 20 > n_rows * n_rows %}
        {% do bertsort_sql._warn("rows that " ~ fitted.identifier ~ " was fitted on are equal in all but '" ~ fit.fold_key
            ~ "'. If they are copies, as after oversampling, the target leaks: give copies one key, and refit. "
            ~ "If they are separate events, keep a column that tells them apart, or pass trained=.") %}
    {% endif %}
{% endmacro %}
