{#- What Snowflake needs of dbt. Its SQL is in bertsort_sql/dialects/snowflake.py. -#}

{#- In capitals, a plain name can be written without quotes. -#}
{% macro snowflake__stored_name(name) %}
    {% set is_plain = modules.re.fullmatch('[A-Za-z_][A-Za-z0-9_]*', name) %}
    {{ return(bertsort_sql._name_within(name | upper if is_plain else name, 255)) }}
{% endmacro %}


{% macro snowflake__size_limits() %}
    {{ return({'view': 95}) }}
{% endmacro %}


{% macro snowflake__literal_sql(text) %}
    {{ return(bertsort_sql._standard_literal(text | replace('\\', '\\\\') | replace('\n', '\\n') | replace('\r', '\\r'))) }}
{% endmacro %}
