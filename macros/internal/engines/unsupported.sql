{#- Not while parsing, so that the rest of the project still runs on such a target. -#}
{% macro _unsupported_adapter() %}
    {% if execute %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql does not support the adapter '" ~ adapter.type() ~ "' of the target '" ~ target.name
            ~ "'. Use one of " ~ bertsort_sql._supported_adapters() | join(', ') ~ ". To encode in another warehouse, fit on one of "
            ~ 'those and write the encoding as SQL with `bertsort-sql export --dialect`.'
        ) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
