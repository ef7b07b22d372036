{#-
    An ID whose type has changed since the fit has a twin: the stored text with the same key.
    bertsort_sql/lookup/same_value.py owns the rule, and dictionary/rows/twins.py applies it to an online fit.

    Gives the `joins` that find the twins of `bertsort_rows`, and the `names` that they get, by the place
    of their column in `columns`. A column whose rows are seen to need none has no join. `stored` has, for
    each column, its IDs as a FROM item `rows`, and enough of their `texts` to tell their form.
-#}
{% macro _twins(relation, columns, stored) %}
    {% set present, names, joins, trial_joins, trials, floats = bertsort_sql._built_columns(relation), {}, {}, [], [], [] %}
    {% for column in (columns if execute and not bertsort_sql._is_unit_test() else []) %}
        {% set place, own = loop.index0, stored[loop.index0] %}
        {% set swaps = bertsort_sql._id_swaps(own.texts) %}
        {#- NaN is missing, as it is in Python, unless the fit has kept it apart. -#}
        {% do floats.extend([place] if bertsort_sql._kind_of(relation, column) == 'float' and 'nan' not in own.texts and '-nan' not in own.texts else []) %}
        {#- A number or a date is its own key. -#}
        {% set is_plain = bertsort_sql._kind_of(relation, column) in bertsort_sql._number_kinds() + ['date']
            and bertsort_sql._keys_of(own.texts, swaps) == bertsort_sql._keys_of(own.texts, []) %}
        {% if swaps and not is_plain and (present is none or column | lower in present) %}
            {% set cell, name = bertsort_sql._cell(relation, column, 'bertsort_rows'), 'bertsort_twin_' ~ place %}
            {% do names.update({place: name}) %}
            {% do joins.update({place: bertsort_sql._join_twins(own.rows, swaps, name, bertsort_sql._sure_id_text(cell))}) %}
            {% do trial_joins.append(bertsort_sql._join_twins(own.rows, swaps, name, bertsort_sql._id_text(cell))) %}
            {% do trials.append('count(case when ' ~ bertsort_sql._text_key(name) ~ ' <> '
                ~ bertsort_sql._text_key(bertsort_sql._id_text(cell)) ~ ' then 1 end) as retyped_' ~ place) %}
        {% endif %}
    {% endfor %}
    {% if names and present is not none %}
        {% set retyped = run_query(bertsort_sql._whole_query(
            'select ' ~ trials | join(', ') ~ ' from (select * from ' ~ relation ~ ') as bertsort_rows' ~ trial_joins | join
        )).rows[0] %}
        {% for place in names | list %}
            {% if not retyped[loop.index0] | int %}{% do names.pop(place) %}{% do joins.pop(place) %}{% endif %}
        {% endfor %}
    {% endif %}
    {% set by_place = [] %}
    {% for _ in columns %}{% do by_place.append(names.get(loop.index0) or '') %}{% endfor %}
    {{ return({'names': by_place, 'joins': joins.values() | join, 'floats': floats}) }}
{% endmacro %}


{#- The same for a fitted table, which knows the columns as `id_columns`. Its shortest and longest IDs tell their form. -#}
{% macro _fitted_twins(relation, columns, fitted, id_columns=none) %}
    {% if not execute %}{{ return({'joins': ''}) }}{% endif %}
    {% set key = 'bertsort_sql twins ' ~ tojson([relation | string, columns, fitted | string, id_columns]) %}
    {% set kept = bertsort_sql._recalled(key) %}
    {% if kept %}{{ return(kept[0]) }}{% endif %}
    {% set stored = [] %}
    {% for column in id_columns or columns %}
        {% do stored.append({'rows': bertsort_sql._fitted_rows(fitted, column), 'texts': []}) %}
    {% endfor %}
    {% if columns and 'id_column' in (bertsort_sql._built_columns(fitted) or []) %}
        {% set extremes %}
            select place, {{ bertsort_sql._in_quotes('id') }} as quoted from (
                select place, id, row_number() over (partition by place order by length(id), id) as nth, count(*) over (partition by place) as n_ids
                from ({{ bertsort_sql._rows_by_place(fitted, id_columns or columns) }}) as fitted_ids
                where id is not null
                group by place, {{ bertsort_sql._by_text('id') }}
            ) as ranked
            where nth <= 100 or nth > n_ids - 100 or id in ('nan', '-nan')
        {% endset %}
        {% for place, quoted in run_query(bertsort_sql._whole_query(extremes)).rows %}
            {% do stored[place | int - 1].texts.append(quoted[1:-1]) %}
        {% endfor %}
    {% endif %}
    {{ return(bertsort_sql._remembered(key, bertsort_sql._twins(relation, columns, stored))) }}
{% endmacro %}


{#- `text`, of the column at this place from 0, as the fit has stored it. -#}
{% macro _as_stored(twins, place, text) %}
    {% set text = 'nullif(replace(' ~ text ~ ", '-nan', 'nan'), 'nan')" if execute and twins and place in twins.floats else text %}
    {{ return('coalesce(' ~ twins.names[place] ~ ', ' ~ text ~ ')' if execute and twins and twins.names[place] else text) }}
{% endmacro %}


{#- Two IDs that a fit has told apart stay apart. -#}
{% macro _join_twins(rows, swaps, name, text) %}
left join (
    select {{ name }}_key, max(id) as {{ name }}
    from (select id, {{ bertsort_sql._text_key(bertsort_sql._key_sql('id', swaps)) }} as {{ name }}_key from {{ rows }}) as keyed
    group by {{ name }}_key having count(distinct {{ bertsort_sql._text_key('id') }}) = 1
) as {{ name }}s on {{ name }}_key = {{ bertsort_sql._text_key(bertsort_sql._key_sql(text, swaps)) }}
{%- endmacro %}


{% macro _id_swaps(texts) %}
    {% set swaps = [] %}
    {% for wanted_by, barred_by, own in bertsort_sql._retypings() if bertsort_sql._suits(wanted_by, barred_by, texts) %}
        {% if bertsort_sql._keys_of(texts, swaps + own) | unique(case_sensitive=true) | list | length == texts | length %}
            {% do swaps.extend(own) %}
        {% endif %}
    {% endfor %}
    {{ return(swaps) }}
{% endmacro %}


{% macro _keys_of(texts, swaps) %}
    {% set found = namespace(texts=[]) %}
    {% for text in texts %}{% do found.texts.append('|' ~ text ~ '|') %}{% endfor %}
    {% for old, new in swaps %}{% set found.texts = found.texts | map('replace', old, new) | list %}{% endfor %}
    {{ return(found.texts) }}
{% endmacro %}
