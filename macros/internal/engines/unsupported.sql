{#- Not while parsing, so that the rest of the project still runs on such a target. -#}
{% macro _unsupported_adapter() %}
    {% if execute %}
        {% set known = bertsort_sql._supported_adapters() %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql does not support the adapter '" ~ adapter.type() ~ "' of the target '" ~ target.name
            ~ "'. Use a " ~ known[:-1] | join(', ') ~ ' or ' ~ known[-1] ~ " target. To encode in another warehouse, fit on one of "
            ~ 'those and write the encoding as SQL with `bertsort-sql export --dialect`.'
        ) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
