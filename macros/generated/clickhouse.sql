{#- Written by `make macros`, from bertsort_sql/dialects/clickhouse.py. Edit that. -#}

{% macro clickhouse__sql_type(type) -%}
    {{ return({'DOUBLE[]': 'Array(Float64)', 'BIGINT[]': 'Array(Int64)', 'DATE': 'Nullable(Date32)', 'TIMESTAMP WITH TIME ZONE': "Nullable(DateTime64(6, 'UTC'))", 'VARCHAR': 'Nullable(String)', 'BLOB': 'Nullable(String)', 'UTINYINT': 'Nullable(Int64)', 'USMALLINT': 'Nullable(Int64)', 'UINTEGER': 'Nullable(Int64)', 'UBIGINT': 'Nullable(Int128)', 'HUGEINT': 'Nullable(Int128)', 'TIMESTAMP': 'Nullable(DateTime64(6))', 'TIMESTAMP_S': 'Nullable(DateTime64(6))', 'TIMESTAMP_MS': 'Nullable(DateTime64(6))', 'TIMESTAMP_NS': 'Nullable(DateTime64(6))'}.get(type.split('(')[0], 'Nullable(' ~ type ~ ')')) }}
{%- endmacro %}

{% macro clickhouse__value_text(expression, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    toString({{ expression }})
    {%- elif kind in ['float'] -%}
    case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (if(abs({{ expression }}) between 1e19 and 9e20, toString({{ expression }}), toString(toInt128(if(abs({{ expression }}) < 1e38, {{ expression }}, 0)))) || '.0')
    else multiIf(
    match(toString({{ expression }}), '^-?(0[.]0000|[0-9]{17})'),
    if({{ expression }} < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString({{ expression }}), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs({{ expression }}) < 1,
    '-0' || toString(length(extract(toString({{ expression }}), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString({{ expression }}), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString({{ expression }}), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ expression }} then 'true' when not {{ expression }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    replaceRegexpOne(toString({{ expression }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    {%- elif kind in ['zoned'] -%}
    (replaceRegexpOne(toString({{ expression }}, 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || '+00')
    {%- else -%}
    case
    when match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?Float') then case
    when toFloat64OrNull(toString({{ expression }})) - toFloat64OrNull(toString({{ expression }})) = 0 then case
    when abs(toFloat64OrNull(toString({{ expression }}))) < 1e16 and toFloat64OrNull(toString({{ expression }})) = floor(toFloat64OrNull(toString({{ expression }}))) then (if(abs(toFloat64OrNull(toString({{ expression }}))) between 1e19 and 9e20, toString(toFloat64OrNull(toString({{ expression }}))), toString(toInt128(if(abs(toFloat64OrNull(toString({{ expression }}))) < 1e38, toFloat64OrNull(toString({{ expression }})), 0)))) || '.0')
    else multiIf(
    match(toString(toFloat64OrNull(toString({{ expression }}))), '^-?(0[.]0000|[0-9]{17})'),
    if(toFloat64OrNull(toString({{ expression }})) < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString(toFloat64OrNull(toString({{ expression }}))), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs(toFloat64OrNull(toString({{ expression }}))) < 1,
    '-0' || toString(length(extract(toString(toFloat64OrNull(toString({{ expression }}))), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString(toFloat64OrNull(toString({{ expression }}))), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString(toFloat64OrNull(toString({{ expression }}))), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when toFloat64OrNull(toString({{ expression }})) < 0 then '-inf'
    when -abs(toFloat64OrNull(toString({{ expression }}))) < 0 then 'inf'
    when toFloat64OrNull(toString({{ expression }})) is not null then 'nan'
    end
    when match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?DateTime.*[A-Z]') then (replaceRegexpOne(toString(accurateCastOrNull({{ expression }}, 'DateTime64(6, \'UTC\')'), 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || '+00')
    when match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?DateTime') then replaceRegexpOne(toString({{ expression }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    else toString({{ expression }})
    end
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'date', 'other'] -%}
    toString({{ column }})
    {%- elif kind in ['decimal', 'timestamp'] -%}
    replaceRegexpOne(toString({{ column }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    {%- elif kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as Nullable(DOUBLE)) and {{ column }} = floor({{ column }}) then if(abs({{ column }}) between 1e19 and 9e20, toString({{ column }}), toString(toInt128(if(abs({{ column }}) < 1e38, {{ column }}, 0))))
    else multiIf(
    match(toString({{ column }}), '^-?(0[.]0000|[0-9]{17})'),
    if({{ column }} < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString({{ column }}), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs({{ column }}) < 1,
    '-0' || toString(length(extract(toString({{ column }}), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString({{ column }}), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString({{ column }}), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['zoned'] -%}
    replaceRegexpOne(toString({{ column }}, 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    {%- else -%}
    case
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Decimal') then replaceRegexpOne(toString({{ column }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Float') then case
    when toFloat64OrNull(toString({{ column }})) - toFloat64OrNull(toString({{ column }})) = 0 then case
    when abs(toFloat64OrNull(toString({{ column }}))) < cast('1e38' as Nullable(DOUBLE)) and toFloat64OrNull(toString({{ column }})) = floor(toFloat64OrNull(toString({{ column }}))) then if(abs(toFloat64OrNull(toString({{ column }}))) between 1e19 and 9e20, toString(toFloat64OrNull(toString({{ column }}))), toString(toInt128(if(abs(toFloat64OrNull(toString({{ column }}))) < 1e38, toFloat64OrNull(toString({{ column }})), 0))))
    else multiIf(
    match(toString(toFloat64OrNull(toString({{ column }}))), '^-?(0[.]0000|[0-9]{17})'),
    if(toFloat64OrNull(toString({{ column }})) < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString(toFloat64OrNull(toString({{ column }}))), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs(toFloat64OrNull(toString({{ column }}))) < 1,
    '-0' || toString(length(extract(toString(toFloat64OrNull(toString({{ column }}))), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString(toFloat64OrNull(toString({{ column }}))), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString(toFloat64OrNull(toString({{ column }}))), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when toFloat64OrNull(toString({{ column }})) < 0 then '-inf'
    when -abs(toFloat64OrNull(toString({{ column }}))) < 0 then 'inf'
    when toFloat64OrNull(toString({{ column }})) is not null then 'nan'
    end
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?DateTime.*[A-Z]') then replaceRegexpOne(toString(accurateCastOrNull({{ column }}, 'DateTime64(6, \'UTC\')'), 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?DateTime') then replaceRegexpOne(toString({{ column }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    else toString({{ column }})
    end
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__is_number(expression, kind) -%}
    {%- if kind in ['text', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['integer', 'decimal', 'float'] -%}
    true
    {%- else -%}
    (match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?U?Int[0-9]') or match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?Decimal') or match(toTypeName({{ expression }}), '^(LowCardinality[(])?(Nullable[(])?Float'))
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__is_rounded(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'boolean', 'date', 'timestamp', 'zoned', 'other'] -%}
    false
    {%- elif kind in ['float'] -%}
    abs({{ column }}) between if(match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Float32'), 16777216, 9007199254740992) and cast('1e+38' as Nullable(DOUBLE))
    {%- else -%}
    (match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Float') and abs(toFloat64OrNull(toString({{ column }}))) between if(match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Float32'), 16777216, 9007199254740992) and cast('1e+38' as Nullable(DOUBLE)))
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(MD5(ifNull({{ text }}, '')), 1, 8))), 32))
    {%- else -%}
    toInt64(bitShiftRight(reinterpretAsUInt64(reverse(substring(MD5(ifNull({{ text }}, '')), 1, 8))), 4))
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__whole_query(sql) -%}
    select * from (
    select * from ({{ sql }}
    ) settings join_use_nulls = 1, prefer_column_name_to_alias = 1, precise_float_parsing = 1, cast_string_to_date_time_mode = 'best_effort'
    )
{%- endmacro %}

{% macro clickhouse__create_table(name, query) -%}
    create table {{ name }} engine = MergeTree order by tuple() as {{ query }}
{%- endmacro %}

{% macro clickhouse__refusing(condition, message) -%}
    throwIf(ifNull({{ condition }}, 0), {{ message }}) = 0
{%- endmacro %}

{% macro clickhouse__regexp_part(text, pattern) -%}
    nullif(extract({{ text }}, '{{ pattern }}'), '')
{%- endmacro %}

{% macro clickhouse__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as Nullable(DOUBLE))
    {%- else -%}
    cast({{ column }} as Nullable(DOUBLE))
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__variance(number) -%}
    varPopStable({{ number }})
{%- endmacro %}

{% macro clickhouse__look_up(rows, key, value, wanted) -%}
    (select arrayMap(pair -> pair.2, arraySort(groupArray(tuple({{ key }}, toNullable({{ value }}))))) from {{ rows }})[
    indexOf((select arrayMap(pair -> pair.1, arraySort(groupArray(tuple({{ key }}, toNullable({{ value }}))))) from {{ rows }}), {{ wanted }})
    ]
{%- endmacro %}

{% macro clickhouse__ordered_list(value, position, condition) -%}
    arrayMap(pair -> pair.2, arraySort(groupArrayIf(tuple({{ position }}, {{ value }}), {{ condition }})))
{%- endmacro %}

{% macro clickhouse__one_list(values, condition) -%}
    anyIf({{ values }}, ifNull({{ condition }}, 0))
{%- endmacro %}

{% macro clickhouse__no_list() -%}
    []
{%- endmacro %}

{% macro clickhouse__list_item(values, position) -%}
    arrayElementOrNull({{ values }}, 1 + {{ position }})
{%- endmacro %}

{% macro clickhouse__list_length(values) -%}
    length({{ values }})
{%- endmacro %}

{% macro clickhouse__paired_rows(first, second, rows) -%}
    select {{ first }}, {{ second }} from {{ rows }} array join {{ first }}, {{ second }}
{%- endmacro %}

{% macro clickhouse__moment_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'decimal', 'date', 'other'] -%}
    toString({{ column }})
    {%- elif kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as Nullable(DOUBLE)) and {{ column }} = floor({{ column }}) then if(abs({{ column }}) between 1e19 and 9e20, toString({{ column }}), toString(toInt128(if(abs({{ column }}) < 1e38, {{ column }}, 0))))
    else multiIf(
    match(toString({{ column }}), '^-?(0[.]0000|[0-9]{17})'),
    if({{ column }} < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString({{ column }}), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs({{ column }}) < 1,
    '-0' || toString(length(extract(toString({{ column }}), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString({{ column }}), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString({{ column }}), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    replaceRegexpOne(toString({{ column }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    {%- elif kind in ['zoned'] -%}
    (replaceRegexpOne(toString({{ column }}, 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || '+00')
    {%- else -%}
    case
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?Float') then case
    when toFloat64OrNull(toString({{ column }})) - toFloat64OrNull(toString({{ column }})) = 0 then case
    when abs(toFloat64OrNull(toString({{ column }}))) < 1e16 and toFloat64OrNull(toString({{ column }})) = floor(toFloat64OrNull(toString({{ column }}))) then (if(abs(toFloat64OrNull(toString({{ column }}))) between 1e19 and 9e20, toString(toFloat64OrNull(toString({{ column }}))), toString(toInt128(if(abs(toFloat64OrNull(toString({{ column }}))) < 1e38, toFloat64OrNull(toString({{ column }})), 0)))) || '.0')
    else multiIf(
    match(toString(toFloat64OrNull(toString({{ column }}))), '^-?(0[.]0000|[0-9]{17})'),
    if(toFloat64OrNull(toString({{ column }})) < 0, '-', '') || replaceRegexpOne(replaceRegexpOne(extract(toString(toFloat64OrNull(toString({{ column }}))), '[1-9][0-9]*'), '^(.)', '\\1.'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || 'e' || if(
    abs(toFloat64OrNull(toString({{ column }}))) < 1,
    '-0' || toString(length(extract(toString(toFloat64OrNull(toString({{ column }}))), '[.](0*)')) + 1),
    '+' || toString(length(extract(toString(toFloat64OrNull(toString({{ column }}))), '[1-9][0-9]*')) - 1)
    ),
    replaceRegexpOne(replaceRegexpOne(toString(toFloat64OrNull(toString({{ column }}))), 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
    )
    end
    when toFloat64OrNull(toString({{ column }})) < 0 then '-inf'
    when -abs(toFloat64OrNull(toString({{ column }}))) < 0 then 'inf'
    when toFloat64OrNull(toString({{ column }})) is not null then 'nan'
    end
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?DateTime.*[A-Z]') then (replaceRegexpOne(toString(accurateCastOrNull({{ column }}, 'DateTime64(6, \'UTC\')'), 'UTC'), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1') || '+00')
    when match(toTypeName({{ column }}), '^(LowCardinality[(])?(Nullable[(])?DateTime') then replaceRegexpOne(toString({{ column }}), '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')
    else toString({{ column }})
    end
    {%- endif -%}
{%- endmacro %}

{% macro clickhouse__days_since_1970(date) -%}
    dateDiff('day', toDate32('1970-01-01'), {{ date }})
{%- endmacro %}

{% macro clickhouse__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
