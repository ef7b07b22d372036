{#- What BigQuery needs of dbt. Its SQL is in bertsort_sql/dialects/bigquery.py. -#}

{#- Its TIMESTAMP is a moment, and its DATETIME is what others call a timestamp. -#}
{% macro bigquery__describe_source(relation) %}
    {% set described, types = bertsort_sql.default__describe_source(relation), {} %}
    {% for name, type in (described.types if described else {}).items() %}
        {% do types.update({name: 'TIMESTAMP WITH TIME ZONE' if type == 'TIMESTAMP' else type}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': described.is_table} if described else none) }}
{% endmacro %}


{% macro bigquery__identifier_sql(name) %}
    {{ return('`' ~ name | replace('\\', '\\\\') | replace('`', '\\`') ~ '`') }}
{% endmacro %}


{#- BigQuery refuses most punctuation in a column's name. -#}
{% macro bigquery__stored_name(name) %}
    {% set plain = modules.re.sub(bertsort_sql._refused_in_bigquery_names(), '_', name) %}
    {{ return(bertsort_sql._name_within(name if plain == name else plain ~ '_' ~ local_md5(name)[:6], 300)) }}
{% endmacro %}


{% macro bigquery__size_limits() %}
    {{ return({'view': 256, 'query': 1024}) }}
{% endmacro %}


{% macro bigquery__literal_sql(text) %}
    {{ return(bertsort_sql._backslash_literal(text)) }}
{% endmacro %}
