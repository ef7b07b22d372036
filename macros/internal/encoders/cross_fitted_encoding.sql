{#- The query behind dictionary_encode and target_encode. `fitted` describes the fitted table:
    the `argument` that names it, its `relation`, its `value` and `fold_values` columns, and
    whether it `has_prior` rows for unseen IDs, which otherwise get 0. -#}
{% macro _cross_fitted_encoding(caller_name, relation, columns, fitted, fold_key, trained, classes, suffix, with_all=false) %}
    {%- do bertsort_sql._check_fold_key(caller_name, fold_key) -%}
    {%- set columns = bertsort_sql._checked_columns(caller_name, relation, columns, also=[fold_key]) -%}
    {%- set fit = bertsort_sql._fit_details(caller_name, fitted.argument, fitted.relation, [fitted.value, fitted.fold_values], columns) -%}
    {%- do bertsort_sql._check_fit_matches(caller_name, fit, fitted.relation, fold_key) -%}
    {%- if trained is not none -%}
        {%- set looks_trained = 'coalesce((' ~ trained ~ '\n), true)' -%}
    {%- else -%}
        {%- set looks_trained = bertsort_sql._looks_trained(relation, fitted.relation, fit) if fit and fold_key else 'true' -%}
    {%- endif -%}
    {{- bertsort_sql._warn_about_unseen_ids(relation, columns, fitted.relation, fit, looks_trained if fold_key else 'true') -}}
    {%- if fold_key is none and trained is none -%}
        {%- do bertsort_sql._warn_about_trained_rows(relation, fitted.relation, fit) -%}
    {%- endif -%}
    {%- set folds = fold_key and bertsort_sql._fold_choice(caller_name, relation, fitted, fit, fold_key, bertsort_sql._trained_rows(
        caller_name, relation, columns, fitted.relation, fit, looks_trained, trained is not none
    )) -%}
    {#- Another suffix tags every feature, so that two tables can encode one relation. -#}
    {%- set names = {
        'caller_name': caller_name, 'relation': relation, 'taken': [],
        'suffix': suffix, 'tag': '' if suffix == '_weight' else suffix,
        'classes': bertsort_sql._chosen_classes(caller_name, fitted.relation, fit, classes),
        'holders': fit.get('class_name_holders') if fit and not classes else none,
    } -%}

    {%- set figures, classes = [], names.classes or [none] -%}
    {%- for class in classes -%}
        {%- do figures.append((fitted.value, fitted.fold_values, class)) -%}
    {%- endfor -%}
    {%- set has_blocks = with_all and (not fit or fit.get('has_blocks')) -%}
    {%- if has_blocks -%}
        {%- do figures.extend([('id_count', 'fold_counts', classes[0]), ('id_spread', 'fold_spreads', classes[0])]) -%}
    {%- elif with_all -%}
        {%- do bertsort_sql._warn(fitted.relation.identifier ~ " is from an earlier release, and has no counts or spreads. Refit it with bertsort_refit.") -%}
    {%- endif -%}

    {%- set outputs, weights, texts = [], [], [] -%}
    {%- set twins = bertsort_sql._fitted_twins(relation, columns, fitted.relation) -%}
    {%- for column in columns -%}
        {%- set sources, values = ['bertsort_' ~ loop.index0] + (['bertsort_prior'] if fitted.has_prior else []), [] -%}
        {%- for figure in figures -%}
            {%- do values.append(bertsort_sql._chosen_value(folds, sources, loop.index0, 'null' if fitted.has_prior else '0')) -%}
        {%- endfor -%}
        {%- do weights.append(values[:classes | length]) -%}
        {%- do texts.append(bertsort_sql._as_stored(twins, loop.index0, bertsort_sql._sure_id_text(bertsort_sql._cell(relation, column, 'bertsort_rows')))) -%}
        {%- do outputs.extend(bertsort_sql._named_outputs(names, column, suffix, weights[-1])) -%}
        {%- for block in (['_count', '_spread'] if has_blocks else []) -%}
            {%- do outputs.extend(bertsort_sql._named_outputs(names, column ~ block, names.tag, [values[loop.index0 - 2]], by_class=false)) -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set joint = bertsort_sql._joint_features(fitted.relation, fit, folds, names, columns, weights, texts) if with_all else {'outputs': [], 'joins': []} %}
select
    bertsort_rows.*
    {%- for name, value in outputs + joint.outputs %},
    {{ value }} as {{ name }}
    {%- endfor %}
from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
{{ folds.joins if folds }}
{%- for column in columns %}
left join (
    select id as bertsort_id, {{ bertsort_sql._pivoted(figures, folds) }}
    from {{ bertsort_sql._fitted_rows(fitted.relation, column) }}
    group by {{ bertsort_sql._by_text('id') }}
) as bertsort_{{ loop.index0 }}
    on {{ bertsort_sql._same_id('bertsort_' ~ loop.index0 ~ '.bertsort_id', texts[loop.index0]) }}
{%- endfor %}
{{ joint.joins | join('\n') }}
{%- if fitted.has_prior %}
cross join (
    select {{ bertsort_sql._pivoted(figures, folds) }}
    from {{ fitted.relation }}
    where kind = 'prior'
) as bertsort_prior
{%- endif %}
{% endmacro %}


{#- (name, SQL) for each of `values`, which has one for each class. -#}
{% macro _named_outputs(names, stem, suffix, values, by_class=true) %}
    {% set own = bertsort_sql._output_names(
        names.caller_name, names.relation, [stem], suffix, names.classes if by_class else [], names.holders
    )[0] %}
    {% set outputs = [] %}
    {% for name in own %}
        {% if name | lower in names.taken %}
            {% do bertsort_sql._fail(names.caller_name, "two features would be named " ~ name ~ ". Rename an ID column, or pass another suffix.") %}
        {% endif %}
        {% do names.taken.append(name | lower) %}
        {% do outputs.append((name, values[loop.index0])) %}
    {% endfor %}
    {{ return(outputs) }}
{% endmacro %}


{% macro _check_fit_matches(caller_name, fit, fitted, fold_key) %}
    {% if not fit %}{{ return(none) }}{% endif %}
    {% if fold_key is not none and not fit.fold_key %}
        {% do bertsort_sql._fail(caller_name, fitted.identifier ~ " was fitted without folds. "
            ~ "Give its model a fold_key, or pass fold_key=none here.") %}
    {% elif fold_key is not none and fold_key | lower != fit.fold_key | lower %}
        {% do bertsort_sql._fail(caller_name, "fold_key is '" ~ fold_key ~ "', but "
            ~ fitted.identifier ~ " was trained with '" ~ fit.fold_key ~ "', and other folds would leak "
            ~ "the target. Pass fold_key='" ~ fit.fold_key ~ "', or none for new rows.") %}
    {% endif %}
{% endmacro %}
