{#- Which rows get out-of-fold values: all but those that are proved to have taken no part in the
    fit. Gives the `condition`, and a `join` that it needs. `looks_trained` is what the rows say of
    themselves, or with `is_told` the user's word. -#}
{% macro _trained_rows(caller_name, relation, columns, fitted, fit, looks_trained, is_told) %}
    {% if not fit %}{{ return({'condition': looks_trained, 'join': ''}) }}{% endif %}
    {% set audit = bertsort_sql._audit_of_rows(relation, columns + [fit.fold_key], fitted, fit, looks_trained) %}
    {% set rekeyed = "rows that " ~ fitted.identifier ~ " was fitted on now have another '" ~ fit.fold_key ~ "', so their folds "
        ~ "have changed and the target would leak. Use a key that lasts, and refit with bertsort_refit. If they are other rows, pass fold_key=none." %}
    {% set retyped = bertsort_sql._retyped_keys(relation, columns + [fit.fold_key], fitted, fit) %}
    {% if bertsort_sql._can_check_rows(relation) %}
        {% set found = bertsort_sql._findings(audit) %}
        {% if retyped and found.missing and run_query(bertsort_sql._whole_query(retyped)).rows[0][0] | int %}
            {% do bertsort_sql._fail(caller_name, "the type of '" ~ fit.fold_key ~ "' has changed since " ~ fitted.identifier
                ~ " was fitted, and with it the rows' folds, so the target would leak. Cast it as it was, or refit with bertsort_refit.") %}
        {% endif %}
        {% if found.is_rekeyed %}{% do bertsort_sql._fail(caller_name, rekeyed) %}{% endif %}
        {% if not is_told %}
            {% do bertsort_sql._check_changed_rows(caller_name, relation, found, fitted, fit) %}
            {% do bertsort_sql._warn_about_copied_rows(relation, fitted, fit, looks_trained) %}
        {% endif %}
        {#- A table is built from the rows that were just checked. Any other query has to check each time it runs. -#}
        {% if config.get('materialized') in ['table', 'incremental'] %}
            {{ return({'condition': looks_trained if is_told or found.is_proved else 'true', 'join': ''}) }}
        {% endif %}
    {% endif %}
    {% set rows, faults = '(' ~ audit ~ ') as audited', ['bertsort_is_rekeyed'] %}
    {#- A CTE can be checked by the query alone. -#}
    {% if retyped and bertsort_sql._describe(relation) is none %}
        {% set rows = rows ~ ' cross join (' ~ retyped ~ ') as compared' %}
        {% set faults = ['bertsort_retyped > 0'] + faults %}
    {% endif %}
    {% set guard = bertsort_sql._refusing(faults | join(' or '), bertsort_sql._literal('bertsort_sql.' ~ caller_name ~ ': ' ~ rekeyed)) %}
    {{ return({
        'condition': looks_trained if is_told else '(' ~ looks_trained ~ ' or not bertsort_is_proved)',
        'join': 'cross join (select bertsort_is_proved from ' ~ rows ~ ' where ' ~ guard ~ ') as bertsort_audit',
    }) }}
{% endmacro %}


{#- Strangers in the place of the fit's rows may be those rows, and then no fold is safe for them.
    Without their target they are most likely new rows to score. -#}
{% macro _check_changed_rows(caller_name, relation, found, fitted, fit) %}
    {% set is_all_new = found.missing == found.recorded and found.recorded > 0 and found.new_strangers >= found.recorded %}
    {% set are_replaced = [found.missing, found.trained_strangers] | min * 50 > found.recorded %}
    {% set refit = bertsort_sql._refit_commands(bertsort_sql._node_of(fitted)) %}
    {% set replaced = "rows that " ~ fitted.identifier ~ " was fitted on are gone, and others stand in their place. "
        ~ "If some are the same rows with another '" ~ fit.fold_key ~ "', the target leaks, so use a key that lasts. To settle it, "
        ~ ('run ' ~ refit if refit else 'refit it') ~ '. Or, to keep the fit, pass trained= with a condition that its own rows meet'
        ~ (', or fold_key=none if these are all other rows.' if found.missing == found.recorded else '.') %}
    {% if are_replaced and fit.target | lower in bertsort_sql._built_columns(relation) %}
        {% do bertsort_sql._fail(caller_name, replaced) %}
    {% elif are_replaced or (found.missing and found.moved) or found.looks_alike or (fit.watermark_column and is_all_new) %}
        {% do bertsort_sql._warn(replaced) %}
    {% elif found.n_new and not found.is_proved %}
        {% do bertsort_sql._warn("rows that " ~ fitted.identifier ~ " was fitted on may now pass for new ones, as after "
            ~ "a reload, so every row is encoded out of fold. Refit it, or pass trained= to tell them apart.") %}
    {% endif %}
{% endmacro %}


{#- fold_key=none says that every row is new. Rows without their target are being scored, which leaks nothing. -#}
{% macro _warn_about_trained_rows(relation, fitted, fit) %}
    {% if not (fit and bertsort_sql._can_check_rows(relation)) %}{{ return(none) }}{% endif %}
    {% set present = bertsort_sql._built_columns(relation) %}
    {% if fit.target | lower not in present %}{{ return(none) }}{% endif %}
    {% set by_key = (fit.fold_key or '') | lower in present %}
    {% set found = bertsort_sql._findings(bertsort_sql._audit_of_rows(
        relation, [], fitted, fit, bertsort_sql._column(relation, fit.target) ~ ' is not null', by_key
    )) %}
    {% if found.missing < found.recorded or found.looks_alike %}
        {% do bertsort_sql._warn("fold_key is none, but " ~ fitted.identifier ~ " was fitted on some of these rows, whose features "
            ~ "now hold their own target. To train on them, " ~ ("pass fold_key='" ~ fit.fold_key ~ "'" if fit.fold_key else 'fit and encode with a fold_key')
            ~ ". If they are only scored, pass trained='false'.") %}
    {% endif %}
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
