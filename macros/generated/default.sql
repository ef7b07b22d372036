{#- Written by `make macros`, from bertsort_sql/dialects/portable.py. Edit that. -#}

{% macro default__sql_type(type) -%}
    {{ return({'VARCHAR': dbt.type_string(), 'DOUBLE': 'double precision', 'FLOAT': 'real', 'HUGEINT': 'numeric(38, 0)'}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro default__value_text(expression, kind) -%}
    {%- if kind in ['float'] -%}
    case
    when {{ expression }} - {{ expression }} = 0 then case
    when abs({{ expression }}) < 1e16 and {{ expression }} = floor({{ expression }}) then (cast(cast({{ expression }} as numeric(38, 0)) as {{ dbt.type_string() }}) || '.0')
    else case
    when cast({{ expression }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ expression }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ expression }} as {{ dbt.type_string() }})
    end
    end
    when {{ expression }} < 0 then '-inf'
    when -abs({{ expression }}) < 0 then 'inf'
    when {{ expression }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ expression }} then 'true' when not {{ expression }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    case
    when cast({{ expression }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ expression }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ expression }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ expression }} as {{ dbt.type_string() }})
    end
    {%- elif kind in ['zoned'] -%}
    (case
    when cast(({{ expression }} at time zone 'UTC') as {{ dbt.type_string() }}) like '%.%' and lower(cast(({{ expression }} at time zone 'UTC') as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast(({{ expression }} at time zone 'UTC') as {{ dbt.type_string() }}), '0'), '.') else cast(({{ expression }} at time zone 'UTC') as {{ dbt.type_string() }})
    end || '+00')
    {%- else -%}
    cast({{ expression }} as {{ dbt.type_string() }})
    {%- endif -%}
{%- endmacro %}

{% macro default__id_text(column, kind) -%}
    {%- if kind in ['text', 'integer', 'date', 'other'] -%}
    cast({{ column }} as {{ dbt.type_string() }})
    {%- elif kind in ['decimal', 'timestamp'] -%}
    case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end
    {%- elif kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as double precision) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as numeric(38, 0)) as {{ dbt.type_string() }})
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end as double precision) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end) > 16 or lower(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['zoned'] -%}
    case
    when cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }}) like '%.%' and lower(cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }}), '0'), '.') else cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }})
    end
    {%- else -%}
    {{ bertsort_sql._require_kind(column) }}cast({{ column }} as {{ dbt.type_string() }})
    {%- endif -%}
{%- endmacro %}

{% macro default__is_number(expression, kind) -%}
    {%- if kind in ['integer', 'decimal', 'float'] -%}
    true
    {%- else -%}
    false
    {%- endif -%}
{%- endmacro %}

{% macro default__is_rounded(column, kind) -%}
    {%- if kind in ['float'] -%}
    (abs({{ column }}) + cast(1 as real) - abs({{ column }}) in (0, 2) and abs({{ column }}) <= cast('1e+38' as double precision))
    {%- else -%}
    false
    {%- endif -%}
{%- endmacro %}

{% macro default__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    (cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 1, 1))', "'123456789abcdef'") }} as bigint) * 268435456 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 2, 1))', "'123456789abcdef'") }} as bigint) * 16777216 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 3, 1))', "'123456789abcdef'") }} as bigint) * 1048576 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 4, 1))', "'123456789abcdef'") }} as bigint) * 65536 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 5, 1))', "'123456789abcdef'") }} as bigint) * 4096 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 6, 1))', "'123456789abcdef'") }} as bigint) * 256 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 7, 1))', "'123456789abcdef'") }} as bigint) * 16 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 8, 1))', "'123456789abcdef'") }} as bigint) * 1)
    {%- else -%}
    (cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 1, 1))', "'123456789abcdef'") }} as bigint) * 72057594037927936 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 2, 1))', "'123456789abcdef'") }} as bigint) * 4503599627370496 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 3, 1))', "'123456789abcdef'") }} as bigint) * 281474976710656 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 4, 1))', "'123456789abcdef'") }} as bigint) * 17592186044416 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 5, 1))', "'123456789abcdef'") }} as bigint) * 1099511627776 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 6, 1))', "'123456789abcdef'") }} as bigint) * 68719476736 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 7, 1))', "'123456789abcdef'") }} as bigint) * 4294967296 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 8, 1))', "'123456789abcdef'") }} as bigint) * 268435456 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 9, 1))', "'123456789abcdef'") }} as bigint) * 16777216 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 10, 1))', "'123456789abcdef'") }} as bigint) * 1048576 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 11, 1))', "'123456789abcdef'") }} as bigint) * 65536 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 12, 1))', "'123456789abcdef'") }} as bigint) * 4096 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 13, 1))', "'123456789abcdef'") }} as bigint) * 256 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 14, 1))', "'123456789abcdef'") }} as bigint) * 16 + cast({{ dbt.position('lower(substring(' ~ dbt.hash('coalesce(' ~ text ~ ", '')") ~ ', 15, 1))', "'123456789abcdef'") }} as bigint) * 1)
    {%- endif -%}
{%- endmacro %}

