{#- Written by `make macros`, from bertsort_sql/dialects/spark.py. Edit that. -#}

{% macro spark__sql_type(type) -%}
    {{ return({'BLOB': 'binary', 'DOUBLE[]': 'array<double>', 'BIGINT[]': 'array<bigint>', 'UTINYINT': 'smallint', 'USMALLINT': 'integer', 'UINTEGER': 'bigint', 'TIMESTAMP WITH TIME ZONE': 'timestamp', 'VARCHAR': 'string', 'UUID': 'string', 'UBIGINT': 'decimal(38, 0)', 'HUGEINT': 'decimal(38, 0)', 'TIMESTAMP': 'timestamp_ntz', 'TIMESTAMP_S': 'timestamp_ntz', 'TIMESTAMP_MS': 'timestamp_ntz', 'TIMESTAMP_NS': 'timestamp_ntz'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro spark__value_text(expression, kind) -%}
    {%- if kind in ['text'] -%}
    cast(cast(cast({{ expression }} as string) as binary) as string)
    {%- else -%}
    case
    when typeof({{ expression }}) like 'decimal%' and cast(cast(cast({{ expression }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ expression }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ expression }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ expression }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ expression }}) not in ('float', 'double') then cast(cast(cast({{ expression }} as string) as binary) as string)
    when cast(cast(cast({{ expression }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ expression }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ expression }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end
    {%- endif -%}
{%- endmacro %}

{% macro spark__id_text(column, kind) -%}
    case
    when {{ column }} is null then null
    when typeof({{ column }}) in ('float', 'double') and abs(if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double))) < 1e38 and if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double)) % 1 = 0
    then cast(coalesce(
    try_cast(if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double)) as bigint), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 0))
    ) as string)
    when typeof({{ column }}) like 'decimal%' then regexp_replace(
    case
    when typeof({{ column }}) like 'decimal%' and cast(cast(cast({{ column }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ column }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ column }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ column }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ column }}) not in ('float', 'double') then cast(cast(cast({{ column }} as string) as binary) as string)
    when cast(cast(cast({{ column }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ column }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end, '[.]0*$|([.][0-9]*[1-9])0+$', '\$1'
    )
    when typeof({{ column }}) = 'timestamp' then regexp_extract(
    to_json(array({{ column }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '"(.*:[0-9]{2}([.][0-9]*[1-9])?)'
    )
    else case
    when typeof({{ column }}) like 'decimal%' and cast(cast(cast({{ column }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ column }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ column }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ column }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ column }}) not in ('float', 'double') then cast(cast(cast({{ column }} as string) as binary) as string)
    when cast(cast(cast({{ column }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ column }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end
    end
{%- endmacro %}

{% macro spark__is_number(expression, kind) -%}
    typeof({{ expression }}) rlike '^((tiny|small|big)?int|float|double|decimal.*)$'
{%- endmacro %}

{% macro spark__is_rounded(column, kind) -%}
    abs(try_cast(cast({{ column }} as string) as double)) between case typeof({{ column }}) when 'float' then 16777216 when 'double' then 9007199254740992 end and 1e+38
{%- endmacro %}

{% macro spark__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    cast(conv(substr(md5(coalesce({{ text }}, '')), 1, 8), 16, 10) as bigint)
    {%- else -%}
    cast(conv(substr(md5(coalesce({{ text }}, '')), 1, 15), 16, 10) as bigint)
    {%- endif -%}
{%- endmacro %}

{% macro spark__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro spark__refusing(condition, message) -%}
    if({{ condition }}, cast(raise_error({{ message }}) as boolean), true)
{%- endmacro %}

{% macro spark__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, '{{ pattern }}', 1), '')
{%- endmacro %}

{% macro spark__column_as_double(column, kind) -%}
    cast({{ column }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}

{% macro spark__text_key(text) -%}
    cast(cast({{ text }} as string) as binary)
{%- endmacro %}

{% macro spark__same_id(stored, text) -%}
    cast(cast({{ stored }} as string) as binary) is not distinct from cast(cast({{ text }} as string) as binary)
{%- endmacro %}

{% macro spark__look_up(rows, key, value, wanted) -%}
    try_element_at((select map_from_entries(collect_list(struct({{ key }}, {{ value }}))) from {{ rows }}), {{ wanted }})
{%- endmacro %}

{% macro spark__ordered_list(value, position, condition) -%}
    case when count_if({{ condition }}) > 0 then transform(
    array_sort(collect_list(named_struct('position', {{ position }}, 'item', {{ value }})) filter (where {{ condition }})), entry -> entry.item
    ) end
{%- endmacro %}

{% macro spark__list_item(values, position) -%}
    get({{ values }}, cast({{ position }} as int))
{%- endmacro %}

{% macro spark__list_length(values) -%}
    size({{ values }})
{%- endmacro %}

{% macro spark__paired_rows(first, second, rows) -%}
    select inline(arrays_zip({{ first }}, {{ second }})) as ({{ first }}, {{ second }}) from {{ rows }}
{%- endmacro %}

{% macro spark__moment_text(column, kind) -%}
    if(typeof({{ column }}) = 'timestamp', concat(case
    when {{ column }} is null then null
    when typeof({{ column }}) in ('float', 'double') and abs(if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double))) < 1e38 and if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double)) % 1 = 0
    then cast(coalesce(
    try_cast(if(typeof({{ column }}) = 'float', try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as float), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as double)) as bigint), try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 0))
    ) as string)
    when typeof({{ column }}) like 'decimal%' then regexp_replace(
    case
    when typeof({{ column }}) like 'decimal%' and cast(cast(cast({{ column }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ column }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ column }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ column }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ column }}) not in ('float', 'double') then cast(cast(cast({{ column }} as string) as binary) as string)
    when cast(cast(cast({{ column }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ column }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end, '[.]0*$|([.][0-9]*[1-9])0+$', '\$1'
    )
    when typeof({{ column }}) = 'timestamp' then regexp_extract(
    to_json(array({{ column }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '"(.*:[0-9]{2}([.][0-9]*[1-9])?)'
    )
    else case
    when typeof({{ column }}) like 'decimal%' and cast(cast(cast({{ column }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ column }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ column }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ column }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ column }}) not in ('float', 'double') then cast(cast(cast({{ column }} as string) as binary) as string)
    when cast(cast(cast({{ column }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ column }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end
    end, '+00'), case
    when typeof({{ column }}) like 'decimal%' and cast(cast(cast({{ column }} as string) as binary) as string) like '%E-%' then concat(
    regexp_extract(cast(cast(cast({{ column }} as string) as binary) as string), '^(-?)'), '0.',
    repeat('0', cast(substring_index(cast(cast(cast({{ column }} as string) as binary) as string), '-', -1) as int) - 1),
    regexp_replace(cast(cast(cast({{ column }} as string) as binary) as string), 'E.*|[-.]', '')
    )
    when typeof({{ column }}) not in ('float', 'double') then cast(cast(cast({{ column }} as string) as binary) as string)
    when cast(cast(cast({{ column }} as string) as binary) as string) rlike 'E(-4|[0-9]|1[0-5])$'
    then regexp_replace(cast(try_cast(cast(cast(cast({{ column }} as string) as binary) as string) as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '\$1')
    else regexp_replace(
    replace(replace(replace(replace(
    lower(cast(cast(cast({{ column }} as string) as binary) as string)), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
    'e-([0-9])$', 'e-0\$1'
    )
    end)
{%- endmacro %}

{% macro spark__days_since_1970(date) -%}
    unix_date({{ date }})
{%- endmacro %}

{% macro spark__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
