{#- What PostgreSQL needs of dbt. Its SQL is in bertsort_sql/dialects/postgres.py. -#}

{#- dbt's own look-up misses materialized views, and the names of enums. -#}
{% macro postgres__describe_source(relation) %}
    {% set found = run_query(
        "select attname, format_type(atttypid, atttypmod), typtype = 'e', relkind <> 'v'"
        ~ ' from pg_attribute join pg_class on pg_class.oid = attrelid join pg_type on pg_type.oid = atttypid'
        ~ ' where attrelid = to_regclass(' ~ bertsort_sql._literal(relation.render()) ~ ')'
        ~ ' and attnum > 0 and not attisdropped order by attnum'
    ).rows %}
    {% set types = {} %}
    {% for name, type, is_enum, _ in found %}
        {% do types.update({name: 'ENUM(' ~ type ~ ')' if is_enum else type}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': found[0][3]} if types else none) }}
{% endmacro %}


{% macro postgres__stored_name(name) %}
    {{ return(bertsort_sql._name_within(name, 63)) }}
{% endmacro %}


{#- An E string reads the same whatever standard_conforming_strings says. -#}
{% macro postgres__literal_sql(text) %}
    {{ return(('E' if '\\' in text else '') ~ bertsort_sql._standard_literal(text | replace('\\', '\\\\'))) }}
{% endmacro %}
