{#- Refuses a build that names a column which the relation lacks. -#}
{% macro _require_columns(caller_name, relation, columns) %}
    {% set described = bertsort_sql._describe(relation) %}
    {% if described and bertsort_sql._is_building() %}
        {% set present = described.types | map('lower') | list %}
        {% for column in columns if column | lower not in present %}
            {% do bertsort_sql._fail(caller_name, "Column '" ~ column ~ "' does not exist in "
                ~ relation.render() ~ '. Use one of its columns: ' ~ described.types | join(', ') ~ '.') %}
        {% endfor %}
    {% endif %}
{% endmacro %}
