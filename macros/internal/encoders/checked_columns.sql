{% macro _encoder_error(caller_name, message) %}
    {% do exceptions.raise_compiler_error('bertsort_sql.' ~ caller_name ~ ': ' ~ message) %}
{% endmacro %}


{#- A relation's column names in lower case, or none where it cannot be inspected. -#}
{% macro _built_columns(relation) %}
    {% set described = bertsort_sql._describe(relation) %}
    {{ return(described.types | map('lower') | list if described else none) }}
{% endmacro %}


{#- `columns` as a list, once they and those in `also` are known to exist. -#}
{% macro _checked_columns(caller_name, relation, columns, also=[]) %}
    {% set columns = bertsort_sql._as_list(columns) if columns else [] %}
    {% if not columns or columns is not sequence or columns is mapping or columns | reject('string') | list %}
        {% do bertsort_sql._encoder_error(caller_name, "columns must be a list of column names, such as ['customer_id'].") %}
    {% endif %}
    {% if columns | unique | list | length < columns | length %}
        {% do bertsort_sql._encoder_error(caller_name, "a column is named twice in " ~ columns ~ ". Name each once.") %}
    {% endif %}
    {% do bertsort_sql._require_columns(
        caller_name, relation, bertsort_sql._describe(relation), columns | list + also | select | list
    ) %}
    {{ return(columns | list) }}
{% endmacro %}
