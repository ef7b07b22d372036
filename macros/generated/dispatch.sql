{#- Written by `make macros`, from bertsort_sql/dialects/base.py. Edit that. -#}

{% macro _value_text(cell, kind=none) -%}
    {{ return(adapter.dispatch('value_text', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('value_text', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _id_text(cell, kind=none) -%}
    {{ return(adapter.dispatch('id_text', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('id_text', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _is_number(cell, kind=none) -%}
    {{ return(adapter.dispatch('is_number', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('is_number', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _is_rounded(cell, kind=none) -%}
    {{ return(adapter.dispatch('is_rounded', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('is_rounded', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _md5_number(text, digits) -%}
    {{ return(adapter.dispatch('md5_number', 'bertsort_sql')(text, digits)) }}
{%- endmacro %}

{% macro _whole_query(sql) -%}
    {{ return(bertsort_sql._if_it_fits(adapter.dispatch('whole_query', 'bertsort_sql')(sql))) }}
{%- endmacro %}

{% macro _create_table(name, query) -%}
    {{ return(adapter.dispatch('create_table', 'bertsort_sql')(name, query)) }}
{%- endmacro %}

{% macro _refusing(condition, message) -%}
    {{ return(adapter.dispatch('refusing', 'bertsort_sql')(condition, message)) }}
{%- endmacro %}

{% macro _regexp_part(text, pattern) -%}
    {{ return(adapter.dispatch('regexp_part', 'bertsort_sql')(text, pattern)) }}
{%- endmacro %}

{% macro _column_as_double(cell, kind=none) -%}
    {{ return(adapter.dispatch('column_as_double', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('column_as_double', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _variance(number) -%}
    {{ return(adapter.dispatch('variance', 'bertsort_sql')(number)) }}
{%- endmacro %}

{% macro _text_key(text) -%}
    {{ return(adapter.dispatch('text_key', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro _same_id(stored, text) -%}
    {{ return(adapter.dispatch('same_id', 'bertsort_sql')(stored, text)) }}
{%- endmacro %}

{% macro _look_up(rows, key, value, wanted) -%}
    {{ return(adapter.dispatch('look_up', 'bertsort_sql')(rows, key, value, wanted)) }}
{%- endmacro %}

{% macro _ordered_list(value, position, condition) -%}
    {{ return(adapter.dispatch('ordered_list', 'bertsort_sql')(value, position, condition)) }}
{%- endmacro %}

{% macro _one_list(values, condition) -%}
    {{ return(adapter.dispatch('one_list', 'bertsort_sql')(values, condition)) }}
{%- endmacro %}

{% macro _no_list() -%}
    {{ return(adapter.dispatch('no_list', 'bertsort_sql')()) }}
{%- endmacro %}

{% macro _list_item(values, position) -%}
    {{ return(adapter.dispatch('list_item', 'bertsort_sql')(values, position)) }}
{%- endmacro %}

{% macro _list_length(values) -%}
    {{ return(adapter.dispatch('list_length', 'bertsort_sql')(values)) }}
{%- endmacro %}

{% macro _paired_rows(first, second, rows) -%}
    {{ return(adapter.dispatch('paired_rows', 'bertsort_sql')(first, second, rows)) }}
{%- endmacro %}

{% macro _most_seen_rows() -%}
    {{ return(adapter.dispatch('most_seen_rows', 'bertsort_sql')()) }}
{%- endmacro %}

{% macro _moment_text(cell, kind=none) -%}
    {{ return(adapter.dispatch('moment_text', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('moment_text', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}

{% macro _days_since_1970(date) -%}
    {{ return(adapter.dispatch('days_since_1970', 'bertsort_sql')(date)) }}
{%- endmacro %}

{% macro _hash_bucket(text, n_buckets) -%}
    {{ return(adapter.dispatch('hash_bucket', 'bertsort_sql')(text, n_buckets)) }}
{%- endmacro %}

{% macro _row_part(text) -%}
    {{ return(adapter.dispatch('row_part', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro _joined_row_hash(parts) -%}
    {{ return(adapter.dispatch('joined_row_hash', 'bertsort_sql')(parts)) }}
{%- endmacro %}

{% macro _is_finite(number) -%}
    {{ return(adapter.dispatch('is_finite', 'bertsort_sql')(number)) }}
{%- endmacro %}

{% macro _is_infinite(number) -%}
    {{ return(adapter.dispatch('is_infinite', 'bertsort_sql')(number)) }}
{%- endmacro %}

{% macro _time_number(text) -%}
    {{ return(adapter.dispatch('time_number', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro _number_in(text) -%}
    {{ return(adapter.dispatch('number_in', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro _number_of(cell, kind=none) -%}
    {{ return(adapter.dispatch('number_of', 'bertsort_sql')(cell.sql, cell.kind) if cell is mapping else adapter.dispatch('number_of', 'bertsort_sql')(cell, kind)) }}
{%- endmacro %}
