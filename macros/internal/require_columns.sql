{#- Refuses a build that names a column which the relation lacks. `described` is `_describe`'s. -#}

{% macro _require_columns(caller_name, relation, described, columns) %}
    {% if described and bertsort_sql._is_building() %}
        {% set present = described.types | map('lower') | list %}
        {% for column in columns if column | lower not in present %}
            {% do exceptions.raise_compiler_error(
                'bertsort_sql.' ~ caller_name ~ ": Column '" ~ column ~ "' does not exist in "
                ~ relation.render() ~ '. Use one of its columns: ' ~ described.types | join(', ') ~ '.'
            ) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
