{#- The canonical texts of levels or classes that the user wrote in Jinja. -#}
{% macro _level_texts(levels) %}
    {% set texts = [] %}
    {% for level in bertsort_sql._as_list(levels) %}
        {% if level is none or level is string %}
            {% do texts.append(level) %}
        {% elif level is float and level == level | int %}
            {% do texts.append(level | int | string) %}
        {% else %}
            {% do texts.append(level | string | lower) %}
        {% endif %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}
