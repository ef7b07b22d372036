{#- Written by `make macros`, from bertsort_sql/dialects/redshift.py. Edit that. -#}

{% macro redshift__sql_type(type) -%}
    {{ return({'DOUBLE': 'double precision', 'FLOAT': 'real', 'BLOB': 'varbyte(16777216)', 'VARCHAR': 'varchar(65535)', 'UUID': 'varchar(65535)', 'DOUBLE[]': 'super', 'BIGINT[]': 'super', 'TINYINT': 'bigint', 'UTINYINT': 'bigint', 'USMALLINT': 'bigint', 'UINTEGER': 'bigint', 'UBIGINT': 'decimal(38, 0)', 'HUGEINT': 'decimal(38, 0)', 'TIMESTAMP_S': 'timestamp', 'TIMESTAMP_MS': 'timestamp', 'TIMESTAMP_NS': 'timestamp'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro redshift__value_text(expression, kind) -%}
    {%- if kind in ['float'] -%}
    collate(case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (cast(cast({{ expression }} as decimal(38, 0)) as varchar(65535)) || '.0')
    else case
    when cast({{ expression }} as varchar(65535)) like '%.%' and lower(cast({{ expression }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as varchar(65535)), '0'), '.') else cast({{ expression }} as varchar(65535))
    end
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end, 'case_sensitive')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ expression }} then 'true' when not {{ expression }} then 'false' end, 'case_sensitive')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ expression }} as date), 'YYYY-MM-DD'), 'case_sensitive')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ expression }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast({{ expression }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast({{ expression }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast({{ expression }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end, 'case_sensitive')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when to_char(cast(({{ expression }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast(({{ expression }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast(({{ expression }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast(({{ expression }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end || '+00'), 'case_sensitive')
    {%- else -%}
    collate(cast({{ expression }} as varchar(65535)), 'case_sensitive')
    {%- endif -%}
{%- endmacro %}

{% macro redshift__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'other'] -%}
    collate(cast({{ column }} as varchar(65535)), 'case_sensitive')
    {%- elif kind in ['decimal'] -%}
    collate(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end, 'case_sensitive')
    {%- elif kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as double precision) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as decimal(38, 0)) as varchar(65535))
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end as double precision) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end) > 16 or lower(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, 'case_sensitive')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, 'case_sensitive')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ column }} as date), 'YYYY-MM-DD'), 'case_sensitive')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end, 'case_sensitive')
    {%- elif kind in ['zoned'] -%}
    collate(case
    when to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end, 'case_sensitive')
    {%- else -%}
    {{ bertsort_sql._require_kind(column) }}collate(cast({{ column }} as varchar(65535)), 'case_sensitive')
    {%- endif -%}
{%- endmacro %}

{% macro redshift__is_number(expression, kind) -%}
    {%- if kind in ['integer', 'decimal', 'float'] -%}
    true
    {%- else -%}
    false
    {%- endif -%}
{%- endmacro %}

{% macro redshift__is_rounded(column, kind) -%}
    {%- if kind in ['float'] -%}
    (abs({{ column }}) + cast(1 as real) - abs({{ column }}) in (0, 2) and abs({{ column }}) <= cast('1e+38' as double precision))
    {%- else -%}
    false
    {%- endif -%}
{%- endmacro %}

{% macro redshift__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    strtol(substring(md5(coalesce({{ text }}, '')), 1, 8), 16)
    {%- else -%}
    strtol(substring(md5(coalesce({{ text }}, '')), 1, 15), 16)
    {%- endif -%}
{%- endmacro %}

{% macro redshift__refusing(condition, message) -%}
    coalesce(cast(case when {{ condition }} then {{ message }} end as integer), 1) = 1
{%- endmacro %}

{% macro redshift__regexp_part(text, pattern) -%}
    nullif(regexp_substr({{ text }}, '{{ pattern }}', 1, 1, 'pe'), '')
{%- endmacro %}

{% macro redshift__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as double precision)
    {%- else -%}
    cast({{ column }} as double precision)
    {%- endif -%}
{%- endmacro %}

{% macro redshift__text_key(text) -%}
    (collate(cast({{ text }} as varchar(65535)), 'case_sensitive') || '|')
{%- endmacro %}

{% macro redshift__look_up(rows, key, value, wanted) -%}
    (select max({{ value }}) from {{ rows }} where {{ key }} = {{ wanted }})
{%- endmacro %}

{% macro redshift__ordered_list(value, position, condition) -%}
    json_parse('[' || listagg(case when {{ condition }} then cast({{ value }} as varchar(32)) end, ',') within group (order by {{ position }}) || ']')
{%- endmacro %}

{% macro redshift__one_list(values, condition) -%}
    json_parse(max(case when {{ condition }} then json_serialize({{ values }}) end))
{%- endmacro %}

{% macro redshift__list_item(values, position) -%}
    cast(nullif(json_extract_array_element_text(json_serialize({{ values }}), cast({{ position }} as integer), true), '') as double precision)
{%- endmacro %}

{% macro redshift__list_length(values) -%}
    get_array_length({{ values }})
{%- endmacro %}

{% macro redshift__paired_rows(first, second, rows) -%}
    select cast(item as bigint) as {{ first }},
    cast(cast(nullif(json_extract_array_element_text(json_serialize(listed.{{ second }}), cast(place as integer), true), '') as double precision) as bigint) as {{ second }}
    from {{ rows }} as listed, listed.{{ first }} as item at place
{%- endmacro %}

{% macro redshift__most_seen_rows() -%}
    3000
{%- endmacro %}

{% macro redshift__moment_text(column, kind) -%}
    {%- if kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as double precision) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as decimal(38, 0)) as varchar(65535))
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end as double precision) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end) > 16 or lower(case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as varchar(65535)) like '%.%' and lower(cast({{ column }} as varchar(65535))) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as varchar(65535)), '0'), '.') else cast({{ column }} as varchar(65535))
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, 'case_sensitive')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, 'case_sensitive')
    {%- elif kind in ['date'] -%}
    collate(to_char(cast({{ column }} as date), 'YYYY-MM-DD'), 'case_sensitive')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast({{ column }} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end, 'case_sensitive')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US') like '%.%' and lower(to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')) not like '%e%'
    then rtrim(rtrim(to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.') else to_char(cast(({{ column }} at time zone 'UTC') as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')
    end || '+00'), 'case_sensitive')
    {%- else -%}
    collate(cast({{ column }} as varchar(65535)), 'case_sensitive')
    {%- endif -%}
{%- endmacro %}

{% macro redshift__days_since_1970(date) -%}
    datediff(day, date '1970-01-01', {{ date }})
{%- endmacro %}
