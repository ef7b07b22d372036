{#- A warning in dbt's log, on which --warn-error stops the model. Only a build of real rows has any. -#}

{% macro _warn(message) %}
    {% if bertsort_sql._is_building() and not flags.EMPTY %}
        {% do exceptions.warn('bertsort_sql: ' ~ model.name ~ ': ' ~ message) %}
    {% endif %}
{% endmacro %}
