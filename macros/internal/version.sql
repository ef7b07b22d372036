{#- The same as `version` in dbt_project.yml and `__version__` in the Python package. -#}

{% macro _version() %}
    {{ return('0.1.0') }}
{% endmacro %}
