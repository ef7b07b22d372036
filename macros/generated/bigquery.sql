{#- Written by `make macros`, from bertsort_sql/dialects/bigquery.py. Edit that. -#}

{% macro bigquery__sql_type(type) -%}
    {{ return({'BLOB': 'bytes', 'DOUBLE[]': 'array<float64>', 'BIGINT[]': 'array<int64>', 'TIMESTAMP WITH TIME ZONE': 'timestamp', 'VARCHAR': 'string', 'UUID': 'string', 'FLOAT': 'float64', 'DOUBLE': 'float64', 'INTEGER': 'int64', 'BIGINT': 'int64', 'UTINYINT': 'int64', 'USMALLINT': 'int64', 'UINTEGER': 'int64', 'UBIGINT': 'bignumeric', 'HUGEINT': 'bignumeric', 'DECIMAL': 'bignumeric', 'TIMESTAMP': 'datetime', 'TIMESTAMP_S': 'datetime', 'TIMESTAMP_MS': 'datetime', 'TIMESTAMP_NS': 'datetime'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro bigquery__value_text(expression, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    collate(cast({{ expression }} as string), '')
    {%- elif kind in ['float'] -%}
    collate(case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (if({{ expression }} = 0, '0', format('%.0f', {{ expression }})) || '.0')
    else case {{ expression }}
    when safe_cast(format('%.15g', {{ expression }}) as float64) then format('%.15g', {{ expression }})
    when safe_cast(format('%.16g', {{ expression }}) as float64) then format('%.16g', {{ expression }})
    else format('%.17g', {{ expression }})
    end
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ expression }} then 'true' when not {{ expression }} then 'false' end, '')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when cast({{ expression }} as string) like '%.%' and lower(cast({{ expression }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as string), '0'), '.') else cast({{ expression }} as string)
    end, '')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when cast(datetime({{ expression }}, 'UTC') as string) like '%.%' and lower(cast(datetime({{ expression }}, 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime({{ expression }}, 'UTC') as string), '0'), '.') else cast(datetime({{ expression }}, 'UTC') as string)
    end || '+00'), '')
    {%- else -%}
    collate(case
    when typeof({{ expression }}) in ('FLOAT64', 'DOUBLE') then case
    when safe_cast(cast({{ expression }} as string) as float64) - safe_cast(cast({{ expression }} as string) as float64) = 0 then case
    when abs(safe_cast(cast({{ expression }} as string) as float64)) < 1e16 and safe_cast(cast({{ expression }} as string) as float64) = floor(safe_cast(cast({{ expression }} as string) as float64)) then (if(safe_cast(cast({{ expression }} as string) as float64) = 0, '0', format('%.0f', safe_cast(cast({{ expression }} as string) as float64))) || '.0')
    else case safe_cast(cast({{ expression }} as string) as float64)
    when safe_cast(format('%.15g', safe_cast(cast({{ expression }} as string) as float64)) as float64) then format('%.15g', safe_cast(cast({{ expression }} as string) as float64))
    when safe_cast(format('%.16g', safe_cast(cast({{ expression }} as string) as float64)) as float64) then format('%.16g', safe_cast(cast({{ expression }} as string) as float64))
    else format('%.17g', safe_cast(cast({{ expression }} as string) as float64))
    end
    end
    when safe_cast(cast({{ expression }} as string) as float64) < 0 then '-inf'
    when -abs(safe_cast(cast({{ expression }} as string) as float64)) < 0 then 'inf'
    when safe_cast(cast({{ expression }} as string) as float64) is not null then 'nan'
    end
    when typeof({{ expression }}) = 'DATETIME' then case
    when cast({{ expression }} as string) like '%.%' and lower(cast({{ expression }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as string), '0'), '.') else cast({{ expression }} as string)
    end
    when typeof({{ expression }}) = 'TIMESTAMP' then (case
    when cast(datetime(safe_cast(cast({{ expression }} as string) as timestamp), 'UTC') as string) like '%.%' and lower(cast(datetime(safe_cast(cast({{ expression }} as string) as timestamp), 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime(safe_cast(cast({{ expression }} as string) as timestamp), 'UTC') as string), '0'), '.') else cast(datetime(safe_cast(cast({{ expression }} as string) as timestamp), 'UTC') as string)
    end || '+00')
    else cast({{ expression }} as string)
    end, '')
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'date', 'other'] -%}
    collate(cast({{ column }} as string), '')
    {%- elif kind in ['decimal', 'timestamp'] -%}
    collate(case
    when cast({{ column }} as string) like '%.%' and lower(cast({{ column }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as string), '0'), '.') else cast({{ column }} as string)
    end, '')
    {%- elif kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as float64) and {{ column }} = floor({{ column }}) then if({{ column }} = 0, '0', format('%.0f', {{ column }}))
    else case {{ column }}
    when safe_cast(format('%.15g', {{ column }}) as float64) then format('%.15g', {{ column }})
    when safe_cast(format('%.16g', {{ column }}) as float64) then format('%.16g', {{ column }})
    else format('%.17g', {{ column }})
    end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, '')
    {%- elif kind in ['zoned'] -%}
    collate(case
    when cast(datetime({{ column }}, 'UTC') as string) like '%.%' and lower(cast(datetime({{ column }}, 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime({{ column }}, 'UTC') as string), '0'), '.') else cast(datetime({{ column }}, 'UTC') as string)
    end, '')
    {%- else -%}
    collate(case
    when typeof({{ column }}) like '%NUMERIC' then case
    when cast({{ column }} as string) like '%.%' and lower(cast({{ column }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as string), '0'), '.') else cast({{ column }} as string)
    end
    when typeof({{ column }}) in ('FLOAT64', 'DOUBLE') then case
    when safe_cast(cast({{ column }} as string) as float64) - safe_cast(cast({{ column }} as string) as float64) = 0 then case
    when abs(safe_cast(cast({{ column }} as string) as float64)) < cast('1e38' as float64) and safe_cast(cast({{ column }} as string) as float64) = floor(safe_cast(cast({{ column }} as string) as float64)) then if(safe_cast(cast({{ column }} as string) as float64) = 0, '0', format('%.0f', safe_cast(cast({{ column }} as string) as float64)))
    else case safe_cast(cast({{ column }} as string) as float64)
    when safe_cast(format('%.15g', safe_cast(cast({{ column }} as string) as float64)) as float64) then format('%.15g', safe_cast(cast({{ column }} as string) as float64))
    when safe_cast(format('%.16g', safe_cast(cast({{ column }} as string) as float64)) as float64) then format('%.16g', safe_cast(cast({{ column }} as string) as float64))
    else format('%.17g', safe_cast(cast({{ column }} as string) as float64))
    end
    end
    when safe_cast(cast({{ column }} as string) as float64) < 0 then '-inf'
    when -abs(safe_cast(cast({{ column }} as string) as float64)) < 0 then 'inf'
    when safe_cast(cast({{ column }} as string) as float64) is not null then 'nan'
    end
    when typeof({{ column }}) = 'DATETIME' then case
    when cast({{ column }} as string) like '%.%' and lower(cast({{ column }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as string), '0'), '.') else cast({{ column }} as string)
    end
    when typeof({{ column }}) = 'TIMESTAMP' then case
    when cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string) like '%.%' and lower(cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string), '0'), '.') else cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string)
    end
    else cast({{ column }} as string)
    end, '')
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__is_number(expression, kind) -%}
    {%- if kind in ['text', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['integer', 'decimal', 'float'] -%}
    true
    {%- else -%}
    (typeof({{ expression }}) = 'INT64' or typeof({{ expression }}) like '%NUMERIC' or typeof({{ expression }}) in ('FLOAT64', 'DOUBLE'))
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__is_rounded(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['float'] -%}
    abs({{ column }}) between 9007199254740992 and cast('1e+38' as float64)
    {%- else -%}
    (typeof({{ column }}) in ('FLOAT64', 'DOUBLE') and abs(safe_cast(cast({{ column }} as string) as float64)) between 9007199254740992 and cast('1e+38' as float64))
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    cast('0x' || substr(to_hex(md5(coalesce({{ text }}, ''))), 1, 8) as int64)
    {%- else -%}
    cast('0x' || substr(to_hex(md5(coalesce({{ text }}, ''))), 1, 15) as int64)
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro bigquery__refusing(condition, message) -%}
    if({{ condition }}, error({{ message }}), true)
{%- endmacro %}

