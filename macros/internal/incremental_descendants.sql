{#- The names of the incremental models and snapshots downstream of this model, which may hold its old codes. -#}

{% macro _incremental_descendants() %}
    {% set children, names = {}, [] %}
    {% for node in (graph.nodes or {}).values() if node.resource_type in ['model', 'snapshot'] %}
        {% for parent in node.depends_on.nodes %}{% do children.setdefault(parent, []).append(node) %}{% endfor %}
    {% endfor %}
    {% for node in children.pop(model.unique_id, []) recursive %}
        {% if node.config.materialized in ['incremental', 'snapshot'] %}{% do names.append(node.name) %}{% endif %}
        {% do loop(children.pop(node.unique_id, [])) %}
    {% endfor %}
    {{ return(names | unique | sort) }}
{% endmacro %}
