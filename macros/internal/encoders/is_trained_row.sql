{#- A condition that is false only where a row provably took no part in the fit. Such a row gets
    the full values. In any doubt a row gets out-of-fold ones, which cannot leak. -#}
{% macro _is_trained_row(caller_name, relation, fitted, fit, trained) %}
    {% if trained is not none %}
        {{ return('coalesce((' ~ trained ~ '\n), true)') }}
    {% endif %}
    {% if not fit %}{{ return('true') }}{% endif %}

    {% set present = bertsort_sql._built_columns(relation) or [] %}
    {% set tests = [] %}
    {% if fit.target | lower in present %}
        {% do tests.append('bertsort_rows.' ~ bertsort_sql._column(relation, fit.target) ~ ' is not null') %}
    {% endif %}
    {% if fit.filter %}
        {% if not bertsort_sql._can_reapply(fit.filter, fit.source_columns, present) %}
            {% do log("bertsort_sql." ~ caller_name ~ ": cannot apply the fit's filter (" ~ fit.filter ~ ") in "
                ~ model.name ~ ", so its new rows are encoded out of fold too. Pass trained= to tell them apart.",
                info=bertsort_sql._is_building()) %}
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


{#- Whether a row's own values settle the filter, and all that it reads is `present`. -#}
{% macro _can_reapply(filter, source_columns, present) %}
    {% set words = [] %}
    {% set tokens = modules.re.findall("'[^']*'|\"((?:[^\"]|\"\")+)\"|(\\w+)", filter | lower) %}
    {% for quoted, bare in tokens %}
        {% if modules.re.match('(select|from|now|today|random|(\\w*_)?uuid\\w*|(get_)?current_\\w+|localtime\\w*|getvariable)$', bare)
            and bare not in source_columns %}
            {{ return(false) }}
        {% endif %}
        {% do words.append(bare or quoted | replace('""', '"')) %}
    {% endfor %}
    {{ return(source_columns and not words | select('in', source_columns) | reject('in', present) | list) }}
{% endmacro %}
