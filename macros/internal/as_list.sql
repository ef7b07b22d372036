{#- Lets a user write 'size' for ['size']. -#}

{% macro _as_list(given) %}
    {{ return([] if given is none else [given] if given is string else given) }}
{% endmacro %}
