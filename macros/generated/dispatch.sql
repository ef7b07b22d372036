{#- Written by `make macros`, from bertsort_sql/engines/base.py. Edit that. -#}

{% macro _value_text(expression) -%}
    {{ return(adapter.dispatch('value_text', 'bertsort_sql')(expression)) }}
{%- endmacro %}

{% macro default__value_text(expression) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _id_text(column) -%}
    {{ return(adapter.dispatch('id_text', 'bertsort_sql')(column)) }}
{%- endmacro %}

{% macro default__id_text(column) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _is_number(expression) -%}
    {{ return(adapter.dispatch('is_number', 'bertsort_sql')(expression)) }}
{%- endmacro %}

{% macro default__is_number(expression) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _md5_number(text, digits) -%}
    {{ return(adapter.dispatch('md5_number', 'bertsort_sql')(text, digits)) }}
{%- endmacro %}

{% macro default__md5_number(text, digits) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _fail(message, sql_type) -%}
    {{ return(adapter.dispatch('fail', 'bertsort_sql')(message, sql_type)) }}
{%- endmacro %}

{% macro default__fail(message, sql_type) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _regexp_part(text, pattern) -%}
    {{ return(adapter.dispatch('regexp_part', 'bertsort_sql')(text, pattern)) }}
{%- endmacro %}

{% macro default__regexp_part(text, pattern) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _column_as_double(column) -%}
    {{ return(adapter.dispatch('column_as_double', 'bertsort_sql')(column)) }}
{%- endmacro %}

{% macro default__column_as_double(column) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _same_id(stored, column) -%}
    {{ return(adapter.dispatch('same_id', 'bertsort_sql')(stored, column)) }}
{%- endmacro %}

{% macro default__same_id(stored, column) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _look_up(rows, key, value, wanted) -%}
    {{ return(adapter.dispatch('look_up', 'bertsort_sql')(rows, key, value, wanted)) }}
{%- endmacro %}

{% macro default__look_up(rows, key, value, wanted) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _ordered_list(value, position, condition) -%}
    {{ return(adapter.dispatch('ordered_list', 'bertsort_sql')(value, position, condition)) }}
{%- endmacro %}

{% macro default__ordered_list(value, position, condition) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _fold_value(values, key_text) -%}
    {{ return(adapter.dispatch('fold_value', 'bertsort_sql')(values, key_text)) }}
{%- endmacro %}

{% macro default__fold_value(values, key_text) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _unnest_pair(first, second) -%}
    {{ return(adapter.dispatch('unnest_pair', 'bertsort_sql')(first, second)) }}
{%- endmacro %}

{% macro default__unnest_pair(first, second) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _moment_text(column) -%}
    {{ return(adapter.dispatch('moment_text', 'bertsort_sql')(column)) }}
{%- endmacro %}

{% macro default__moment_text(column) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _days_since_1970(date) -%}
    {{ return(adapter.dispatch('days_since_1970', 'bertsort_sql')(date)) }}
{%- endmacro %}

{% macro default__days_since_1970(date) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _hash_bucket(text, n_buckets) -%}
    {{ return(adapter.dispatch('hash_bucket', 'bertsort_sql')(text, n_buckets)) }}
{%- endmacro %}

{% macro default__hash_bucket(text, n_buckets) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _row_part(text) -%}
    {{ return(adapter.dispatch('row_part', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro default__row_part(text) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _joined_row_hash(parts) -%}
    {{ return(adapter.dispatch('joined_row_hash', 'bertsort_sql')(parts)) }}
{%- endmacro %}

{% macro default__joined_row_hash(parts) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _number_in(text) -%}
    {{ return(adapter.dispatch('number_in', 'bertsort_sql')(text)) }}
{%- endmacro %}

{% macro default__number_in(text) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}

{% macro _number_of(expression) -%}
    {{ return(adapter.dispatch('number_of', 'bertsort_sql')(expression)) }}
{%- endmacro %}

{% macro default__number_of(expression) -%}
    {{ return(bertsort_sql._unsupported_adapter()) }}
{%- endmacro %}
