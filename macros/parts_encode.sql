{#- bertsort_sql/encoding/cell_parts.py gives the same in Python. -#}
{% macro parts_encode(relation, times={}, tick_boxes={}) %}
    {% if times is not mapping or tick_boxes is not mapping %}
        {% do bertsort_sql._fail('parts_encode', "times and tick_boxes go by column, as in times={'sold_at': ['year', 'month']}.") %}
    {% endif %}
    {% do bertsort_sql._checked_columns('parts_encode', relation, times | list + tick_boxes | list) %}
    {#- No table holds these, so `bertsort-sql save` reads them from the model's config. -#}
    {% do config(meta={'bertsort_parts': {'times': times, 'tick_boxes': tick_boxes}}) %}

    {% set outputs = [] %}
    {% for column, parts in times.items() %}
        {% set time = bertsort_sql._text_of_time(relation, column) %}
        {% do bertsort_sql._warn_about_unread_times(relation, column, time) %}
        {% for part in bertsort_sql._as_list(parts) %}
            {% do outputs.append((column ~ '_' ~ part, bertsort_sql._calendar_part(time, part))) %}
        {% endfor %}
    {% endfor %}
    {% for column, boxes in tick_boxes.items() %}
        {% if boxes is not mapping or not boxes.get('choices') or not boxes.get('joints') or boxes.choices is string %}
            {% do bertsort_sql._fail('parts_encode', "give '" ~ column ~ "' its choices and the marks that join them, as in "
                ~ "{'choices': ['Monday', 'Friday'], 'joints': ',;'}.") %}
        {% endif %}
        {% set key = bertsort_sql._key_of_ticks(bertsort_sql._value_text(bertsort_sql._cell(relation, column, 'bertsort_rows')), boxes) %}
        {% do bertsort_sql._warn_about_new_choices(relation, column, key, boxes) %}
        {% for choice in boxes.choices %}
            {% set rest = 'replace(' ~ key ~ ", " ~ bertsort_sql._key_of_choice(choice, boxes) ~ ", '')" %}
            {% do outputs.append((column ~ '_has_' ~ choice, 'case when length(' ~ rest ~ ') < length(' ~ key ~ ') then 1 else 0 end')) %}
        {% endfor %}
    {% endfor %}

    {% set taken, items = bertsort_sql._built_columns(relation) or [], ['bertsort_rows.*'] %}
    {% for wanted, sql in outputs %}
        {% set free = namespace(name=wanted) %}
        {% for number in range(2, taken | length + 2) if free.name | lower in taken %}{% set free.name = wanted ~ '_' ~ number %}{% endfor %}
        {% do taken.append(free.name | lower) %}
        {% do items.append(sql ~ ' as ' ~ bertsort_sql._identifier(free.name)) %}
    {% endfor %}
    {{ return(bertsort_sql._whole_query('select\n    ' ~ items | join(',\n    ') ~ '\nfrom (select * from ' ~ relation ~ ') as bertsort_rows')) }}
{% endmacro %}