{% macro default__whole_query(sql) -%}
    {{ bertsort_sql._require_exact_texts() }}{{ sql }}
{%- endmacro %}

{% macro default__create_table(name, query) -%}
    create table {{ name }} as {{ query }}
{%- endmacro %}

{% macro default__refusing(condition, message) -%}
    coalesce(cast(case when {{ condition }} then {{ message }} end as integer), 1) = 1
{%- endmacro %}

{% macro default__regexp_part(text, pattern) -%}
    {{ bertsort_sql._lacks_patterns() }}
{%- endmacro %}

{% macro default__column_as_double(column, kind) -%}
    {%- if kind in ['boolean'] -%}
    cast(case when {{ column }} then 1 when not {{ column }} then 0 end as double precision)
    {%- else -%}
    cast({{ column }} as double precision)
    {%- endif -%}
{%- endmacro %}

{% macro default__variance(number) -%}
    var_pop({{ number }})
{%- endmacro %}

{% macro default__text_key(text) -%}
    {{ text }}
{%- endmacro %}

{% macro default__same_id(stored, text) -%}
    {{ bertsort_sql._row_part(bertsort_sql._text_key(stored)) }} = {{ bertsort_sql._row_part(bertsort_sql._text_key(text)) }}
{%- endmacro %}

{% macro default__look_up(rows, key, value, wanted) -%}
    (select max({{ value }}) from {{ rows }} where {{ key }} = {{ wanted }})
{%- endmacro %}

{% macro default__ordered_list(value, position, condition) -%}
    array_agg({{ value }} order by {{ position }}) filter (where {{ condition }})
{%- endmacro %}

{% macro default__one_list(values, condition) -%}
    max(case when {{ condition }} then {{ values }} end)
{%- endmacro %}

{% macro default__no_list() -%}
    null
{%- endmacro %}

{% macro default__list_item(values, position) -%}
    {{ bertsort_sql._require_lists_from_one() }}{{ values }}[1 + {{ position }}]
{%- endmacro %}

{% macro default__list_length(values) -%}
    cardinality({{ values }})
{%- endmacro %}

{% macro default__paired_rows(first, second, rows) -%}
    select pair.{{ first }}, pair.{{ second }}
    from {{ rows }} as listed
    cross join unnest(listed.{{ first }}, listed.{{ second }}) as pair({{ first }}, {{ second }})
{%- endmacro %}

{% macro default__most_seen_rows() -%}
    50000
{%- endmacro %}

