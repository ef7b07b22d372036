{#- Written by `make macros`, from bertsort_sql/dialects/snowflake.py. Edit that. -#}

{% macro snowflake__sql_type(type) -%}
    {{ return({'BLOB': 'binary', 'UUID': 'varchar', 'TIMESTAMP WITH TIME ZONE': 'timestamp_tz', 'DOUBLE[]': 'array', 'BIGINT[]': 'array', 'UTINYINT': 'bigint', 'USMALLINT': 'bigint', 'UINTEGER': 'bigint', 'UBIGINT': 'number(38, 0)', 'HUGEINT': 'number(38, 0)', 'TIMESTAMP': 'timestamp_ntz', 'TIMESTAMP_S': 'timestamp_ntz', 'TIMESTAMP_MS': 'timestamp_ntz', 'TIMESTAMP_NS': 'timestamp_ntz'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro snowflake__value_text(expression, kind) -%}
    {%- if kind in ['float'] -%}
    collate(case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (cast(cast({{ expression }} as number(38, 0)) as VARCHAR) || '.0')
    else case
    when cast({{ expression }} as VARCHAR) like '%.%' and lower(cast({{ expression }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ expression }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ expression }} as VARCHAR)
    end
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ expression }} then 'true' when not {{ expression }} then 'false' end, '')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ expression }} as date), 'YYYY-MM-DD'), '')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ expression }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast({{ expression }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast({{ expression }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast({{ expression }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end, '')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when to_char(cast(convert_timezone('UTC', {{ expression }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast(convert_timezone('UTC', {{ expression }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast(convert_timezone('UTC', {{ expression }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast(convert_timezone('UTC', {{ expression }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end || '+00'), '')
    {%- else -%}
    collate(cast({{ expression }} as VARCHAR), '')
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__id_text(column, kind) -%}
    {%- if kind in ['text', 'other'] -%}
    collate(cast({{ column }} as VARCHAR), '')
    {%- elif kind in ['integer'] -%}
    collate(regexp_replace(cast({{ column }} as VARCHAR), '[.]0+$', ''), '')
    {%- elif kind in ['decimal'] -%}
    collate(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end, '')
    {%- elif kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as DOUBLE) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as number(38, 0)) as VARCHAR)
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end as DOUBLE) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end) > 16 or lower(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, '')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ column }} as date), 'YYYY-MM-DD'), '')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end, '')
    {%- elif kind in ['zoned'] -%}
    collate(case
    when to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end, '')
    {%- else -%}
    {{ bertsort_sql._require_kind(column) }}collate(cast({{ column }} as VARCHAR), '')
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__is_rounded(column, kind) -%}
    {%- if kind in ['float'] -%}
    (abs({{ column }}) + cast(1 as FLOAT) - abs({{ column }}) in (0, 2) and abs({{ column }}) <= cast('1e+38' as DOUBLE))
    {%- else -%}
    false
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    to_number(substr(md5(coalesce({{ text }}, '')), 1, 8), 'XXXXXXXX')
    {%- else -%}
    to_number(substr(md5(coalesce({{ text }}, '')), 1, 15), 'XXXXXXXXXXXXXXX')
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro snowflake__regexp_part(text, pattern) -%}
    nullif(regexp_substr({{ text }}, '{{ (pattern) | replace('(?:', '(') }}', 1, 1, 'e', 1), '')
{%- endmacro %}

{% macro snowflake__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as DOUBLE)
    {%- else -%}
    cast({{ column }} as DOUBLE)
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__text_key(text) -%}
    collate(cast({{ text }} as VARCHAR), '')
{%- endmacro %}

{% macro snowflake__ordered_list(value, position, condition) -%}
    cast(parse_json('[' || listagg(iff({{ condition }}, to_json(to_variant({{ value }})), null), ',') within group (order by {{ position }}) || ']') as array)
{%- endmacro %}

{% macro snowflake__one_list(values, condition) -%}
    parse_json(max(iff({{ condition }}, to_json({{ values }}), null)))
{%- endmacro %}

{% macro snowflake__list_item(values, position) -%}
    cast(get({{ values }}, cast({{ position }} as integer)) as double)
{%- endmacro %}

{% macro snowflake__list_length(values) -%}
    array_size({{ values }})
{%- endmacro %}

{% macro snowflake__paired_rows(first, second, rows) -%}
    select cast(item.value as bigint) as {{ first }},
    cast(get(listed.{{ second }}, item.index) as bigint) as {{ second }}
    from {{ rows }} as listed, lateral flatten(input => listed.{{ first }}) as item
{%- endmacro %}

{% macro snowflake__most_seen_rows() -%}
    20000
{%- endmacro %}

{% macro snowflake__moment_text(column, kind) -%}
    {%- if kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as DOUBLE) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as number(38, 0)) as VARCHAR)
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end as DOUBLE) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end) > 16 or lower(case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then regexp_replace(regexp_replace(collate(cast({{ column }} as VARCHAR), ''), '0+$', ''), '[.]$', '') else cast({{ column }} as VARCHAR)
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, '')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ column }} as date), 'YYYY-MM-DD'), '')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast({{ column }} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end, '')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6') like '%.%' and lower(to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')) not like '%e%'
    then regexp_replace(regexp_replace(collate(to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6'), ''), '0+$', ''), '[.]$', '') else to_char(cast(convert_timezone('UTC', {{ column }}) as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')
    end || '+00'), '')
    {%- else -%}
    collate(cast({{ column }} as VARCHAR), '')
    {%- endif -%}
{%- endmacro %}

{% macro snowflake__days_since_1970(date) -%}
    datediff(day, date '1970-01-01', {{ date }})
{%- endmacro %}

{% macro snowflake__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
