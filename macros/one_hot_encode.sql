{% macro one_hot_encode(relation, columns, counts=none, max_levels=20, min_rows=1, levels=none, suffix='') %}
    {% do bertsort_sql._check_number('one_hot_encode', 'max_levels', max_levels, least=1, whole=true) %}
    {% do bertsort_sql._check_number('one_hot_encode', 'min_rows', min_rows, least=1, whole=true) %}
    {% set columns = bertsort_sql._checked_columns('one_hot_encode', relation, columns) %}
    {% if levels is not none and (levels is not mapping or levels | reject('in', columns) | list) %}
        {% do bertsort_sql._fail('one_hot_encode',
            "levels must map some of " ~ columns ~ " to their levels, as in {'size': ['S', 'M']}.") %}
    {% endif %}

    {% set to_read = columns | reject('in', levels or {}) | list %}
    {% set fit = to_read and bertsort_sql._fit_details('one_hot_encode', 'counts', counts, ['frequency'], to_read) %}
    {% if to_read and execute and bertsort_sql._is_unit_test() %}
        {% do bertsort_sql._fail('one_hot_encode', "a unit test's counts cannot be read in time "
            ~ "to name the columns. Pass levels={'" ~ to_read[0] ~ "': [...]} in the model.") %}
    {% endif %}

    {% set records = [bertsort_sql._warn_about_unseen_ids(relation, to_read, counts, fit)] %}

    {% set kept, holders = {}, {} %}
    {% for column in columns %}
        {% if column not in to_read %}
            {% do kept.update({column: bertsort_sql._level_texts(levels[column]) | unique(case_sensitive=true) | list}) %}
            {% do bertsort_sql._check_levels('one_hot_encode', relation, column, kept[column]) %}
        {% elif fit %}
            {% set today = bertsort_sql._counted_levels(counts, column) %}
            {% set settled = fit.get('flag_levels', {}).get(column | lower) or today %}
            {% do kept.update({column: bertsort_sql._commonest_levels(settled, max_levels, min_rows)}) %}
            {% do holders.update({column: bertsort_sql._name_holders(fit.get('name_holders', {}).get(column | lower, []), settled)}) %}
            {% do bertsort_sql._warn_about_unflagged(counts, column, today, kept[column], bertsort_sql._commonest_levels(today, max_levels, min_rows)) %}
        {% else %}
            {% do kept.update({column: []}) %}
        {% endif %}
    {% endfor %}

    {% for column in (columns if bertsort_sql._records_codes() else []) %}
        {% set name = "flags for '" ~ column | lower ~ suffix ~ "'" %}
        {% set recorded = bertsort_sql._codes_named(name) %}
        {% set earlier = recorded[0] if recorded else none %}
        {#- The rows that stay have flags for these levels, and count any other as `other`. -#}
        {% if earlier and earlier['the levels'] and column in to_read and earlier['the levels'] != kept[column] %}
            {% do bertsort_sql._warn("the commonest levels of '" ~ column ~ "' have changed, but an incremental model keeps "
                ~ 'the flags that its rows have. To take up the new ones, run it with --full-refresh.') %}
            {% do kept.update({column: earlier['the levels']}) %}
        {% endif %}
        {% do records.append(bertsort_sql._keep_codes(name, {'the levels': kept[column] or none}, recorded)) %}
    {% endfor %}
    {{ return(records | join ~ bertsort_sql._whole_query(adapter.dispatch('one_hot_encode', 'bertsort_sql')(relation, kept, suffix, holders))) }}
{% endmacro %}


{% macro _commonest_levels(levels, max_levels, min_rows) %}
    {% set common = [] %}
    {% for level in levels[:max_levels] if level[1] >= min_rows %}{% do common.append(level) %}{% endfor %}
    {% if max_levels > common | length and common | length == bertsort_sql._most_flags() %}
        {% do bertsort_sql._fail('one_hot_encode', 'the counts keep track of ' ~ common | length
            ~ ' flags for a column. Lower max_levels, or list the levels in `levels`.') %}
    {% endif %}
    {{ return(bertsort_sql._in_text_order(common)) }}
{% endmacro %}


{#- Says so once a refit would give a flag to a twentieth more of the rows. -#}
{% macro _warn_about_unflagged(counts, column, today, kept, commonest) %}
    {% if commonest == kept %}{{ return(none) }}{% endif %}
    {% set gain, unflagged, texts = namespace(rows=0), [], kept | select('string') | list %}
    {% set swaps = bertsort_sql._id_swaps(texts) %}
    {% set flagged = bertsort_sql._keys_of(texts, swaps) %}
    {% for level, n_rows in today %}
        {% set has_flag = level in kept or (swaps and level is string and bertsort_sql._keys_of([level], swaps)[0] in flagged) %}
        {% set gain.rows = gain.rows + (n_rows if level in commonest else 0) - (n_rows if has_flag else 0) %}
        {% do unflagged.extend([] if has_flag else [level]) %}
    {% endfor %}
    {% if gain.rows * 20 > run_query('select sum(n_rows) from ' ~ bertsort_sql._fitted_rows(counts.render(), column))[0][0] | int %}
        {% do bertsort_sql._warn("'" ~ column ~ "' has common levels with no flag, such as " ~ tojson((commonest | select('in', unflagged) | list)[:3])
            ~ ", since the columns stay as they were first fitted. To take them up, name " ~ counts.identifier ~ " in bertsort_refit.") %}
    {% endif %}
{% endmacro %}


{% macro _level_rows(kept, number, text) -%}
    select
        level_number as {{ number }},
        case level_number {%- for level in kept %} when {{ loop.index0 }} then {{ bertsort_sql._typed_literal(level) }}{% endfor %} end as {{ text }}
    from ({{ bertsort_sql._numbers(kept | length, 'level_number') }}) as numbers
{%- endmacro %}


{% macro default__one_hot_encode(relation, levels, suffix, holders) %}
{%- set names = bertsort_sql._output_names('one_hot_encode', relation, levels | list, suffix ~ '_is', levels, holders) %}
{%- set others = bertsort_sql._output_names('one_hot_encode', relation, levels | list, suffix ~ '_other') %}
{%- set stored = [] %}
{%- for kept in levels.values() %}
    {%- do stored.append({'rows': '(' ~ bertsort_sql._level_rows(kept, 'level_place', 'id') ~ ') as kept_levels', 'texts': kept | select('string') | list}) %}
{%- endfor %}
{%- set twins = bertsort_sql._twins(relation, levels | list, stored) %}
select
    bertsort_rows.*
    {%- for column, kept in levels.items() %}
    {%- set position = loop.index0 %}
    {%- for level in kept %},
    case when bertsort_level_{{ position }} = {{ loop.index0 }} then 1 else 0 end as {{ names[position][loop.index0] }}
    {%- endfor %},
    {{ 'case when bertsort_level_' ~ position ~ ' is null then 1 else 0 end' if kept else 1 }} as {{ others[position][0] }}
    {%- endfor %}
from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
{%- for column, kept in levels.items() %}
{%- if kept %}
{%- set position = loop.index0 %}
left join (
    {{ bertsort_sql._level_rows(kept, 'bertsort_level_' ~ position, 'bertsort_id') }}
) as bertsort_{{ position }}
    on {{ bertsort_sql._same_id('bertsort_' ~ position ~ '.bertsort_id', bertsort_sql._as_stored(twins, position, bertsort_sql._sure_id_text(bertsort_sql._cell(relation, column, 'bertsort_rows')))) }}
{%- endif %}
{%- endfor %}
{% endmacro %}
