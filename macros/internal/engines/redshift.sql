{#- What Redshift needs of dbt, which would otherwise take PostgreSQL's. Its SQL is in bertsort_sql/dialects/redshift.py. -#}

{#- dbt lists neither the tables of another database nor external ones. This view has them, but is slow. -#}
{% macro redshift__describe_source(relation) %}
    {% set listed, types = bertsort_sql.default__describe_source(relation), {} %}
    {% if listed %}{{ return(listed) }}{% endif %}
    {% for name, type in run_query(
        'select column_name, data_type from svv_all_columns'
        ~ ' where database_name = ' ~ bertsort_sql._literal(relation.database | lower)
        ~ ' and schema_name = ' ~ bertsort_sql._literal(relation.schema | lower)
        ~ ' and table_name = ' ~ bertsort_sql._literal(relation.identifier | lower)
        ~ ' order by ordinal_position'
    ).rows %}
        {% do types.update({name: type}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': false} if types else none) }}
{% endmacro %}


{% macro redshift__stored_name(name) %}
    {{ return(bertsort_sql._name_within(name, 127)) }}
{% endmacro %}


{% macro redshift__literal_sql(text) %}
    {{ return(bertsort_sql._standard_literal(text | replace('\\', '\\\\'))) }}
{% endmacro %}
