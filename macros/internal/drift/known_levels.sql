{#-
    The CTEs `usual`, of the profile's levels, and `seen`, of the cells of `counted` under those levels.
    bertsort_sql/api/drift/findings.py looks them up alike.
-#}
{% macro _known_levels(profile, fit, lookup) %}
{%- set rule, clusterings = bertsort_sql._drift_rule(), bertsort_sql._profile_format().clusterings %}
{%- set text_key, has_role = bertsort_sql._text_key, bertsort_sql._has_role %}
{#- BigQuery partitions by no float. #}
{%- set of_code = 'over (partition by place, ' ~ bertsort_sql._cast('code', 'VARCHAR') ~ ')' %}
{%- set is_number = 'length(cell_text) > 0 and length(' ~ bertsort_sql._form_of('cell_text') ~ ') = 0' %}
stored as (
    select place, kind, id, n_rows, low, high, {{ clusterings | join(', ') }}
    from ({{ bertsort_sql._rows_by_place(profile, fit.columns) }}) as profiled
),

{#- An edge is halfway between two bins, so that a number which another type has rounded keeps its own. #}
bins as (
    select
        place as bin_place, id as bin, low, high, {{ clusterings | join(', ') }},
        (lag(high) over (partition by place order by low) + low) / 2 as lower_edge,
        (lead(low) over (partition by place order by low) + high) / 2 as upper_edge
    from stored where kind = 'level' and {{ has_role(fit, ['number']) }}
),

binned as (
    select place, cell_text, amount, n_all, n_new, bin
    from counted left join bins on bin_place = place
    where bin is null or (amount is null and lower_edge is null)
        or ((lower_edge is null or amount > lower_edge) and (upper_edge is null or amount <= upper_edge))
),

ranges as (
    select *, {{ rule.far_ranges }} * greatest(greatest_amount - least_amount, case when {{ has_role(fit, ['time'], 'range_place') }} then 1 else rounding end) as reach
    from (
        select place as range_place, min(low) as least_amount, max(high) as greatest_amount, {{ rule.rounding }} * greatest(-min(low), max(high)) as rounding
        from stored where low is not null group by place
    ) as ends
),

forms as (
    select form_place, form from (
        select
            form_place, form, count(*) over (partition by form_place) as n_forms, sum(count(*)) over (partition by form_place) as n_ids
        from (
            select place as form_place, {{ bertsort_sql._form_of('id') }} as form from stored where kind = 'level' and {{ has_role(fit, ['id']) }}
        ) as formed
        group by form_place, {{ bertsort_sql._by_text('form') }}
    ) as counted_forms
    where n_forms * {{ rule.ids_a_form }} <= n_ids
),

texts as (
    select place, cell_text, max(is_stored) as was_stored from (
        select place, id as cell_text, 1 as is_stored from stored where kind = 'level'
        union all
        select place, cell_text, 0 from counted where cell_text is not null
    ) as both_sides
    where {{ has_role(fit, ['scale', 'flags', 'id', 'boolean']) }}
    group by place, {{ bertsort_sql._by_text('cell_text') }}
),

{#- Values with one rank are one level, at the fit and now. So are all the non-answers. #}
labels as (
    select place as label_place, cell_text as label_of, case
        when code is not null then coalesce(min(case when was_stored = 1 then cell_text end) {{ of_code }}, min(cell_text) {{ of_code }})
        when was_stored = 1 or ({{ has_role(fit, ['boolean']) }} and cell_text in ('true', 'false')) then cell_text
    end as label_text,
    case when {{ is_number }} then max(was_stored) over (
        partition by place, {{ text_key("case when " ~ is_number ~ " then ltrim(replace(cell_text, '0', ' ') || '|') end") }}
    ) end as has_other_zeros
    from ({{ bertsort_sql._texts_with_codes(fit, lookup) }}) as coded
),

usual as (
    select
        place, kind, id, sum(n_rows) as fit_n, min(low) as fit_low, max(high) as fit_high
        {%- for name in clusterings %}, max({{ name }}) as most_{{ name }}{% endfor %}
    from (
        select place, kind, coalesce(label_text, id) as id, n_rows, low, high, {{ clusterings | join(', ') }}
        from stored left join labels on label_place = place and {{ text_key('label_of') }} = {{ text_key('stored.id') }}
        {#- No fitted number is outside the range. A counter's soon will be, which shows in its first and last bin. #}
        union all
        select bin_place, 'outside', null, 0, low, high, {{ clusterings | join(', ') }} from bins where lower_edge is null or upper_edge is null
    ) as labelled
    group by place, kind, {{ bertsort_sql._by_text('id') }}
),

seen as (
    select place, seen_kind as kind, case when seen_kind = 'level' then seen_id end as id, cell_text, n_all, n_new
    from (
        select place, cell_text, n_all, n_new, coalesce(label_text, id) as seen_id, case
            when least_amount - amount > reach or amount - greatest_amount > reach then 'far'
            when {{ has_role(fit, ['number']) }} and (least_amount - amount > rounding or amount - greatest_amount > rounding) then 'outside'
            when label_of is null or label_text is not null then kind
            when length(cell_text) = 0 then 'blank'
            when has_other_zeros = 1 then 'zeros'
            when form is null and has_forms = 1 then 'odd'
            else 'new'
        end as seen_kind
        from ({{ bertsort_sql._with_levels('binned', fit, 'n_all, n_new') }}) as levelled
        left join ranges on range_place = place
        left join labels on label_place = place and {{ text_key('label_of') }} = {{ text_key('cell_text') }}
        left join forms on form_place = place and {{ text_key('form') }} = {{ text_key(bertsort_sql._form_of('cell_text')) }}
        left join (select distinct form_place as formed_place, 1 as has_forms from forms) as formed on formed_place = place
    ) as looked_up
)
{% endmacro %}


{#- A query of `texts`, each with the `code` that the lookup table gives it. All the scales share a join
    for each way, since some engines would read the tested model again for each mention of `texts`. -#}
{% macro _texts_with_codes(fit, lookup) -%}
    {%- set cell, options = {'sql': 'cell_text', 'kind': 'text'}, {'scale': false, 'special_codes': {'non_answer_code': '-1e30'}} %}
    {%- set ways, found = {'bertsort_value': [], 'bertsort_number': [], 'bertsort_key': []}, [] %}
    {%- for column in fit.columns if lookup is not none and fit.roles[column] == 'scale' %}
        {%- for way in bertsort_sql._ways_to_a_code(lookup, column, cell, options) %}
            {%- do ways[way.key].append(dict(way, place=fit.columns.index(column) + 1)) %}
        {%- endfor %}
    {%- endfor %}
    {%- set joins %}
    {%- for key, own in ways.items() if own %}
    {%- set alias = 'way_' ~ loop.index %}
    {%- do found.append((alias ~ '.bertsort_value', alias ~ '.bertsort_code')) %}
    left join (
        {%- for way in own %}{{ ' union all' if not loop.first }}
        select {{ way.place }} as way_place, {{ key }} as way_key, bertsort_value, bertsort_code from {{ way.rows }} as bertsort_way
        {%- endfor %}
    ) as {{ alias }} on {{ alias }}.way_place = place
        and {{ alias }}.way_key = case place {%- for way in own %} when {{ way.place }} then {{ way.wanted }}{% endfor %} end
    {%- endfor %}
    {%- endset %}
    select place, cell_text, was_stored, {{ bertsort_sql._final_code(cell, found, options) }} as code from texts {{- joins }}
{%- endmacro %}


{% macro _form_of(text) %}
    {% set form = namespace(sql=text) %}
    {% for digit in bertsort_sql._drift_rule().in_a_number %}{% set form.sql = 'replace(' ~ form.sql ~ ", '" ~ digit ~ "', '')" %}{% endfor %}
    {{ return(form.sql) }}
{% endmacro %}
