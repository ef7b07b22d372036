{#- The commands that settle a failure or a warning, with this project's own names where dbt's graph has them. -#}

{#- The parent of this model or test that `relation` is, or is a filtered select of. Else none. -#}
{% macro _node_of(relation) %}
    {% set text = relation | string %}
    {% for id in model.depends_on.nodes %}
        {% set node = graph.nodes.get(id) or graph.sources.get(id) %}
        {% if node and node.get('relation_name') and node.relation_name ~ ' ' in text ~ ' ' %}{{ return(node) }}{% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- As `bertsort-sql` takes it. -#}
{% macro _name_of_node(node) %}
    {{ return('MODEL' if not node else (node.source_name ~ '.' if node.resource_type == 'source' else '') ~ node.name) }}
{% endmacro %}


{% macro _in_shell(word) %}
    {{ return(word if modules.re.match('[\\w./-]+$', word) else "'" ~ word | replace("'", "'\\''") ~ "'") }}
{% endmacro %}


{% macro _dbt_build(node, refit=none) %}
    {% set selector = ('source:' if node.resource_type == 'source' else '') ~ bertsort_sql._name_of_node(node) %}
    {{ return('`dbt build --select ' ~ selector ~ '+' ~ (" --vars '{bertsort_refit: " ~ refit ~ "}'" if refit else '') ~ '`') }}
{% endmacro %}


{#- --share, since the seed may have been fitted on another table than `relation`. -#}
{% macro _fit_command(seed, relation, columns) %}
    {% set words = [] %}
    {% for word in [bertsort_sql._name_of_node(bertsort_sql._node_of(relation))] + columns + ['--seed', seed.original_file_path, '--share'] %}
        {% do words.append(bertsort_sql._in_shell(word)) %}
    {% endfor %}
    {{ return('`bertsort-sql fit ' ~ words | join(' ') ~ '`') }}
{% endmacro %}


{#- A sentence, on values that `columns` of `relation` hold. -#}
{% macro _how_to_rank(lookup, relation, columns) %}
    {% set node = bertsort_sql._node_of(lookup) %}
    {% if node and node.resource_type == 'seed' %}
        {{ return('To rank them, run ' ~ bertsort_sql._fit_command(node, relation, columns) ~ ', then ' ~ bertsort_sql._dbt_build(node) ~ '.') }}
    {% elif node and 'macro.bertsort_sql.orderings' in node.get('depends_on', {}).get('macros', []) %}
        {{ return('To rank them, run ' ~ bertsort_sql._dbt_build(node) ~ ' once its rows hold them. If it leaves new values unranked, run '
            ~ bertsort_sql._dbt_build(node, '[' ~ node.name ~ ']') ~ ', which may change other ranks.') }}
    {% endif %}
    {{ return('Fit the lookup table on rows that hold them.') }}
{% endmacro %}


{#- The commands that refit one table of IDs, on the rows of `input` if `train` writes it. -#}
{% macro _refit_commands(node, input='MODEL') %}
    {% if bertsort_sql._is_trained(node) %}
        {{ return('`bertsort-sql train ' ~ input ~ ' --into ' ~ bertsort_sql._name_of_node(node) ~ ' --refit`') }}
    {% endif %}
    {{ return(bertsort_sql._dbt_build(node, '[' ~ node.name ~ ']') if node and node.resource_type == 'model' else none) }}
{% endmacro %}


{% macro _is_trained(node) %}
    {{ return(node and node.resource_type == 'source' and 'bertsort' in (node.config.get('meta') or node.get('meta') or {})) }}
{% endmacro %}


{#- The end of a sentence. It refits all that is fitted on the profile's rows, and the weights that the tested model reads. -#}
{% macro _how_to_refit_all(profile) %}
    {% set node = bertsort_sql._node_of(profile) %}
    {% set parents = [] %}
    {#- It may wait for a model of weights, and read nothing of it. -#}
    {% for id in (node.depends_on.nodes if node and node.resource_type == 'model' else [])
        if 'bertsort' not in (graph.nodes.get(id, {}).get('config', {}).get('meta') or {}) %}{% do parents.append(id) %}{% endfor %}
    {% if parents | length != 1 %}{{ return('refit the profile, and the tables that were fitted with it.') }}{% endif %}
    {% set input, commands = graph.nodes.get(parents[0]) or graph.sources[parents[0]], [] %}
    {% for id in graph.nodes.get(model.attached_node, {}).get('depends_on', {}).get('nodes', []) if bertsort_sql._is_trained(graph.sources.get(id)) %}
        {% do commands.append(bertsort_sql._refit_commands(graph.sources[id], bertsort_sql._name_of_node(input))) %}
    {% endfor %}
    {{ return('refit with ' ~ (commands + [bertsort_sql._dbt_build(input, 'true')]) | join(', then ') ~ '.') }}
{% endmacro %}
