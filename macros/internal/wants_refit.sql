{#- Whether the variable bertsort_refit is true, or names this model. -#}

{% macro _wants_refit() %}
    {% set refit = var('bertsort_refit', false) %}
    {% if refit is boolean or refit is none %}
        {{ return(refit is true) }}
    {% endif %}
    {% set names = [refit] if refit is string else refit %}
    {% if names is mapping or names is not iterable %}
        {% do exceptions.raise_compiler_error(
            'bertsort_refit is ' ~ refit ~ '. Give a list of model names, or true for all selected.'
        ) %}
    {% endif %}
    {% if graph.nodes %}
        {% set models = graph.nodes.values() | map(attribute='name') | list %}
        {% for name in names if name not in models %}
            {% do exceptions.raise_compiler_error(
                "bertsort_refit names '" ~ name ~ "', which is no model of this project. "
                ~ 'Give a list of model names, or true for all selected.'
            ) %}
        {% endfor %}
    {% endif %}
    {{ return(model.name in names) }}
{% endmacro %}
