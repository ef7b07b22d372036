{#- Written by `make macros`, from bertsort_sql/dialects/duckdb.py. Edit that. -#}

{% macro duckdb__sql_type(type) -%}
    {{ return({}.get(type.split('(')[0], type)) }}
{%- endmacro %}

{% macro duckdb__value_text(expression, kind) -%}
    cast({{ expression }} as varchar) collate "binary"
{%- endmacro %}

{% macro duckdb__id_text(column, kind) -%}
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

{% macro duckdb__is_number(expression, kind) -%}
    regexp_full_match(lower(typeof({{ expression }})), 'u?(tiny|small|big|huge)?int(eger|[0-9]*)|(number|numeric|decimal)[(][0-9]+, ?0[)]|(number|(big)?numeric|decimal)([(][0-9, ]+[)])?|float[0-9]*|real|double( precision)?')
{%- endmacro %}

{% macro duckdb__is_rounded(column, kind) -%}
    abs(try_cast({{ column }} as double)) between case typeof({{ column }}) when 'FLOAT' then 16777216 when 'DOUBLE' then 9007199254740992 end and 1e+38
{%- endmacro %}

{% macro duckdb__md5_number(text, digits) -%}
    {%- if digits in [8] -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, 8) as bigint)
    {%- else -%}
    cast('0x' || substr(md5(coalesce({{ text }}, '')), 1, 15) as bigint)
    {%- endif -%}
{%- endmacro %}

{% macro duckdb__whole_query(sql) -%}
    {{ sql }}
{%- endmacro %}

{% macro duckdb__refusing(condition, message) -%}
    case when {{ condition }} then error({{ message }}) else true end
{%- endmacro %}

{% macro duckdb__regexp_part(text, pattern) -%}
    nullif(regexp_extract({{ text }}, '{{ pattern }}', 1), '')
{%- endmacro %}

{% macro duckdb__column_as_double(column, kind) -%}
    cast({{ column }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}

{% macro duckdb__text_key(text) -%}
    cast({{ text }} as varchar) collate "binary"
{%- endmacro %}

{% macro duckdb__same_id(stored, text) -%}
    {{ stored }} is not distinct from {{ text }}
{%- endmacro %}

{% macro duckdb__list_item(values, position) -%}
    {{ values }}[1 + {{ position }}]
{%- endmacro %}

{% macro duckdb__list_length(values) -%}
    len({{ values }})
{%- endmacro %}

{% macro duckdb__paired_rows(first, second, rows) -%}
    select unnest({{ first }}) as {{ first }}, unnest({{ second }}) as {{ second }} from {{ rows }}
{%- endmacro %}

{% macro duckdb__moment_text(column, kind) -%}
    {{ bertsort_sql._value_text(column, kind) }}
{%- endmacro %}

{% macro duckdb__days_since_1970(date) -%}
    ({{ date }} - date '1970-01-01')
{%- endmacro %}

{% macro duckdb__number_in(text) -%}
    cast({{ bertsort_sql._regexp_part(text, '^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$') }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
