{#- Written by `make macros`, from bertsort_sql/dialects/postgres.py. Edit that. -#}

{% macro postgres__sql_type(type) -%}
    {{ return({'DOUBLE': 'double precision', 'DOUBLE[]': 'double precision[]', 'FLOAT': 'real', 'BLOB': 'bytea', 'UINTEGER': 'bigint', 'USMALLINT': 'integer', 'TINYINT': 'smallint', 'UTINYINT': 'smallint', 'UBIGINT': 'numeric', 'HUGEINT': 'numeric', 'TIMESTAMP_S': 'timestamp', 'TIMESTAMP_MS': 'timestamp', 'TIMESTAMP_NS': 'timestamp'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro postgres__value_text(expression, kind) -%}
    {%- if kind in ['text', 'integer', 'boolean'] -%}
    ({{ expression }})::text collate "C"
    {%- else -%}
    coalesce(
    regexp_replace(
    case when abs(case when pg_typeof({{ expression }}) in ('float4'::regtype, 'float8'::regtype) then ({{ expression }})::text end::numeric) < 1e16 and case when pg_typeof({{ expression }}) in ('float4'::regtype, 'float8'::regtype) then ({{ expression }})::text end like '%e+%'
    then case when pg_typeof({{ expression }}) in ('float4'::regtype, 'float8'::regtype) then ({{ expression }})::text end::numeric::text else replace(lower(case when pg_typeof({{ expression }}) in ('float4'::regtype, 'float8'::regtype) then ({{ expression }})::text end), 'inity', '')
    end,
    '^(-?[0-9]+)$', E'\\1.0'
    ),
    ({{ expression }})::text
    ) collate "C"
    {%- endif -%}
{%- endmacro %}

{% macro postgres__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'boolean'] -%}
    ({{ column }})::text collate "C"
    {%- else -%}
    case
    when case when pg_typeof({{ column }}) in ('float4'::regtype, 'float8'::regtype, 'numeric'::regtype) then ({{ column }})::text end is null then coalesce((case when pg_typeof({{ column }}) in ('timestamptz'::regtype) then ({{ column }})::text end::timestamptz at time zone 'UTC')::text, ({{ column }})::text)
    when abs(coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)) < 9.2e18 and coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4) = floor(coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)) then coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)::bigint::text
    when coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4) is null or (abs(coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)) >= 1 and abs(coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)) < 1e38)
    then trim_scale(case when pg_typeof({{ column }}) in ('float4'::regtype, 'float8'::regtype, 'numeric'::regtype) then ({{ column }})::text end::numeric)::text
    else replace(lower(case when pg_typeof({{ column }}) in ('float4'::regtype, 'float8'::regtype, 'numeric'::regtype) then ({{ column }})::text end), 'inity', '')
    end collate "C"
    {%- endif -%}
{%- endmacro %}

{% macro postgres__is_number(expression, kind) -%}
    pg_typeof({{ expression }}) in ('int2'::regtype, 'int4'::regtype, 'int8'::regtype, 'float4'::regtype, 'float8'::regtype, 'numeric'::regtype)
{%- endmacro %}

{% macro postgres__is_rounded(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['float'] -%}
    abs({{ column }}) between case when pg_typeof({{ column }}) in ('float4'::regtype) then 16777216 else 9007199254740992 end and 1e+38
    {%- else -%}
    abs(coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4)) between case when pg_typeof({{ column }}) in ('float4'::regtype) then 16777216 else 9007199254740992 end and 1e+38
    {%- endif -%}
{%- endmacro %}

{% macro postgres__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    ('x' || lpad(substr(md5(convert_to(coalesce({{ text }}, ''), 'UTF8')), 1, 8), 16, '0'))::bit(64)::bigint
    {%- else -%}
    ('x' || lpad(substr(md5(convert_to(coalesce({{ text }}, ''), 'UTF8')), 1, 15), 16, '0'))::bit(64)::bigint
    {%- endif -%}
{%- endmacro %}

{% macro postgres__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro postgres__refusing(condition, message) -%}
    coalesce(cast(case when {{ condition }} then concat({{ message }}) end as integer), 1) = 1
{%- endmacro %}

{% macro postgres__regexp_part(text, pattern) -%}
    nullif(substring({{ text }} from '{{ pattern }}'), '')
{%- endmacro %}

{% macro postgres__column_as_double(column, kind) -%}
    coalesce(
    coalesce(case when pg_typeof({{ column }}) in ('float8'::regtype) then ({{ column }})::text end::float8, case when pg_typeof({{ column }}) in ('float4'::regtype) then ({{ column }})::text end::float4),
    case when pg_typeof({{ column }}) in ('bool'::regtype) then ({{ column }})::text end::boolean::integer,
    case when not pg_typeof({{ column }}) in ('bool'::regtype) then ({{ column }})::text end::float8
    )
{%- endmacro %}

{% macro postgres__look_up(rows, key, value, wanted) -%}
    (select array_agg({{ value }} order by {{ key }}) from {{ rows }})[
    array_position((select array_agg({{ key }} order by {{ key }}) from {{ rows }}), {{ wanted }})
    ]
{%- endmacro %}

{% macro postgres__list_item(values, position) -%}
    {{ values }}[1 + {{ position }}]
{%- endmacro %}

{% macro postgres__moment_text(column, kind) -%}
    {{ bertsort_sql._value_text(column, kind) }}
{%- endmacro %}

{% macro postgres__days_since_1970(date) -%}
    ({{ date }} - date '1970-01-01')
{%- endmacro %}

{% macro postgres__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
