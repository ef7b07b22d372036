{#- Whether the variable bertsort_refit is true, or names this model. Python models run this too. -#}
{% set refit = var('bertsort_refit', false) %}
{#- From env_var() in dbt_project.yml, true and false come as text. -#}
{% if refit | string | lower in ['true', 'false', 'none', ''] %}
    {{ return(refit | string | lower == 'true') }}
{% endif %}
{% set names = [refit] if refit is string else refit %}
{% set fix = 'Give a list of model names, or true for all selected.' %}
{% if names is mapping or names is not iterable %}
    {% do exceptions.raise_compiler_error('bertsort_refit is ' ~ refit ~ '. ' ~ fix) %}
{% endif %}
{% if graph.nodes %}
    {% set models = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | list %}
    {% set known = models | map(attribute='name') | list + models | map(attribute='alias') | list %}
    {% for name in names if name not in known %}
        {% do exceptions.raise_compiler_error(
            "bertsort_refit names '" ~ name ~ "', which is no model of this project. " ~ fix
        ) %}
    {% endfor %}
{% endif %}
{{ return(model.name in names or model.alias in names) }}
