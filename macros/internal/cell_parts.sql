{#- A time goes by its text, so that neither the column's type nor the session's zone counts. Other text gives NULL. -#}
{% macro _text_of_time(relation, column) %}
    {% set text = bertsort_sql._id_text(bertsort_sql._cell(relation, column, 'bertsort_rows')) %}
    {% if bertsort_sql._holds_times(relation, column) %}  {#- or infinity -#}
        {{ return('case when ' ~ text ~ " like '____-__-__%' then " ~ text ~ ' end') }}
    {% endif %}
    {{ return(bertsort_sql._regexp_part(text, bertsort_sql._utc_time_text())) }}
{% endmacro %}


{% macro _holds_times(relation, column) %}
    {{ return(bertsort_sql._kind_of(relation, column) in ['date', 'timestamp', 'zoned']) }}
{% endmacro %}


{% macro _calendar_part(text, part) %}
    {% set day = 'substring(' ~ text ~ ', 1, 10)' %}
    {% set parts = {
        'year': 'substring(' ~ text ~ ', 1, 4)',
        'month': 'substring(' ~ text ~ ', 6, 2)',
        'day': 'substring(' ~ text ~ ', 9, 2)',
        'weekday': 'mod(mod(' ~ bertsort_sql._days_since_1970(bertsort_sql._cast(day, 'DATE')) ~ ', 7) + 10, 7) + 1',
        'hour': 'substring(' ~ text ~ " || ' 00', 12, 2)",
    } %}
    {% if part not in parts %}
        {% do bertsort_sql._fail('parts_encode', "'" ~ part ~ "' is no part of a time. Choose from " ~ parts | join(', ') ~ '.') %}
    {% endif %}
    {{ return(bertsort_sql._cast(parts[part], 'BIGINT')) }}
{% endmacro %}


{% macro _warn_about_unread_times(relation, column, time) %}
    {% set values = not bertsort_sql._holds_times(relation, column) and bertsort_sql._some_cells(relation, column, time ~ ' is null') %}
    {% if values %}
        {% do bertsort_sql._warn("'" ~ column ~ "' has values whose calendar parts are NULL, since they are no times or have an offset from UTC: "
            ~ values ~ '. Cast the column to a timestamp, or write them as 2024-01-31 09:30.') %}
    {% endif %}
{% endmacro %}


{% macro _warn_about_new_choices(relation, column, key, boxes) %}
    {% set rest = namespace(sql='replace(' ~ key ~ ", '|', '||')") %}
    {% for choice in boxes.choices %}
        {% set rest.sql = 'replace(' ~ rest.sql ~ ', ' ~ bertsort_sql._key_of_choice(choice, boxes) ~ ", '')" %}
    {% endfor %}
    {% set values = bertsort_sql._some_cells(relation, column, 'length(replace(' ~ rest.sql ~ ", '|', '')) > 0") %}
    {% if values %}
        {% do bertsort_sql._warn("'" ~ column ~ "' has choices with no flag, in cells such as " ~ values
            ~ '. A refit gives them none. Add them to `choices` in ' ~ model.original_file_path ~ ', and in any table_profile of it.') %}
    {% endif %}
{% endmacro %}


{#- For a message: some cells that are not empty, of the rows that meet `condition`. -#}
{% macro _some_cells(relation, column, condition) %}
    {% if not bertsort_sql._can_check_rows(relation) %}{{ return('') }}{% endif %}
    {% set text, values = bertsort_sql._value_text(bertsort_sql._cell(relation, column, 'bertsort_rows')), [] %}
    {% set cells %}
        select distinct {{ bertsort_sql._in_quotes(text) }} as quoted from (select * from {{ relation }}) as bertsort_rows
        where {{ text }} <> '' and {{ condition }} limit 9
    {% endset %}
    {% for row in run_query(bertsort_sql._whole_query(cells)).rows %}{% do values.append(row[0][1:-1]) %}{% endfor %}
    {{ return(bertsort_sql._some_values(values | sort)) }}
{% endmacro %}


{#- A cell's text with no case and no blanks, and with a bar on both sides of each choice. -#}
{% macro _key_of_ticks(text, boxes) %}
    {% set key, wholes = namespace(sql="'|' || " ~ bertsort_sql._without_blanks(text) ~ " || '|'"), [] %}
    {#- A mark inside a choice joins nothing. The longest goes first, since it may hold another. -#}
    {% for choice in boxes.choices if bertsort_sql._as_one_choice(choice, boxes) != choice %}
        {% do wholes.append((0 - choice | replace(' ', '') | length, choice)) %}
    {% endfor %}
    {% for _, choice in wholes | sort(attribute='0') %}
        {% set key.sql = 'replace(' ~ key.sql ~ ', ' ~ bertsort_sql._plain_choice(choice) ~ ', '
            ~ bertsort_sql._plain_choice(bertsort_sql._as_one_choice(choice, boxes)) ~ ')' %}
    {% endfor %}
    {% for mark in boxes.joints %}
        {% set key.sql = 'replace(' ~ key.sql ~ ', ' ~ bertsort_sql._literal(mark) ~ ", '|')" %}
    {% endfor %}
    {{ return(key.sql) }}
{% endmacro %}


{% macro _key_of_choice(choice, boxes) %}
    {{ return("'|' || " ~ bertsort_sql._plain_choice(bertsort_sql._as_one_choice(choice, boxes)) ~ " || '|'") }}
{% endmacro %}


{% macro _as_one_choice(choice, boxes) %}
    {% set whole = namespace(text=choice) %}
    {% for mark in boxes.joints ~ '|' %}{% set whole.text = whole.text | replace(mark, '~') %}{% endfor %}
    {{ return(whole.text) }}
{% endmacro %}


{#- The engine lowers it, as it does the cell: some leave letters with accents alone. -#}
{% macro _plain_choice(choice) %}
    {{ return(bertsort_sql._without_blanks(bertsort_sql._value_text(bertsort_sql._literal(choice), 'text'))) }}
{% endmacro %}


{% macro _without_blanks(text) %}
    {{ return('replace(replace(lower(' ~ text ~ "), ' ', ''), " ~ bertsort_sql._literal('\r') ~ ", '')") }}
{% endmacro %}
