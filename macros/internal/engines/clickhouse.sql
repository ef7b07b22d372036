{#- What ClickHouse needs of dbt. Its SQL is in bertsort_sql/dialects/clickhouse.py. -#}

{% macro clickhouse__describe_source(relation) %}
    {% set built, types = load_relation(relation), {} %}
    {% for row in (run_query('describe table ' ~ relation.render()).rows if built else []) %}
        {% do types.update({row[0]: modules.re.sub('^(?:LowCardinality[(]Nullable[(](.*)[)]|(?:LowCardinality|Nullable)[(](.*))[)]$', '\\1\\2', row[1])}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': built.is_table} if built else none) }}
{% endmacro %}


{% macro clickhouse__identifier_sql(name) %}
    {{ return(bertsort_sql.bigquery__identifier_sql(name)) }}
{% endmacro %}


{% macro clickhouse__literal_sql(text) %}
    {{ return(bertsort_sql._backslash_literal(text)) }}
{% endmacro %}
