{#- What an adapter with no module of its own needs. Its SQL is in bertsort_sql/dialects/portable.py.
    Where a wrong guess about the engine would give wrong features, these ask it. -#}

{% macro _engine_says(question) %}
    {{ return(run_query('select case when ' ~ question ~ ' then 1 else 0 end').rows[0][0] == 1) }}
{% endmacro %}

{% macro _cannot_serve(reason) %}
    {% do exceptions.raise_compiler_error("bertsort_sql cannot do this on the adapter '" ~ adapter.type() ~ "': " ~ reason) %}
{% endmacro %}


{% macro _require_exact_texts() %}
    {% if execute and bertsort_sql._engine_says("'a' = 'A' or 'a' = 'a '") %}
        {% do bertsort_sql._cannot_serve('it takes some different texts for equal, which would mix their codes. '
            ~ 'Give the database a binary collation, or use `bertsort-sql export`.') %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro _require_lists_from_one() %}
    {% if execute and not bertsort_sql._engine_says('(array[7, 8])[1] = 7') %}
        {% do bertsort_sql._cannot_serve('its arrays do not count from 1, so a row would get the wrong fold. '
            ~ 'Encode training rows elsewhere, and pass fold_key=none for new rows.') %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro _lacks_patterns() %}
    {% if bertsort_sql._is_building() %}
        {% do bertsort_sql._cannot_serve('reading times from text needs regular expressions. Give the time columns one date or timestamp type, with no zone.') %}
    {% endif %}
    {{ return('null') }}
{% endmacro %}


{#- For any engine on which a query cannot ask for a type. -#}
{% macro _require_kind(column) %}
    {% if bertsort_sql._is_building() and model.resource_type == 'model' %}
        {% do bertsort_sql._cannot_serve('it has to look up the type of ' ~ column
            ~ '. Pass the ref() or source() of a table or a view, not a CTE or an ephemeral model.') %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro default__literal_sql(text) %}
    {% set has_escapes = execute and '\\' in text and bertsort_sql._engine_says(dbt.length("'\\\\'") ~ ' = 1') %}
    {{ return(bertsort_sql._standard_literal(text | replace('\\', '\\\\') if has_escapes else text)) }}
{% endmacro %}
