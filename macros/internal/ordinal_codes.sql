{#- What the ordinal macros share. Inner names are prefixed, so that they capture none of the user's. -#}

{#- One column's rows of the lookup table, as a FROM item with its filter. -#}
{% macro _lookup_rows(lookup, column) -%}
    (select * from {{ lookup }}) as bertsort_lookup
    where lower(column_name) = lower({{ bertsort_sql._literal(column) }}) and value is not null
{%- endmacro %}


{#- A row's rank, or with `scale` its place between the first fit's bounds. -#}
{% macro _code_of_rank(scale) -%}
    {{ '(rank - scale_min) / coalesce(nullif(scale_max - scale_min, 0), 1)' if scale else 'rank' }}
{%- endmacro %}


{#- A query with one row for each value that has an answer: bertsort_value, bertsort_code. -#}
{% macro _ordinal_codes(lookup, column, options) -%}
    {%- set code = 'max(' ~ bertsort_sql._code_of_rank(options.scale) ~ ')' -%}
    select
        {{ bertsort_sql._value_text('value') }} as bertsort_value,
        {%- if options.special_codes %}
        case
            {%- for name, number in options.special_codes.items() %}
            when {{ code }} = {{ bertsort_sql._double(number) }} then {{ bertsort_sql._sql_error(
                'bertsort_sql: ' ~ name ~ '=' ~ number ~ " collides with a rank of column '" ~ column
                ~ "'. Choose a code far outside the ranks, such as -999."
            ) }}
            {%- endfor %}
            else coalesce({{ code }}, {{ bertsort_sql._double(options.special_codes.get('non_answer_code')) }})
        end
        {%- else %}
        {{ code }}
        {%- endif %} as bertsort_code
    from {{ bertsort_sql._lookup_rows(lookup, column) }}
        {%- if options.special_codes %} and coalesce(method, '') <> 'unranked'{% endif %}
    group by 1
{%- endmacro %}


{#- A FROM item with a row for each value: bertsort_code, bertsort_label. -#}
{% macro _ordinal_labels(lookup, column, options) -%}
    (
        select
            {{ bertsort_sql._code_of_rank(options.scale) }} as bertsort_code,
            coalesce(label, value) as bertsort_label
        from {{ bertsort_sql._lookup_rows(lookup, column) }}
    ) as bertsort_labels
{%- endmacro %}


{#- The final code of the text `value`, given the `code` found for it and whether none `is_missing`. -#}
{% macro _code_or_special(value, is_missing, code, options) -%}
    {%- if options.special_codes -%}
    case
        when {{ value }} is null then {{ bertsort_sql._double(options.special_codes.get('null_code')) }}
        when {{ is_missing }} then {{ bertsort_sql._double(options.special_codes.get('unknown_code')) }}
        else {{ code }}
    end
    {%- else -%}
    {{ code }}
    {%- endif -%}
{%- endmacro %}


{% macro _double(number) -%}
    cast({{ 'null' if number is none else number }} as {{ bertsort_sql._type('DOUBLE') }})
{%- endmacro %}
