{#- What PostgreSQL needs of dbt. Its SQL is in bertsort_sql/engines/postgres.py. -#}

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


{#- PostgreSQL cuts a name at 63 bytes, which would give two long levels one column. -#}
{% macro postgres__identifier_sql(name) %}
    {% if name.encode() | length > 63 %}
        {% set name = name.encode()[:56].decode(errors='ignore') ~ '_' ~ local_md5(name)[:6] %}
    {% endif %}
    {{ return(bertsort_sql.default__identifier_sql(name)) }}
{% endmacro %}


{#- A quoted name must match in case here, as it need not on the other engines. -#}
{% macro postgres__column_name(relation, name) %}
    {% set described = bertsort_sql._describe(relation) %}
    {% for spelling in (described.types if described and name not in described.types else []) %}
        {% if spelling | lower == name | lower %}{{ return(spelling) }}{% endif %}
    {% endfor %}
    {{ return(name) }}
{% endmacro %}


{#- An E string reads the same whatever standard_conforming_strings says. -#}
{% macro postgres__literal_sql(text) %}
    {{ return(('E' if '\\' in text else '') ~ bertsort_sql.default__literal_sql(text | replace('\\', '\\\\'))) }}
{% endmacro %}
