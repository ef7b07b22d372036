{#-
    What differs between engines is dispatched. DuckDB's version stands beside each dispatching
    macro, and the other engines have a file each here. Another adapter's cast to text could give
    other codes without any error, so it is refused rather than guessed at.
-#}

{#- Not while parsing, so that the rest of the project still runs on such a target. -#}
{% macro _unsupported_adapter() %}
    {% if execute %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql does not support the adapter '" ~ adapter.type() ~ "' of the target '" ~ target.name
            ~ "'. Use a duckdb, postgres or spark target. To encode in another warehouse, fit on one of "
            ~ 'those and write the encoding as SQL with `bertsort-sql export --dialect`.'
        ) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{% macro default__describe_source(relation) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
{% macro default__identifier_sql(name) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
{% macro default__literal_sql(text) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
{% macro default__sql_error(message_sql, type) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
{% macro default__value_text(expression) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
{% macro default__look_up(rows, key, value, wanted) %}{{ return(bertsort_sql._unsupported_adapter()) }}{% endmacro %}
