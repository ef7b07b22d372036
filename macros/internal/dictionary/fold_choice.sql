{#-
    How each row finds its own fold's values. `trained_rows` is `_trained_rows`'s.

    condition  whether a row gets out-of-fold values
    joins      what that needs. They also give the row's fold, as bertsort_fold
-#}
{% macro _fold_choice(caller_name, relation, fitted, fit, fold_key, trained_rows) %}
    {% set key_text = bertsort_sql._id_text(bertsort_sql._cell(relation, fold_key, 'bertsort_rows')) %}
    {% set folds_by = fit.get('folds_by', 'hash') if fit else 'hash' %}
    {% set joins, condition = [trained_rows['join']], trained_rows.condition %}

    {% if folds_by == 'hash' %}
        {% do joins.append(bertsort_sql._join_folds(fitted, key_text)) %}
    {% else %}
        {% set unread = "bertsort_sql." ~ caller_name ~ ": '" ~ fold_key ~ "' holds text that is neither a number nor an "
            ~ "ISO 8601 time in UTC or with no zone, so its fold is unknown. Cast it as it was cast for the fit." %}
        {% do joins.append(bertsort_sql._join_spans(relation, fitted.relation, fit, key_text, unread)) %}
    {% endif %}
    {% if folds_by == 'past' %}
        {#- The full values would show an earlier row its future, whether it was trained on or not. -#}
        {% set condition = '(' ~ condition ~ ' or coalesce(bertsort_is_past, 1) = 1)' %}
    {% endif %}
    {% if not fitted.has_prior %}
        {#- A view outlives the fit that it was written for, and under other folds it would leak. -#}
        {% set stale = "bertsort_sql." ~ caller_name ~ ": the weights have been refitted with other folds since this query was written. Run its model again." %}
        {% set is_other = 'not (' ~ bertsort_sql._is_text('max(subject)', folds_by ~ ' ' ~ fold_key | lower) ~ ')' %}
        {% set checked %}
cross join (
    select {{ bertsort_sql._unless([(is_other, stale)], '1') }} as bertsort_is_current
    from {{ fitted.relation }}
    where kind = 'model'
) as bertsort_fit
        {%- endset %}
        {% do joins.append(checked) %}
        {% set condition = '(bertsort_is_current = 1 and ' ~ condition ~ ')' %}
    {% endif %}
    {{ return({'condition': condition, 'joins': joins | join('\n')}) }}
{% endmacro %}


{% macro _most_folds() %}{{ return(512) }}{% endmacro %}


{#- A join is the one way that every engine has to name a value without adding it to `bertsort_rows.*`.
    The query reads the number of folds itself, so that a view outlives a refit. -#}
{% macro _join_folds(fitted, key_text) -%}
cross join (
    select nullif(max({{ bertsort_sql._list_length(fitted.fold_values) }}), 0) as bertsort_n_folds from {{ fitted.relation }}
) as bertsort_folding
left join ({{ bertsort_sql._numbers(bertsort_sql._most_folds(), 'bertsort_fold') }}) as bertsort_folds
    on bertsort_fold = {{ bertsort_sql._hash_bucket(key_text, 'bertsort_n_folds') }}
{%- endmacro %}


{#- The spans are read by the query itself, since each online run may move them. NULL is the
    oldest time, and the first span is always fold 0.

    A row that has joined a group since the fit takes the span of the group's first row, since later spans may have seen the group. -#}
{% macro _join_spans(relation, weights, fit, key_text, unread) -%}
{%- set group = fit.settings.get('fold_key') if fit.folds_by == 'past' else none %}
{%- set is_grouped = group and group | lower != fit.fold_key | lower and group | lower in (bertsort_sql._built_columns(relation) or []) %}
{%- set texts = {'bertsort_time_text': key_text} %}
{%- do texts.update({'bertsort_group_text': bertsort_sql._id_text(bertsort_sql._cell(relation, group, 'bertsort_rows'))} if is_grouped else {}) %}
{%- set keys, as_of = [], fit.timeline.get('as_of') %}
{%- for name in texts %}{% do keys.append(bertsort_sql._by_text(name)) %}{% endfor -%}
left join (
    select
        {{ texts | join(', ') }},
        {%- set fold = 'max(case when bertsort_time_text is null then 0 when fold_time >= span_start and fold_time < span_end then step end)' %}
        {{ bertsort_sql._unless([(fold ~ ' is null', unread)], fold) }} as bertsort_fold,
        max(case when the_time > latest then 0 else 1 end) as bertsort_is_past
    from (
        select *,
            {%- if is_grouped %}
            case when the_time > latest{{ ' and the_time > ' ~ bertsort_sql._double(as_of) if as_of is not none }}
                then min(the_time) over (partition by {{ bertsort_sql._text_key('bertsort_group_text') }}) else the_time end
            {%- else %} the_time{% endif %} as fold_time
        from (
            select *, {{ bertsort_sql._time_number('bertsort_time_text') }} as the_time
            from (
                select distinct {% for name, text in texts.items() %}{{ text }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
                from (select * from {{ relation }}) as bertsort_rows
            ) as time_texts
        ) as row_times
        cross join (select max(last_seen) as latest from {{ weights }} where kind = 'model') as learned
    ) as placed
    cross join (select value as span_start, span_end, step from {{ weights }} where kind = 'span') as spans
    group by {{ keys | join(', ') }}
) as bertsort_spans
    on {% for name, text in texts.items() %}{{ bertsort_sql._same_id('bertsort_spans.' ~ name, text) }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}


{#- What a row takes of one figure: the first of `sources`, aliases of `_pivoted` rows, to have it. -#}
{% macro _chosen_value(folds, sources, figure, otherwise='0') -%}
    {%- set own, full = [], [] -%}
    {%- for source in sources -%}
        {%- do own.append(bertsort_sql._list_item(source ~ '.bertsort_folds_' ~ figure, 'bertsort_fold')) -%}
        {%- do full.append(source ~ '.bertsort_value_' ~ figure) -%}
    {%- endfor -%}
    {%- set first_own = own[0] if own | length == 1 else 'coalesce(' ~ own | join(', ') ~ ')' -%}
    coalesce({{ 'case when ' ~ folds.condition ~ ' then ' ~ first_own ~ ' end, ' if folds }}{{ full | join(', ') }}, {{ otherwise }})
{%- endmacro %}


{#- Select items that gather one ID's rows. `figures` has each one's two columns, and its class. -#}
{% macro _pivoted(figures, folds) %}
    {%- for value, fold_values, class in figures -%}
        {%- set chosen = bertsort_sql._is_text('class', class) %}
        max(case when {{ chosen }} then {{ value }} end) as bertsort_value_{{ loop.index0 }}
        {%- if folds %},
        {{ bertsort_sql._one_list(fold_values, chosen) }} as bertsort_folds_{{ loop.index0 }}
        {%- endif %}{{ ',' if not loop.last }}
    {%- endfor -%}
{% endmacro %}
