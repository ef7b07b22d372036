{#- An error in the arguments or the input of the public macro `caller_name`. -#}
{% macro _fail(caller_name, message) %}
    {% do exceptions.raise_compiler_error('bertsort_sql.' ~ caller_name ~ ': ' ~ message) %}
{% endmacro %}


{#- A warning in dbt's log, on which --warn-error stops the model. -#}
{% macro _warn(message) %}
    {% if bertsort_sql._is_building_rows() %}
        {% do exceptions.warn('bertsort_sql: ' ~ model.name ~ ': ' ~ message) %}
    {% endif %}
{% endmacro %}