{% macro default__moment_text(column, kind) -%}
    {%- if kind in ['float'] -%}
    case
    when {{ column }} - {{ column }} = 0 then case
    when abs({{ column }}) < cast('1e38' as double precision) and {{ column }} = floor({{ column }}) then cast(cast({{ column }} as numeric(38, 0)) as {{ dbt.type_string() }})
    else case when coalesce(cast(case when cast(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end as double precision) <> {{ column }} or abs({{ column }}) < 1e-4
    or length(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end) > 16 or lower(case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end) like '%e%' then 'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.' end as integer), 1) = 1 then case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end end
    end
    when {{ column }} < 0 then '-inf'
    when -abs({{ column }}) < 0 then 'inf'
    when {{ column }} is not null then 'nan'
    end
    {%- elif kind in ['boolean'] -%}
    case when {{ column }} then 'true' when not {{ column }} then 'false' end
    {%- elif kind in ['timestamp'] -%}
    case
    when cast({{ column }} as {{ dbt.type_string() }}) like '%.%' and lower(cast({{ column }} as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast({{ column }} as {{ dbt.type_string() }}), '0'), '.') else cast({{ column }} as {{ dbt.type_string() }})
    end
    {%- elif kind in ['zoned'] -%}
    (case
    when cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }}) like '%.%' and lower(cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }})) not like '%e%'
    then rtrim(rtrim(cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }}), '0'), '.') else cast(({{ column }} at time zone 'UTC') as {{ dbt.type_string() }})
    end || '+00')
    {%- else -%}
    cast({{ column }} as {{ dbt.type_string() }})
    {%- endif -%}
{%- endmacro %}

{% macro default__days_since_1970(date) -%}
    {{ dbt.datediff("cast('1970-01-01' as date)", date, 'day') }}
{%- endmacro %}

{% macro default__hash_bucket(text, n_buckets) -%}
    mod({{ bertsort_sql._md5_number(text, 8) }}, {{ n_buckets }})
{%- endmacro %}

{% macro default__row_part(text) -%}
    coalesce('=' || {{ text }}, '')
{%- endmacro %}

{% macro default__joined_row_hash(parts) -%}
    {{ bertsort_sql._md5_number(parts, 15) }}
{%- endmacro %}

{% macro default__is_finite(number) -%}
    {{ number }} - {{ number }} = 0
{%- endmacro %}

{% macro default__is_infinite(number) -%}
    (not {{ bertsort_sql._is_finite(number) }} and -abs({{ number }}) < 0)
{%- endmacro %}

{% macro default__time_number(text) -%}
    coalesce(cast({{ bertsort_sql._days_since_1970('cast(' ~ bertsort_sql._regexp_part(text, '^((?:[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29))(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?(?:Z|[+]00(?::?00)?)?)?$') ~ ' as ' ~ bertsort_sql._type('DATE') ~ ')') }} as {{ bertsort_sql._type('DOUBLE') }}) * 86400 + coalesce(cast({{ bertsort_sql._regexp_part(text, '^.{10}[T ]([0-9]{2})') }} as {{ bertsort_sql._type('DOUBLE') }}), 0) * 3600 + coalesce(cast({{ bertsort_sql._regexp_part(text, '^.{10}[T ].{2}:([0-9]{2})') }} as {{ bertsort_sql._type('DOUBLE') }}), 0) * 60 + coalesce(cast({{ bertsort_sql._regexp_part(text, '^.{10}[T ].{5}:([0-9]{2}(?:[.][0-9]{1,3})?)') }} as {{ bertsort_sql._type('DOUBLE') }}), 0) * 1, cast({{ bertsort_sql._regexp_part(text, '^(-?[0-9]{1,30}(?:[.][0-9]+)?(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }}))
{%- endmacro %}

{% macro default__number_in(text) -%}
    cast(case
    when replace(replace(replace(replace(replace(replace(replace(replace(replace(replace({{ text }}, '0', ''), '1', ''), '2', ''), '3', ''), '4', ''), '5', ''), '6', ''), '7', ''), '8', ''), '9', '') in ('', '-', '.', '-.') and length({{ text }}) <= 15
    and replace({{ text }}, '-', '') <> '' and {{ text }} not like '_%-%' and {{ text }} not like '%.'
    and (replace({{ text }}, '-', '') not like '0_%' or replace({{ text }}, '-', '') like '0.%')
    then {{ text }}
    end as double precision)
{%- endmacro %}

{% macro default__number_of(expression, kind) -%}
    case
    when {{ bertsort_sql._is_number(expression, kind) }}
    or {{ bertsort_sql._value_text(expression, kind) }} not like '%.%' and {{ bertsort_sql._value_text(expression, kind) }} not like '%e%'
    then {{ bertsort_sql._number_in(bertsort_sql._value_text(expression, kind)) }}
    end
{%- endmacro %}
