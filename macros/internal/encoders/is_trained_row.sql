{#- Which rows get out-of-fold values: all but those that are proved to have taken no part in the
    fit. Gives the `condition`, and a `join` that it needs. -#}
{% macro _trained_rows(caller_name, relation, fitted, fit, trained) %}
    {% if trained is not none %}
        {{ return({'condition': 'coalesce((' ~ trained ~ '\n), true)', 'join': ''}) }}
    {% endif %}
    {% if not fit %}{{ return({'condition': 'true', 'join': ''}) }}{% endif %}

    {% set condition = bertsort_sql._looks_trained(relation, fitted, fit) %}
    {% set audit = bertsort_sql._audit_of_rows(relation, fitted, fit, condition) %}
    {% if bertsort_sql._is_building() and not flags.EMPTY and bertsort_sql._describe(relation) %}
        {% do bertsort_sql._report_audit(caller_name, audit, fitted, fit) %}
    {% endif %}
    {% if condition == 'true' %}{{ return({'condition': 'true', 'join': ''}) }}{% endif %}
    {{ return({
        'condition': '(' ~ condition ~ ' or not bertsort_is_proved)',
        'join': 'cross join (' ~ audit ~ ') as bertsort_audit',
    }) }}
{% endmacro %}


{#- What a row's present values say. They may have changed since the fit, so this alone is no proof. -#}
{% macro _looks_trained(relation, fitted, fit) %}
    {% set present = bertsort_sql._built_columns(relation) or [] %}
    {% set tests = [] %}
    {% if fit.target | lower in present %}
        {% do tests.append('bertsort_rows.' ~ bertsort_sql._column(relation, fit.target) ~ ' is not null') %}
    {% endif %}
    {% if fit.filter %}
        {% if not bertsort_sql._can_reapply(fit.filter, fit.source_columns, present) %}
            {% do bertsort_sql._warn("the fit's filter (" ~ fit.filter ~ ") may not pick the same rows here, "
                ~ "so new rows are encoded out of fold too. Pass trained= to tell them apart.") %}
        {% else %}
            {% do tests.append('coalesce((' ~ fit.filter ~ '\n), false)') %}
        {% endif %}
    {% endif %}
    {% if fit.watermark_column and fit.watermark_column | lower in present %}
        {#- Read by the query itself, so that a view stays right after the next online run. -#}
        {% set type = bertsort_sql._type(fit.watermark_type) %}
        {% set watermark %}
            coalesce(
                cast(bertsort_rows.{{ bertsort_sql._column(relation, fit.watermark_column) }} as {{ type }})
                <= (select cast(max(watermark) as {{ type }}) from {{ fitted }}),
                true
            )
        {%- endset %}
        {% do tests.append(watermark | trim) %}
    {% endif %}
    {{ return(tests | join(' and ') or 'true') }}
{% endmacro %}
