{% test orderings_reviewed(model, reviewed=none, min_confidence=none) %}
    {% if min_confidence is not none and not (min_confidence is number and min_confidence >= 0 and min_confidence <= 1) %}
        {% do bertsort_sql._fail('orderings_reviewed', "min_confidence is '" ~ min_confidence ~ "'. Give a number from 0 to 1.") %}
    {% endif %}
    {% set query = bertsort_sql._whole_query(adapter.dispatch('test_orderings_reviewed', 'bertsort_sql')(
        model, bertsort_sql._as_list(reviewed), min_confidence
    )) %}
    {#- dbt says only how many rows a test found. -#}
    {% if bertsort_sql._can_run_test(query) %}
        {% set unsure = run_query(query).rows | map('first') | sort %}
        {% if unsure %}
            {% do exceptions.warn("bertsort_sql: check the order of '" ~ unsure | join("', '") ~ "' in " ~ model
                ~ '. Review each with `bertsort-sql report`, give it an override, or list it under `reviewed`.') %}
        {% endif %}
    {% endif %}
    {{ return(query) }}
{% endtest %}


{% macro default__test_orderings_reviewed(model, reviewed, min_confidence) %}
{#- The columns of one scale have the same ranks, so they go by the scale's name. -#}
{%- set scales = bertsort_sql._shared_scales(model) %}
{%- set passing = [] + reviewed %}
{%- for column, name in scales.items() if column | lower in reviewed | map('lower') %}{% do passing.append(name) %}{% endfor %}
select bertsort_scale as column_name, min(bertsort_confidence) as confidence, max(bertsort_count) as unsure_values
from (
    select
        {% if scales -%}
        case column_name
            {%- for column, name in scales | dictsort %}
            when {{ bertsort_sql._literal(column) }} then {{ bertsort_sql._literal(name) }}
            {%- endfor %}
            else column_name
        end
        {%- else %}column_name{% endif %} as bertsort_scale,
        min(confidence) as bertsort_confidence,
        count(*) as bertsort_count
    from {{ bertsort_sql._lookup_table(model) if bertsort_sql._is_seed(model) else model }}
    where rank is not null
        {%- if min_confidence is none %}
        and not coalesce(is_confident, false)
        {%- else %}
        and coalesce(confidence, 0) < {{ min_confidence }}
        {%- endif %}
    group by column_name
) as bertsort_unsure
where 1 = 1
    {%- for name in passing | unique %}
    and lower(bertsort_scale) <> lower({{ bertsort_sql._literal(name) }})
    {%- endfor %}
group by bertsort_scale
{% endmacro %}
