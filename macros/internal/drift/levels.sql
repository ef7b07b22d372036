{#-
    What table_profile and no_drift share: each cell's level, as bertsort_sql/api/drift/tallies.py has it.
    `fit` is the profile's summary. A column is known by its `place` in `fit.columns`, from 1.
-#}

{#- A condition: whether `place` is that of a column with one of these roles. -#}
{% macro _has_role(fit, roles, place='place') %}
    {% set places = [] %}
    {% for column in fit.columns %}{% do places.extend([loop.index] if fit.roles[column] in roles else []) %}{% endfor %}
    {{ return(place ~ ' in (' ~ (places or [0]) | join(', ') ~ ')') }}
{% endmacro %}


{#- SQL for a column's `text`, and for its `amount` if it has one: a number, or a year. -#}
{% macro _profiled_cell(relation, column, role) %}
    {% set cell = bertsort_sql._cell(relation, column, 'bertsort_rows') %}
    {% set text = bertsort_sql._id_text(cell) if role in ['flags', 'id', 'boolean', 'time'] else bertsort_sql._value_text(cell) %}
    {% if role == 'number' %}
        {% set is_typed = bertsort_sql._kind_of(relation, column) in bertsort_sql._number_kinds() + ['boolean'] %}
        {% set number = bertsort_sql._column_as_double(cell) if is_typed else bertsort_sql._number_in('trim(' ~ text ~ ')') %}
        {{ return({'text': 'nullif(' ~ text ~ ", 'nan')", 'amount': 'case when ' ~ bertsort_sql._is_finite(number) ~ ' then ' ~ number ~ ' end'}) }}
    {% elif role == 'time' %}
        {% set year = bertsort_sql._calendar_part(bertsort_sql._text_of_time(relation, column), 'year') %}
        {{ return({'text': 'nullif(' ~ text ~ ", '')", 'amount': bertsort_sql._double(year)}) }}
    {% elif role == 'boolean' %}
        {% set forms = {'0': [], '1': []} %}
        {% for family, form in bertsort_sql._key_forms() if family in forms %}{% do forms[family].append("'" ~ form ~ "'") %}{% endfor %}
        {{ return({'text': 'case when ' ~ text ~ ' in (' ~ forms['1'] | join(', ') ~ ") then 'true' when "
            ~ text ~ ' in (' ~ forms['0'] | join(', ') ~ ") then 'false' else " ~ text ~ ' end'}) }}
    {% endif %}
    {{ return({'text': text}) }}
{% endmacro %}


{#- Select items for the `cells`: text_1, amount_1 and so on, and the `key_text`. -#}
{% macro _cell_items(cells, key_text) -%}
    {{ key_text or bertsort_sql._typed_literal(none) }} as key_text
    {%- for cell in cells %},
    {{ cell.text }} as text_{{ loop.index }}{{ ', ' ~ cell.amount ~ ' as amount_' ~ loop.index if cell.get('amount') }}
    {%- endfor %}
{%- endmacro %}


{#- What a row is known by, from those items. -#}
{% macro _hash_of_cells(cells) %}
    {% set names = ['key_text'] %}
    {% for _ in cells %}{% do names.append('text_' ~ loop.index) %}{% endfor %}
    {{ return(bertsort_sql._row_hash(names)) }}
{% endmacro %}


{#- The record has the rows whose hash this divides. -#}
{% macro _recorded_one_in(n_rows) %}
    {{ return(bertsort_sql._cast('ceil(' ~ bertsort_sql._double(n_rows) ~ ' / ' ~ bertsort_sql._profile_format().most_recorded_rows ~ ')', 'BIGINT')) }}
{% endmacro %}


{#- A query with a row for each cell of `rows`, which is read once: place, cell_text, amount and the `carried` columns. -#}
{% macro _one_row_a_cell(rows, cells, carried) -%}
    select
        place, {{ carried }},
        case place {%- for _ in cells %} when {{ loop.index }} then text_{{ loop.index }}{% endfor %} end as cell_text,
        case place when 0 then {{ bertsort_sql._double(none) }}
            {%- for cell in cells %}{{ ' when ' ~ loop.index ~ ' then amount_' ~ loop.index if cell.get('amount') }}{% endfor %} end as amount
    from {{ rows }} cross join ({{ bertsort_sql._numbers(cells | length, 'place', 1) }}) as places
{%- endmacro %}


{#- A query that gives the cells of `rows` a `kind` and an `id`. A number comes with its `bin`. Only a cell of tick boxes can get several. -#}
{% macro _with_levels(rows, fit, carried) -%}
    select
        place, {{ carried }}, cell_text, amount,
        {{ bertsort_sql._cast("case when cell_text is null then 'missing' when amount is null and "
            ~ bertsort_sql._has_role(fit, ['number', 'time']) ~ " then 'unreadable' else 'level' end", 'VARCHAR') }} as kind,
        case
            when {{ bertsort_sql._has_role(fit, ['number']) }} then bin
            when {{ bertsort_sql._has_role(fit, ['time']) }} then case when amount is not null then substring(cell_text || ' 00', 12, 2) end
            else cell_text
        end as id
    from {{ rows }} where not {{ bertsort_sql._has_role(fit, ['tick_boxes']) }}
    {%- for column, boxes in fit.tick_boxes.items() %}
    {%- set rest = namespace(sql="replace(box_key, '|', '||')") %}
    union all
    select place, {{ carried }}, cell_text, amount, box_kind, box_id
    from (
        select *, {{ bertsort_sql._key_of_ticks("coalesce(cell_text, '')", boxes) }} as box_key
        from {{ rows }} where place = {{ fit.columns.index(column) + 1 }}
    ) as ticked
    cross join (
        {%- for choice in boxes.choices %}
        {%- set key = bertsort_sql._key_of_choice(choice, boxes) %}
        {%- set rest.sql = 'replace(' ~ rest.sql ~ ', ' ~ key ~ ", '')" %}
        select 'level' as box_kind, {{ bertsort_sql._typed_literal(choice) }} as box_id, {{ key }} as choice_key union all
        {%- endfor %}
        select 'missing', null, null union all select 'new', null, null
    ) as choices
    where case box_kind
        when 'level' then length(box_key) - length(replace(box_key, choice_key, ''))
        when 'new' then length(replace({{ rest.sql }}, '|', ''))
        else 1 - length(replace(box_key, '|', ''))
    end > 0
    {%- endfor %}
{%- endmacro %}
