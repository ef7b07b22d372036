{#- bertsort_sql/tables/drift.py owns the rule, and api/drift/findings.py applies it in Python. -#}
{% test no_drift(model, profile, lookup=none) %}
    {% set fit = bertsort_sql._fit_details('no_drift', 'profile', profile, bertsort_sql._profile_format().clusterings, []) %}
    {% if not fit %}{{ return('select kind from ' ~ profile ~ ' where 1 = 0') }}{% endif %}

    {% set present, unfit = bertsort_sql._built_columns(model), {} %}
    {% for column in (fit.columns + [fit.get('key')]) | select('string') if present is not none %}
        {% set kind = bertsort_sql._kind_of(model, column) %}
        {% if column | lower not in present %}
            {% do unfit.update({column: ['gone', none]}) %}
        {% elif fit.roles.get(column) == 'number' and column not in fit.texts and kind not in bertsort_sql._number_kinds() + ['boolean'] %}
            {% do unfit.update({column: ['type', kind]}) %}
        {% endif %}
    {% endfor %}
    {{ return(bertsort_sql._explained(
        adapter.dispatch('test_no_drift', 'bertsort_sql')(model, profile, fit, lookup, unfit),
        ['column_name', 'finding', 'value'], ['n_rows', 'batch_rows', 'fraction_at_fit', 'low', 'high', 'nth'],
        bertsort_sql._about_drift, {'model': model, 'profile': profile, 'lookup': lookup, 'fit': fit},
    )) }}
{% endtest %}


{#- `unfit` has, for each column that is gone or has another type, its finding and its value. -#}
{% macro default__test_no_drift(model, profile, fit, lookup, unfit) %}
{%- set rule, format, double = bertsort_sql._drift_rule(), bertsort_sql._profile_format(), bertsort_sql._double %}
{%- set has_role, gone, gone_places = bertsort_sql._has_role, [], [0] %}
{%- for column, (finding, _) in unfit.items() if finding == 'gone' %}
    {%- do gone.append(column) %}
    {%- do gone_places.extend([fit.columns.index(column) + 1] if column in fit.columns else []) %}
{%- endfor %}
{#- A person has said that it is no scale, so it gives no feature now. #}
{%- for column in fit.columns %}
    {%- if fit.roles[column] == 'scale' and lookup is not none and bertsort_sql._is_taken_out(lookup, column) %}{% do gone_places.append(loop.index) %}{% endif %}
{%- endfor %}
with {{ bertsort_sql._new_cells(model, profile, fit, gone) }},

{{ bertsort_sql._known_levels(profile, fit, lookup) }},

paired as (
    select
        place, kind, id, {{ double('sum(fit_n)') }} as then_n, sum(n_new) as now_n, sum(n_all) as any_n,
        min(fit_low) as level_low, max(fit_high) as level_high
        {%- for name in format.clusterings %}, coalesce(max(most_{{ name }}), 1) as {{ name }}{% endfor %}
    from (
        select place, kind, id, fit_n, 0 as n_new, 0 as n_all, fit_low, fit_high {%- for name in format.clusterings %}, most_{{ name }}{% endfor %}
        from usual
        union all
        select place, kind, id, 0, n_new, n_all, null, null {{- ', null' * format.clusterings | length }} from seen
    ) as both_sides
    where place not in ({{ gone_places | join(', ') }})
    group by place, kind, {{ bertsort_sql._by_text('id') }}
),

measured as (
    select *, now_fraction - then_fraction as gain, (now_fraction + then_fraction) / 2 * (1 - (now_fraction + then_fraction) / 2) as spread
    from (
        select
            place, kind, id, then_n, now_n, any_n, level_low, level_high, fitted_rows, one_in, is_empty, nullif(new_rows, 0) as n,
            min(level_low) over (partition by place) as first_low, max(level_low) over (partition by place) as last_low,
            then_n / fitted_rows as then_fraction, now_n / nullif(new_rows, 0) as now_fraction,
            case when then_n = 0 and kind not in ('level', 'odd', 'outside') and not (kind = 'new' and {{ has_role(fit, ['id']) }})
                then 1 else 0 end as is_unheard_of,
            greatest(
                {%- for name in format.clusterings[:-1] %}
                case when fitted_rows <= {{ rule.span_margin * format.span_counts[loop.index0] }} * new_rows then {{ name }} else 1 end,
                {%- endfor %}
                {{ format.clusterings[-1] }}
            ) as clustering
        from paired cross join batch
        where fitted_rows > 0 or is_empty = 1
    ) as fractions
),

drifted as (
    select
        *,
        row_number() over (partition by place order by abs(gain) desc, id) as nth_shift,
        max(case when kind = 'level' then 0 else 1 end) over (partition by place) as has_fault
    from measured
    where case
        when is_empty = 1 then true
        when is_unheard_of = 1 then any_n > 0
        when kind = 'new' and {{ has_role(fit, ['id']) }} then (n - now_n) / clustering
            < {{ bertsort_sql._least_known_fraction() }} * n * (1 - then_fraction) / clustering
            - {{ bertsort_sql._known_margin() }} * sqrt(n * (1 - then_fraction) / clustering)
        else (kind in ('level', 'missing') or gain > 0) and abs(gain) > {{ rule.least_shift }} * spread
            and gain * gain > {{ rule.standard_errors ** 2 }} * spread
                * (1 / n + (clustering - 1) / least(n, {{ rule.longest_stretch }} * fitted_rows) + clustering / fitted_rows)
    end
),

at_fault as (
    select place as fault_place, kind as fault_kind, cell_text, row_number() over (partition by place, kind order by n_new desc, cell_text) as nth_value
    from seen where kind not in ('level', 'missing')
)

select
    case place {%- for column in fit.columns %} when {{ loop.index }} then {{ bertsort_sql._typed_literal(column) }}{% endfor %} end as column_name,
    case
        when is_empty = 1 then 'empty'
        when kind <> 'level' or not {{ has_role(fit, ['number', 'time']) }} then kind
        when {{ has_role(fit, ['time']) }} then 'time'
        when level_low = last_low then 'greatest'
        when level_low = first_low then 'least'
        else 'number'
    end as finding,
    case when is_empty = 0 then coalesce(id, cell_text) end as value,
    {{ bertsort_sql._cast('case when is_unheard_of = 1 then any_n else now_n * one_in end', 'BIGINT') }} as n_rows,
    {{ bertsort_sql._cast('greatest(coalesce(n, 0) * one_in, is_unheard_of * any_n)', 'BIGINT') }} as batch_rows,
    then_fraction as fraction_at_fit, level_low as low, level_high as high,
    {{ bertsort_sql._cast("case when kind = 'level' then nth_shift else coalesce(nth_value, 1) end", 'BIGINT') }} as nth
from drifted
left join (select * from at_fault where nth_value <= {{ rule.named_values }}) as named on fault_place = place and fault_kind = kind
{#- Any fault moves the other levels' fractions too, so then those go unsaid. #}
where case when is_empty = 1 then nth_shift = 1 else kind <> 'level' or (has_fault = 0 and nth_shift <= {{ rule.named_shifts }}) end
{%- for column, (finding, value) in unfit.items() %}
union all
select {{ bertsort_sql._typed_literal(column) }}, '{{ finding }}', {{ bertsort_sql._typed_literal(value) }}, null, null, null, null, null, 0
{%- endfor %}
{% endmacro %}


{% macro _about_drift(rows, given) %}
    {% set rule, lines, unranked, written = bertsort_sql._drift_rule(), [], [], bertsort_sql._written %}
    {% for column, own in rows | groupby('column_name') %}
        {% set own, findings = own | sort(attribute='finding') | sort(attribute='nth'), [] %}
        {% for row in own %}
            {% set is_shift = row.finding in ['level', 'time', 'number', 'least', 'greatest'] %}
            {% set alike = [row] if is_shift else own | selectattr('finding', 'eq', row.finding) | list %}
            {% set subject = rule.words[row.finding].format(
                values=row.value if row.finding == 'type' else bertsort_sql._some_values(alike | map(attribute='value') | select('string') | list),
                role=given.fit.roles.get(column), low=written('{:g}', row.low or 0), high=written('{:g}', row.high or 0),
            ) %}
            {% if not row.batch_rows %}
                {% do findings.append(subject) %}
            {% elif row == alike[0] %}
                {% do findings.append(rule.finding.format(
                    subject=subject, n_rows=written('{:,}', row.n_rows | int), batch_rows=written('{:,}', row.batch_rows | int),
                    now=written('{:.3g}', 100 * row.n_rows / row.batch_rows) ~ '%', then=written('{:.3g}', 100 * row.fraction_at_fit) ~ '%',
                )) %}
            {% endif %}
            {% do unranked.extend([column] if row.finding == 'new' and given.fit.roles[column] == 'scale' and given.lookup is not none else []) %}
        {% endfor %}
        {% do lines.append(column ~ ': ' ~ findings | join('; ') ~ '.') %}
    {% endfor %}
    {% do lines.extend([bertsort_sql._how_to_rank(given.lookup, given.model, unranked | unique | list)] if unranked else []) %}
    {% do lines.append('If that is a fault, mend the rows at their source. If not, ' ~ bertsort_sql._how_to_refit_all(given.profile)) %}
    {{ return((['these columns have drifted.'] + lines) | join('\n  ')) }}
{% endmacro %}
