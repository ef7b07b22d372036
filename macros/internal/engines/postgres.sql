{#-
    PostgreSQL. It checks the types of every branch of a CASE, and works out constants even in
    branches that no row takes. So a column of unknown type goes through text, and the CASE stands
    inside each cast that could fail. bertsort_sql/engines/key_text.py repeats the texts in Python.
-#}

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
    {{ return(bertsort_sql.duckdb__identifier_sql(name)) }}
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
    {{ return(('E' if '\\' in text else '') ~ bertsort_sql.duckdb__literal_sql(text | replace('\\', '\\\\'))) }}
{% endmacro %}


{% macro postgres__sql_type(type) %}
    {{ return({
        'DOUBLE': 'double precision', 'FLOAT': 'real', 'TINYINT': 'smallint', 'UTINYINT': 'smallint',
        'USMALLINT': 'integer', 'UINTEGER': 'bigint', 'UBIGINT': 'numeric', 'HUGEINT': 'numeric',
        'TIMESTAMP_S': 'timestamp', 'TIMESTAMP_MS': 'timestamp', 'TIMESTAMP_NS': 'timestamp',
    }.get(type, type)) }}
{% endmacro %}


{#- SQL has no way to raise, but a failed cast shows its text. The planner leaves concat alone. -#}
{% macro postgres__sql_error(message_sql, type) %}
    {{ return('cast(cast(concat(' ~ message_sql ~ ') as integer) as ' ~ type ~ ')') }}
{% endmacro %}


{#- The text of `expression` if it has one of `types`, else NULL. -#}
{% macro _postgres_text_if(expression, types) -%}
    case when pg_typeof({{ expression }}) = any('{ {{- types -}} }'::regtype[]) then ({{ expression }})::text end
{%- endmacro %}


{#- A float as DuckDB writes it: 2.0 for 2, nan and inf, and an exponent only from 1e+16. -#}
{% macro postgres__value_text(expression) -%}
    {%- set float = bertsort_sql._postgres_text_if(expression, 'float4,float8') -%}
    coalesce(
        regexp_replace(
            case when abs({{ float }}::numeric) < 1e16 and {{ float }} like '%e+%'
                then {{ float }}::numeric::text else replace(lower({{ float }}), 'inity', '')
            end,
            '^(-?[0-9]+)$', E'\\1.0'
        ),
        ({{ expression }})::text
    ) collate "C"
{%- endmacro %}


{% macro postgres__id_text(column) -%}
    {%- set number = bertsort_sql._postgres_text_if(column, 'float4,float8,numeric') -%}
    {%- set float = bertsort_sql._postgres_float(column) -%}
    case
        when {{ number }} is null then coalesce(
            ({{ bertsort_sql._postgres_text_if(column, 'timestamptz') }}::timestamptz at time zone 'UTC')::text,
            ({{ column }})::text
        )
        when abs({{ float }}) < 9.2e18 and {{ float }} = floor({{ float }}) then {{ float }}::bigint::text
        when {{ float }} is null or (abs({{ float }}) >= 1 and abs({{ float }}) < 1e38)
            then trim_scale({{ number }}::numeric)::text
        else replace(lower({{ number }}), 'inity', '')
    end collate "C"
{%- endmacro %}


{#- A real or a double as a double, exactly. NULL for any other type. -#}
{% macro _postgres_float(column) -%}
    coalesce({{ bertsort_sql._postgres_text_if(column, 'float8') }}::float8, {{ bertsort_sql._postgres_text_if(column, 'float4') }}::float4)
{%- endmacro %}


{#- A boolean cannot be cast to a double. -#}
{% macro postgres__column_as_double(column) -%}
    coalesce(
        {{ bertsort_sql._postgres_float(column) }},
        {{ bertsort_sql._postgres_text_if(column, 'bool') }}::boolean::integer,
        case when pg_typeof({{ column }}) <> 'bool'::regtype then ({{ column }})::text end::float8
    )
{%- endmacro %}


{#- `is not distinct from` cannot be a hash join, and would compare every row with every ID. -#}
{% macro postgres__same_id(stored, column) -%}
    coalesce('=' || {{ stored }}, '') = coalesce('=' || {{ bertsort_sql._id_text(column) }}, '')
{%- endmacro %}


{% macro postgres__md5_number(text, digits) -%}
    ('x' || substr(md5(convert_to(coalesce({{ text }}, ''), 'UTF8')), 1, {{ digits }}))::bit({{ 4 * digits }})::bigint
{%- endmacro %}


{% macro postgres__regexp_part(text, pattern) -%}
    nullif(substring({{ text }} from {{ pattern }}), '')
{%- endmacro %}


{% macro postgres__is_number(expression) -%}
    pg_typeof({{ expression }}) = any('{int2,int4,int8,float4,float8,numeric}'::regtype[])
{%- endmacro %}


{% macro postgres__fold_value(values, key_text) -%}
    {{ values }}[1 + {{ bertsort_sql._hash_bucket(key_text, 'cardinality(' ~ values ~ ')') }}]
{%- endmacro %}


{% macro postgres__look_up(rows, key, value, wanted) -%}
    (select array_agg({{ value }} order by {{ key }}) from {{ rows }})[
        array_position((select array_agg({{ key }} order by {{ key }}) from {{ rows }}), {{ wanted }})
    ]
{%- endmacro %}
