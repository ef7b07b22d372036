{#- Written by `make macros`, from bertsort_sql/engines/duckdb.py. Edit that. -#}

{% macro duckdb__sql_type(type) -%}
    {{ return({}.get(type, type)) }}
{%- endmacro %}

{% macro duckdb__value_text(expression) -%}
    cast({{ expression }} as varchar) collate "binary"
{%- endmacro %}

{% macro duckdb__id_text(column) -%}
    case
    when typeof({{ column }}) in ('FLOAT', 'DOUBLE')
    and abs(try_cast({{ column }} as double)) < 1e38 and try_cast({{ column }} as double) = floor(try_cast({{ column }} as double))
    then cast(cast(try_cast({{ column }} as double) as hugeint) as varchar)
    when typeof({{ column }}) like 'DECIMAL(%)' and contains(cast({{ column }} as varchar) collate "binary", '.')
    then rtrim(rtrim(regexp_replace(cast({{ column }} as varchar) collate "binary", '^(-?)[.]', '\10.'), '0'), '.')
    when typeof({{ column }}) = 'TIMESTAMP WITH TIME ZONE'
    then cast(make_timestamp(epoch_us(try_cast({{ column }} as timestamptz))) as varchar)
    else cast({{ column }} as varchar) collate "binary"
    end
{%- endmacro %}

{% macro duckdb__is_number(expression) -%}
    regexp_full_match(typeof({{ expression }}), 'U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|FLOAT|DOUBLE|DECIMAL.*[)]')
{%- endmacro %}

{% macro duckdb__md5_number(text, digits) -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, {{ digits }}) as bigint)
{%- endmacro %}

{% macro duckdb__fail(message, sql_type) -%}
    error({{ message }})
{%- endmacro %}

{% macro duckdb__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, '{{ pattern }}', 1), '')
{%- endmacro %}

{% macro duckdb__column_as_double(column) -%}
    cast({{ column }} as DOUBLE)
{%- endmacro %}

{% macro duckdb__same_id(stored, column) -%}
    {{ stored }} is not distinct from case
    when typeof({{ column }}) in ('FLOAT', 'DOUBLE')
    and abs(try_cast({{ column }} as double)) < 1e38 and try_cast({{ column }} as double) = floor(try_cast({{ column }} as double))
    then cast(cast(try_cast({{ column }} as double) as hugeint) as varchar)
    when typeof({{ column }}) like 'DECIMAL(%)' and contains(cast({{ column }} as varchar) collate "binary", '.')
    then rtrim(rtrim(regexp_replace(cast({{ column }} as varchar) collate "binary", '^(-?)[.]', '\10.'), '0'), '.')
    when typeof({{ column }}) = 'TIMESTAMP WITH TIME ZONE'
    then cast(make_timestamp(epoch_us(try_cast({{ column }} as timestamptz))) as varchar)
    else cast({{ column }} as varchar) collate "binary"
    end
{%- endmacro %}

{% macro duckdb__look_up(rows, key, value, wanted) -%}
    (select max({{ value }}) from {{ rows }} where {{ key }} = {{ wanted }})
{%- endmacro %}

{% macro duckdb__ordered_list(value, position, condition) -%}
    array_agg({{ value }} order by {{ position }}) filter (where {{ condition }})
{%- endmacro %}

{% macro duckdb__fold_value(values, key_text) -%}
    {{ values }}[1 + cast('0x' || substr(md5(coalesce({{ key_text }}, '')), 1, 8) as bigint) % len({{ values }})]
{%- endmacro %}

{% macro duckdb__unnest_pair(first, second) -%}
    unnest({{ first }}) as {{ first }}, unnest({{ second }}) as {{ second }}
{%- endmacro %}

{% macro duckdb__moment_text(column) -%}
    cast({{ column }} as varchar) collate "binary"
{%- endmacro %}

{% macro duckdb__days_since_1970(date) -%}
    ({{ date }} - date '1970-01-01')
{%- endmacro %}

{% macro duckdb__hash_bucket(text, n_buckets) -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, 8) as bigint) % {{ n_buckets }}
{%- endmacro %}

{% macro duckdb__row_part(text) -%}
    coalesce('=' || {{ text }}, '')
{%- endmacro %}

{% macro duckdb__joined_row_hash(parts) -%}
    cast('0x' || substr(md5(coalesce({{ parts }}, '')), 1, 15) as bigint)
{%- endmacro %}

{% macro duckdb__number_in(text) -%}
    cast(nullif(regexp_extract({{ text }}, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$', 1), '') as DOUBLE)
{%- endmacro %}

{% macro duckdb__number_of(expression) -%}
    case
    when regexp_full_match(typeof({{ expression }}), 'U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|FLOAT|DOUBLE|DECIMAL.*[)]') or cast({{ expression }} as varchar) collate "binary" not like '%.%' and cast({{ expression }} as varchar) collate "binary" not like '%e%'
    then cast(nullif(regexp_extract(cast({{ expression }} as varchar) collate "binary", '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$', 1), '') as DOUBLE)
    end
{%- endmacro %}
