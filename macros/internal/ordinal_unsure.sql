{#- Names the columns whose order is unsure, in every build until a person has settled it. -#}

{#- A post-hook of the lookup table. -#}
{% macro _warn_about_own_orders() %}
    {% if execute %}{% do bertsort_sql._name_unsure_orders(this, model.unique_id) %}{% endif %}
{% endmacro %}


{#- For a model that encodes `columns`. A lookup model that is in this run has spoken for itself. -#}
{% macro _warn_about_orders(lookup, columns) %}
    {% if not bertsort_sql._can_read_ranks(lookup) %}{{ return('') }}{% endif %}
    {% set found = namespace(id=none, has_spoken=false) %}
    {% for id in model.depends_on.nodes %}
        {% set node = graph.nodes.get(id) or graph.sources.get(id) %}
        {% if node and (node.get('alias') or node.get('identifier') or '') | lower == lookup.identifier | lower %}
            {% set found.id = id %}
            {% set found.has_spoken = id in selected_resources and 'macro.bertsort_sql.orderings' in node.get('depends_on', {}).get('macros', []) %}
        {% endif %}
    {% endfor %}
    {% if not found.has_spoken %}{% do bertsort_sql._name_unsure_orders(lookup, found.id, columns) %}{% endif %}
{% endmacro %}


{#- Whether a model is being built with a lookup table that can be queried. -#}
{% macro _can_read_ranks(lookup) %}
    {{ return(
        bertsort_sql._is_building_rows() and model is defined and model.resource_type in ['model', 'snapshot']
        and bertsort_sql._describe(lookup) is not none
    ) }}
{% endmacro %}


{% macro _name_unsure_orders(lookup, lookup_id, columns=none) %}
    {% if not bertsort_sql._is_seed(lookup) and 'is_confident' not in bertsort_sql._built_columns(lookup) %}{{ return('') }}{% endif %}
    {% set unsure = run_query(bertsort_sql._whole_query(
        'select distinct column_name from ' ~ bertsort_sql._lookup_table(lookup) ~ ' where rank is not null and not is_confident'
    )).rows | map('first') | map('string') | sort %}
    {% set wanted, names = (unsure if columns is none else columns) | map('lower') | list, [] %}
    {% for column in bertsort_sql._not_accepted(unsure, lookup, lookup_id) if column | lower in wanted %}
        {% do names.append(column) %}
    {% endfor %}
    {% if names %}
        {% do bertsort_sql._warn("the order of '" ~ names | join("', '") ~ "'" ~ ('' if columns is none else ' in ' ~ lookup.identifier)
            ~ ' is unsure. Confirm or correct it on the page of `bertsort-sql report`, or with an override.') %}
    {% endif %}
{% endmacro %}


{#- `columns`, less those that the arguments of the lookup table's `orderings_reviewed` test let pass. -#}
{% macro _not_accepted(columns, lookup, lookup_id) %}
    {% set left = namespace(columns=columns) %}
    {% for node in (graph.nodes.values() if columns and lookup_id else [])
        if node.resource_type == 'test' and (node.get('test_metadata') or {}).get('name') == 'orderings_reviewed' and lookup_id in node.depends_on.nodes %}
        {% set given = node.test_metadata.kwargs %}
        {% set least = given.get('min_confidence') if given.get('min_confidence') is number else none %}
        {% set failing = run_query(bertsort_sql._whole_query(adapter.dispatch('test_orderings_reviewed', 'bertsort_sql')(
            lookup, bertsort_sql._as_list(given.get('reviewed')), least
        ))).rows | map('first') | map('string') | list %}
        {% set scales, still = bertsort_sql._shared_scales(lookup), [] %}
        {% for column in left.columns if scales.get(column, column) in failing %}{% do still.append(column) %}{% endfor %}
        {% set left.columns = still %}
    {% endfor %}
    {{ return(left.columns) }}
{% endmacro %}