{% macro bigquery__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, '{{ pattern }}'), '')
{%- endmacro %}

{% macro bigquery__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as float64)
    {%- else -%}
    cast({{ column }} as float64)
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__text_key(text) -%}
    collate(cast({{ text }} as string), '')
{%- endmacro %}

{% macro bigquery__ordered_list(value, position, condition) -%}
    array_agg(if({{ condition }}, {{ value }}, null) ignore nulls order by {{ position }})
{%- endmacro %}

{% macro bigquery__one_list(values, condition) -%}
    array_concat_agg(if({{ condition }}, {{ values }}, null))
{%- endmacro %}

{% macro bigquery__list_item(values, position) -%}
    {{ values }}[safe_offset(cast({{ position }} as int64))]
{%- endmacro %}

{% macro bigquery__list_length(values) -%}
    array_length({{ values }})
{%- endmacro %}

{% macro bigquery__paired_rows(first, second, rows) -%}
    select item as {{ first }}, listed.{{ second }}[safe_offset(cast(nth as int64))] as {{ second }}
    from {{ rows }} as listed cross join unnest(listed.{{ first }}) as item with offset as nth
{%- endmacro %}

{% macro bigquery__moment_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    collate(cast({{ column }} as string), '')
    {%- elif kind in ['float'] -%}
    collate(case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as float64) and {{ column }} = floor({{ column }}) then if({{ column }} = 0, '0', format('%.0f', {{ column }}))
    else case {{ column }}
    when safe_cast(format('%.15g', {{ column }}) as float64) then format('%.15g', {{ column }})
    when safe_cast(format('%.16g', {{ column }}) as float64) then format('%.16g', {{ column }})
    else format('%.17g', {{ column }})
    end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end, '')
    {%- elif kind in ['boolean'] -%}
    collate(case when {{ column }} then 'true' when not {{ column }} then 'false' end, '')
    {%- elif kind in ['timestamp'] -%}
    collate(case
    when cast({{ column }} as string) like '%.%' and lower(cast({{ column }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as string), '0'), '.') else cast({{ column }} as string)
    end, '')
    {%- elif kind in ['zoned'] -%}
    collate((case
    when cast(datetime({{ column }}, 'UTC') as string) like '%.%' and lower(cast(datetime({{ column }}, 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime({{ column }}, 'UTC') as string), '0'), '.') else cast(datetime({{ column }}, 'UTC') as string)
    end || '+00'), '')
    {%- else -%}
    collate(case
    when typeof({{ column }}) in ('FLOAT64', 'DOUBLE') then case
    when safe_cast(cast({{ column }} as string) as float64) - safe_cast(cast({{ column }} as string) as float64) = 0 then case
    when abs(safe_cast(cast({{ column }} as string) as float64)) < 1e16 and safe_cast(cast({{ column }} as string) as float64) = floor(safe_cast(cast({{ column }} as string) as float64)) then (if(safe_cast(cast({{ column }} as string) as float64) = 0, '0', format('%.0f', safe_cast(cast({{ column }} as string) as float64))) || '.0')
    else case safe_cast(cast({{ column }} as string) as float64)
    when safe_cast(format('%.15g', safe_cast(cast({{ column }} as string) as float64)) as float64) then format('%.15g', safe_cast(cast({{ column }} as string) as float64))
    when safe_cast(format('%.16g', safe_cast(cast({{ column }} as string) as float64)) as float64) then format('%.16g', safe_cast(cast({{ column }} as string) as float64))
    else format('%.17g', safe_cast(cast({{ column }} as string) as float64))
    end
    end
    when safe_cast(cast({{ column }} as string) as float64) < 0 then '-inf'
    when -abs(safe_cast(cast({{ column }} as string) as float64)) < 0 then 'inf'
    when safe_cast(cast({{ column }} as string) as float64) is not null then 'nan'
    end
    when typeof({{ column }}) = 'DATETIME' then case
    when cast({{ column }} as string) like '%.%' and lower(cast({{ column }} as string)) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as string), '0'), '.') else cast({{ column }} as string)
    end
    when typeof({{ column }}) = 'TIMESTAMP' then (case
    when cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string) like '%.%' and lower(cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string)) not like '%e%'
    then rtrim(rtrim(cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string), '0'), '.') else cast(datetime(safe_cast(cast({{ column }} as string) as timestamp), 'UTC') as string)
    end || '+00')
    else cast({{ column }} as string)
    end, '')
    {%- endif -%}
{%- endmacro %}

{% macro bigquery__days_since_1970(date) -%}
    unix_date({{ date }})
{%- endmacro %}

{% macro bigquery__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
