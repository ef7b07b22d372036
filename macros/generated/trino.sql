{#- Written by `make macros`, from bertsort_sql/dialects/trino.py. Edit that. -#}

{% macro trino__sql_type(type) -%}
    {{ return({'FLOAT': 'real', 'BLOB': 'varbinary', 'DOUBLE[]': 'array(double)', 'BIGINT[]': 'array(bigint)', 'TIMESTAMP WITH TIME ZONE': 'timestamp(6) with time zone', 'UTINYINT': 'bigint', 'USMALLINT': 'bigint', 'UINTEGER': 'bigint', 'UBIGINT': 'decimal(38, 0)', 'HUGEINT': 'decimal(38, 0)', 'TIMESTAMP': 'timestamp(6)', 'TIMESTAMP_S': 'timestamp(6)', 'TIMESTAMP_MS': 'timestamp(6)', 'TIMESTAMP_NS': 'timestamp(6)'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro trino__value_text(expression, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    cast({{ expression }} as VARCHAR)
    {%- elif kind in ['float'] -%}
    case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (cast(cast({{ expression }} as decimal(38, 0)) as VARCHAR) || '.0')
    else if(
    regexp_like(format('%s', {{ expression }}), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', {{ expression }}) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', {{ expression }}), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ expression }} then 'true' when not {{ expression }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    case
    when cast({{ expression }} as VARCHAR) like '%.%' and lower(cast({{ expression }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as VARCHAR), '0'), '.') else cast({{ expression }} as VARCHAR)
    end
    {%- elif kind in ['zoned'] -%}
    (case
    when cast(cast({{ expression }} at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast({{ expression }} at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast({{ expression }} at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast({{ expression }} at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end || '+00')
    {%- else -%}
    case
    when typeof({{ expression }}) in ('real', 'double') then case
    when try_cast(format('%s', {{ expression }}) as double) - try_cast(format('%s', {{ expression }}) as double) = 0 then case
    when abs(try_cast(format('%s', {{ expression }}) as double)) < 1e16 and try_cast(format('%s', {{ expression }}) as double) = floor(try_cast(format('%s', {{ expression }}) as double)) then (cast(cast(try_cast(format('%s', {{ expression }}) as double) as decimal(38, 0)) as VARCHAR) || '.0')
    else if(
    regexp_like(format('%s', try_cast(format('%s', {{ expression }}) as double)), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', try_cast(format('%s', {{ expression }}) as double)) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', try_cast(format('%s', {{ expression }}) as double)), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when try_cast(format('%s', {{ expression }}) as double) < 0 then '-inf'
    when -abs(try_cast(format('%s', {{ expression }}) as double)) < 0 then 'inf'
    when try_cast(format('%s', {{ expression }}) as double) is not null then 'nan'
    end
    when typeof({{ expression }}) like 'timestamp(%)' then case
    when cast({{ expression }} as VARCHAR) like '%.%' and lower(cast({{ expression }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as VARCHAR), '0'), '.') else cast({{ expression }} as VARCHAR)
    end
    when typeof({{ expression }}) like 'timestamp%zone' then (case
    when cast(cast(try_cast(cast({{ expression }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast(try_cast(cast({{ expression }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast(try_cast(cast({{ expression }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast(try_cast(cast({{ expression }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end || '+00')
    else cast({{ expression }} as VARCHAR)
    end
    {%- endif -%}
{%- endmacro %}

{% macro trino__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'date', 'other'] -%}
    cast({{ column }} as VARCHAR)
    {%- elif kind in ['decimal', 'timestamp'] -%}
    case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as VARCHAR), '0'), '.') else cast({{ column }} as VARCHAR)
    end
    {%- elif kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as DOUBLE) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as decimal(38, 0)) as VARCHAR)
    else if(
    regexp_like(format('%s', {{ column }}), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', {{ column }}) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', {{ column }}), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['zoned'] -%}
    case
    when cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end
    {%- else -%}
    case
    when typeof({{ column }}) like 'decimal%' then case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as VARCHAR), '0'), '.') else cast({{ column }} as VARCHAR)
    end
    when typeof({{ column }}) in ('real', 'double') then case
    when try_cast(format('%s', {{ column }}) as double) - try_cast(format('%s', {{ column }}) as double) = 0 then case
    when abs(try_cast(format('%s', {{ column }}) as double)) < cast('1e38' as DOUBLE) and try_cast(format('%s', {{ column }}) as double) = floor(try_cast(format('%s', {{ column }}) as double)) then cast(cast(try_cast(format('%s', {{ column }}) as double) as decimal(38, 0)) as VARCHAR)
    else if(
    regexp_like(format('%s', try_cast(format('%s', {{ column }}) as double)), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', try_cast(format('%s', {{ column }}) as double)) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', try_cast(format('%s', {{ column }}) as double)), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when try_cast(format('%s', {{ column }}) as double) < 0 then '-inf'
    when -abs(try_cast(format('%s', {{ column }}) as double)) < 0 then 'inf'
    when try_cast(format('%s', {{ column }}) as double) is not null then 'nan'
    end
    when typeof({{ column }}) like 'timestamp(%)' then case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as VARCHAR), '0'), '.') else cast({{ column }} as VARCHAR)
    end
    when typeof({{ column }}) like 'timestamp%zone' then case
    when cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end
    else cast({{ column }} as VARCHAR)
    end
    {%- endif -%}
{%- endmacro %}

{% macro trino__is_number(expression, kind) -%}
    {%- if kind in ['text', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['integer', 'decimal', 'float'] -%}
    true
    {%- else -%}
    (typeof({{ expression }}) in ('tinyint', 'smallint', 'integer', 'bigint') or typeof({{ expression }}) like 'decimal%' or typeof({{ expression }}) in ('real', 'double'))
    {%- endif -%}
{%- endmacro %}

{% macro trino__is_rounded(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['float'] -%}
    abs({{ column }}) between if(typeof({{ column }}) = 'real', 16777216, 9007199254740992) and cast('1e+38' as DOUBLE)
    {%- else -%}
    (typeof({{ column }}) in ('real', 'double') and abs(try_cast(format('%s', {{ column }}) as double)) between if(typeof({{ column }}) = 'real', 16777216, 9007199254740992) and cast('1e+38' as DOUBLE))
    {%- endif -%}
{%- endmacro %}

{% macro trino__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    from_base(substr(to_hex(md5(to_utf8(coalesce({{ text }}, '')))), 1, 8), 16)
    {%- else -%}
    from_base(substr(to_hex(md5(to_utf8(coalesce({{ text }}, '')))), 1, 15), 16)
    {%- endif -%}
{%- endmacro %}

{% macro trino__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro trino__refusing(condition, message) -%}
    if({{ condition }}, cast(fail({{ message }}) as boolean), true)
{%- endmacro %}

{% macro trino__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, '{{ pattern }}', 1), '')
{%- endmacro %}

{% macro trino__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as DOUBLE)
    {%- else -%}
    cast({{ column }} as DOUBLE)
    {%- endif -%}
{%- endmacro %}

{% macro trino__look_up(rows, key, value, wanted) -%}
    element_at((select map_agg({{ key }}, {{ value }}) from {{ rows }}), {{ wanted }})
{%- endmacro %}

{% macro trino__one_list(values, condition) -%}
    arbitrary({{ values }}) filter (where {{ condition }})
{%- endmacro %}

{% macro trino__list_item(values, position) -%}
    element_at({{ values }}, 1 + {{ position }})
{%- endmacro %}

{% macro trino__most_seen_rows() -%}
    20000
{%- endmacro %}

{% macro trino__moment_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    cast({{ column }} as VARCHAR)
    {%- elif kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as DOUBLE) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as decimal(38, 0)) as VARCHAR)
    else if(
    regexp_like(format('%s', {{ column }}), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', {{ column }}) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', {{ column }}), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as VARCHAR), '0'), '.') else cast({{ column }} as VARCHAR)
    end
    {%- elif kind in ['zoned'] -%}
    (case
    when cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast({{ column }} at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end || '+00')
    {%- else -%}
    case
    when typeof({{ column }}) in ('real', 'double') then case
    when try_cast(format('%s', {{ column }}) as double) - try_cast(format('%s', {{ column }}) as double) = 0 then case
    when abs(try_cast(format('%s', {{ column }}) as double)) < 1e16 and try_cast(format('%s', {{ column }}) as double) = floor(try_cast(format('%s', {{ column }}) as double)) then (cast(cast(try_cast(format('%s', {{ column }}) as double) as decimal(38, 0)) as VARCHAR) || '.0')
    else if(
    regexp_like(format('%s', try_cast(format('%s', {{ column }}) as double)), 'E(-4|[0-9]|1[0-5])$'),
    rtrim(cast(cast(format('%s', try_cast(format('%s', {{ column }}) as double)) as decimal(38, 21)) as VARCHAR), '0'),
    regexp_replace(replace(replace(replace(format('%s', try_cast(format('%s', {{ column }}) as double)), '.0E', 'E'), 'E', 'e+'), '+-', '-'), 'e-([0-9])$', 'e-0$1')
    )
    end
    when try_cast(format('%s', {{ column }}) as double) < 0 then '-inf'
    when -abs(try_cast(format('%s', {{ column }}) as double)) < 0 then 'inf'
    when try_cast(format('%s', {{ column }}) as double) is not null then 'nan'
    end
    when typeof({{ column }}) like 'timestamp(%)' then case
    when cast({{ column }} as VARCHAR) like '%.%' and lower(cast({{ column }} as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as VARCHAR), '0'), '.') else cast({{ column }} as VARCHAR)
    end
    when typeof({{ column }}) like 'timestamp%zone' then (case
    when cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR) like '%.%' and lower(cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)) not like '%e%'
    then rtrim(rtrim(cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR), '0'), '.') else cast(cast(try_cast(cast({{ column }} as VARCHAR) as timestamp(9) with time zone) at time zone 'UTC' as timestamp(9)) as VARCHAR)
    end || '+00')
    else cast({{ column }} as VARCHAR)
    end
    {%- endif -%}
{%- endmacro %}

{% macro trino__days_since_1970(date) -%}
    date_diff('day', date '1970-01-01', {{ date }})
{%- endmacro %}

{% macro trino__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
