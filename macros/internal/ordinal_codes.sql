{#-
    What the ordinal macros share. Inner names are prefixed, so that they capture none of the user's.

    A number is one value in any type: 2, 2.0 and 2.00. So a value whose exact text the lookup table
    lacks is looked up again as a number. Of texts, only a plain whole number counts as one: '1.10'
    may be a version, and '007' a code. bertsort_sql/lookup/same_value.py says the same for a fit.
-#}

{#- A row's rank, or with `scale` its place between the first fit's bounds. -#}
{% macro _code_of_rank(scale) -%}
    {{ '(rank - scale_min) / coalesce(nullif(scale_max - scale_min, 0), 1)' if scale else 'rank' }}
{%- endmacro %}


{#- What a cell's text is matched by. With no cell, that of the lookup table's own value. -#}
{% macro _value_key(cell={'sql': 'value', 'kind': 'text'}) %}
    {{ return(bertsort_sql._text_key(bertsort_sql._value_text(cell))) }}
{% endmacro %}


{#- A query with one row for each value that has an answer: bertsort_value, bertsort_code. -#}
{% macro _ordinal_codes(lookup, column, options) -%}
    {%- set code = 'max(' ~ bertsort_sql._code_of_rank(options.scale) ~ ')' -%}
    {%- set collisions = [] -%}
    {%- for name, number in options.special_codes.items() -%}
        {%- do collisions.append((code ~ ' = ' ~ bertsort_sql._double(number), 'bertsort_sql: ' ~ name ~ '=' ~ number
            ~ " collides with a rank of column '" ~ column ~ "'. Choose a code far outside the ranks, such as -999.")) -%}
    {%- endfor -%}
    {%- set answer = 'coalesce(' ~ code ~ ', ' ~ bertsort_sql._double(options.special_codes.get('non_answer_code')) ~ ')' -%}
    select
        {{ bertsort_sql._value_key() }} as bertsort_value,
        {{ bertsort_sql._unless(collisions, answer) if collisions else code }} as bertsort_code
    from {{ bertsort_sql._lookup_rows(lookup, column) }}
        {%- if options.special_codes %} and coalesce(method, '') <> 'unranked'{% endif %}
    group by 1
{%- endmacro %}


{#- A query with one stored spelling, bertsort_spelling, for each bertsort_number that has one rank. -#}
{% macro _stored_numbers(lookup, column) -%}
    select bertsort_number, min(bertsort_text) as bertsort_spelling
    from (
        select
            {{ bertsort_sql._number_in(bertsort_sql._value_text('value', 'text')) }} as bertsort_number,
            {{ bertsort_sql._value_key() }} as bertsort_text,
            rank as bertsort_rank
        from {{ bertsort_sql._lookup_rows(lookup, column) }}
    ) as bertsort_spellings
    where bertsort_number is not null
    group by bertsort_number
    having count(distinct bertsort_rank) <= 1
{%- endmacro %}


{#- The ways to find a cell's code, in order. Each has `rows` of bertsort_value and bertsort_code, and a
    `key` among them that must equal `wanted`. Where it can find nothing, the second is left out. -#}
{% macro _ways_to_a_code(lookup, column, cell, options) %}
    {% set codes = '(' ~ bertsort_sql._ordinal_codes(lookup, column, options) ~ ')' %}
    {% set ways = [{'rows': codes, 'key': 'bertsort_value', 'wanted': bertsort_sql._value_key(cell)}] %}
    {% set numbers = '(' ~ bertsort_sql._stored_numbers(lookup, column) ~ ') as bertsort_numbers' %}
    {% if bertsort_sql._may_hold_numbers(lookup, column) %}
        {% set rows %}(
            select bertsort_number, bertsort_value, bertsort_code
            from {{ numbers }} inner join {{ codes }} as bertsort_codes on bertsort_value = bertsort_spelling
        ){% endset %}
        {% do ways.append({'rows': rows, 'key': 'bertsort_number', 'wanted': bertsort_sql._number_of(cell)}) %}
    {% endif %}
    {{ return(ways + [bertsort_sql._way_by_spelling(lookup, column, cell, options)]) }}
{% endmacro %}


{#- The final code of a cell. `found` has, for each way, SQL for the value that it found and for its code. -#}
{% macro _final_code(cell, found, options) -%}
    case
        when ({{ cell.sql }}) is null then {{ bertsort_sql._double(options.special_codes.get('null_code')) }}
        {%- for value, code in found %}
        when {{ value }} is not null then {{ code }}
        {%- endfor %}
        else {{ bertsort_sql._double(options.special_codes.get('unknown_code')) }}
    end
{%- endmacro %}
