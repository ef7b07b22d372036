{#- What Trino needs of dbt. Its SQL is in bertsort_sql/dialects/trino.py. -#}

{#- dbt-trino splits a script at semicolons, and takes a backslash for an escape as it does so. -#}
{% macro trino__literal_sql(text) %}
    {{ return(('U&' if '\\' in text else '') ~ bertsort_sql._standard_literal(text | replace('\\', '\\005C'))) }}
{% endmacro %}
