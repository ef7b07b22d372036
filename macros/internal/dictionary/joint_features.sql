{#-
    The features that take more than one ID column: `outputs`, as (name, SQL), and the `joins` that
    they need. bertsort_sql/encoding/sql/features.py gives the same.

    `names` holds what `_named_outputs` needs. `weights` is the SQL for each column's weights, and
    `texts` for its ID.
-#}
{% macro _joint_features(fitted, fit, folds, names, columns, weights, texts) %}
    {% set outputs, joins, classes = [], [], names.classes or [none] %}
    {% if columns | length > 1 %}
        {% set sums = [] %}
        {% for class in classes %}
            {% do sums.append(weights | map(attribute=loop.index0) | join(' + ')) %}
        {% endfor %}
        {% do outputs.extend(bertsort_sql._named_outputs(names, 'weight_sum', names.tag, sums)) %}
    {% endif %}

    {% set lowered = columns | map('lower') | list %}
    {% for cross in (fit.get('crosses', []) if fit else []) if cross.columns[0] | lower in lowered and cross.columns[1] | lower in lowered %}
        {% set a, b = lowered.index(cross.columns[0] | lower), lowered.index(cross.columns[1] | lower) %}
        {% set alias, stem = 'bertsort_cross_' ~ loop.index0, columns[a] ~ '_' ~ columns[b] %}
        {% set figures, affinities, own_weights, sums = [], [], [], [] %}
        {% for class in classes %}
            {% do figures.append(('weight', 'fold_weights', class)) %}
            {% do affinities.append(bertsort_sql._affinity(folds, alias, loop.index0, cross.room)) %}
            {% do own_weights.append(bertsort_sql._chosen_value(folds, [alias], loop.index0)) %}
            {% do sums.append([weights[a][loop.index0], weights[b][loop.index0], affinities[-1], own_weights[-1]] | join(' + ')) %}
        {% endfor %}
        {% do figures.append(('id_count', 'fold_counts', classes[0])) %}
        {% set count = bertsort_sql._chosen_value(folds, [alias], classes | length) %}
        {% do outputs.extend(
            bertsort_sql._named_outputs(names, stem ~ '_affinity', names.tag, affinities)
            + bertsort_sql._named_outputs(names, stem, names.suffix, own_weights)
            + bertsort_sql._named_outputs(names, stem ~ '_count', names.tag, [count], by_class=false)
            + bertsort_sql._named_outputs(names, stem ~ '_sum', names.tag, sums)
        ) %}
        {% do joins.extend([
            bertsort_sql._join_pairs(fitted, folds, cross.columns, figures, alias, texts[a], texts[b]),
            bertsort_sql._join_vectors(fitted, fit, folds, cross.columns, cross.room, classes, alias ~ '_a', texts[a]),
            bertsort_sql._join_vectors(fitted, fit, folds, cross.columns | reverse | list, cross.room, classes, alias ~ '_b', texts[b]),
        ]) %}
    {% endfor %}
    {{ return({'outputs': outputs, 'joins': joins}) }}
{% endmacro %}


{% macro _affinity(folds, alias, output, room) %}
    {% set products = {'full': [], 'own': []} %}
    {% for copy, terms in products.items() %}
        {% for step in range(room) %}
            {% set number = 'bertsort_' ~ copy ~ '_' ~ output ~ '_' ~ step %}
            {% do terms.append(alias ~ '_a.' ~ number ~ ' * ' ~ alias ~ '_b.' ~ number) %}
        {% endfor %}
    {% endfor %}
    {% set full, own = products.full | join(' + '), products.own | join(' + ') %}
    {{ return('coalesce(' ~ ('case when ' ~ folds.condition ~ ' then ' ~ own ~ ' else ' ~ full ~ ' end' if folds else full) ~ ', 0)') }}
{% endmacro %}


{% macro _rows_of_cross(fitted, kind, columns) -%}
    {{ fitted }}
    where kind = '{{ kind }}' and {{ bertsort_sql._is_text('subject', columns[0]) }} and {{ bertsort_sql._is_text('other_column', columns[1]) }}
{%- endmacro %}


{% macro _join_pairs(fitted, folds, columns, figures, alias, text, other_text) -%}
left join (
    select id as bertsort_id, other_id as bertsort_other_id, {{ bertsort_sql._pivoted(figures, folds) }}
    from {{ bertsort_sql._rows_of_cross(fitted, 'pair', columns) }}
    group by {{ bertsort_sql._by_text('id') }}, {{ bertsort_sql._by_text('other_id') }}
) as {{ alias }}
    on {{ bertsort_sql._same_id(alias ~ '.bertsort_id', text) }}
    and {{ bertsort_sql._same_id(alias ~ '.bertsort_other_id', other_text) }}
{%- endmacro %}


{#- One row for each ID and fold, with a column for each number. A shorter vector is padded with 0. -#}
{% macro _join_vectors(fitted, fit, folds, columns, room, classes, alias, text) -%}
{%- set stale = 'bertsort_sql.dictionary_encode: the weights have been refitted with longer vectors or more folds '
    ~ 'since this query was written. Run its model again.' %}
{%- set is_larger = 'max(step) > ' ~ room ~ ' or max(' ~ bertsort_sql._list_length('fold_weights') ~ ') > ' ~ fit.folds %}
left join (
    select
        {{ bertsort_sql._unless([(is_larger, stale)], 'id') }} as bertsort_id
        {%- if folds %}, fold_number as bertsort_fold_number{% endif %}
        {%- for class in classes %}
        {%- set output = loop.index0 %}
        {%- for step in range(room) %}
        {%- set chosen = 'step = ' ~ (step + 1) ~ ' and ' ~ bertsort_sql._is_text('class', class) %},
        sum(case when {{ chosen }} then weight else 0 end) as bertsort_full_{{ output }}_{{ step }}
        {%- if folds %},
        sum(case when {{ chosen }} then own_weight else 0 end) as bertsort_own_{{ output }}_{{ step }}
        {%- endif %}
        {%- endfor %}
        {%- endfor %}
    from (
        select id, class, step, weight, fold_weights
            {%- if folds %}, fold_number, {{ bertsort_sql._list_item('fold_weights', 'fold_number') }} as own_weight{% endif %}
        from (select * from {{ bertsort_sql._rows_of_cross(fitted, 'vector', columns) }}) as stored_numbers
        {%- if folds %}
        cross join (
            {%- for fold in range(fit.folds) %}{{ ' union all' if not loop.first }} select {{ fold }} as fold_number{% endfor %}
        ) as fold_numbers
        {%- endif %}
    ) as vector_numbers
    group by {{ bertsort_sql._by_text('id') }}{{ ', fold_number' if folds }}
) as {{ alias }}
    on {{ bertsort_sql._same_id(alias ~ '.bertsort_id', text) }}
    {%- if folds %}
    and {{ alias }}.bertsort_fold_number = bertsort_fold
    {%- endif %}
{%- endmacro %}
