{#- Every name and text that a macro writes into SQL goes through these. -#}

{#- A name exactly as the warehouse has it. -#}
{% macro _quoted(name) %}
    {{ return(adapter.dispatch('identifier_sql', 'bertsort_sql')(name)) }}
{% endmacro %}

{% macro default__identifier_sql(name) %}
    {{ return('"' ~ name | replace('"', '""') ~ '"') }}
{% endmacro %}


{#- The name that the warehouse gives a column which a person calls `name`. -#}
{% macro _identifier(name) %}
    {{ return(bertsort_sql._quoted(adapter.dispatch('stored_name', 'bertsort_sql')(name))) }}
{% endmacro %}

{% macro default__stored_name(name) %}
    {{ return(name) }}
{% endmacro %}


{#- With `quote: true`, or quotes in the YAML, dbt passes a test its column's name quoted. -#}
{% macro _tested_column(column_name) %}
    {% set quote = column_name[0] %}
    {% set is_quoted = quote in '"`' and column_name[-1] == quote %}
    {{ return(column_name[1:-1] | replace(quote * 2, quote) if is_quoted else column_name) }}
{% endmacro %}


{#- Where a warehouse would cut a name, two long levels would get one column. -#}
{% macro _name_within(name, most_bytes) %}
    {% set size = namespace(bytes=0, kept='') %}
    {% for character in name %}
        {% set size.bytes = size.bytes + ([character | urlencode | length // 3, 1] | max) %}
        {% set size.kept = size.kept ~ (character if size.bytes <= most_bytes - 7 else '') %}
    {% endfor %}
    {{ return(name if size.bytes <= most_bytes else size.kept ~ '_' ~ local_md5(name)[:6]) }}
{% endmacro %}


{#- A column of `relation`, whatever the case of `name`: its `sql`, and its `kind` where the engine's
    SQL depends on that. `alias` is what the query calls the relation. -#}
{% macro _cell(relation, name, alias=none) %}
    {% set found = adapter.dispatch('find_column', 'bertsort_sql')(relation, name) %}
    {% set sql = bertsort_sql._quoted(found.name) if found else bertsort_sql._identifier(name) %}
    {{ return({'name': name, 'sql': (alias ~ '.' if alias else '') ~ sql, 'kind': found.kind if found else none}) }}
{% endmacro %}

{% macro _column(relation, name) %}
    {{ return(bertsort_sql._cell(relation, name).sql) }}
{% endmacro %}

{% macro default__find_column(relation, name) %}
    {% set described = bertsort_sql._describe(relation) %}
    {% set types = described.types if described else {} %}
    {% for spelling in ([name] if name in types else types) if spelling | lower == name | lower %}
        {{ return({'name': spelling, 'kind': bertsort_sql._kind(types[spelling])}) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{#- Names match in any case, and the query asks for the type, so a view stays right when that changes. -#}
{% macro duckdb__find_column(relation, name) %}
    {{ return(none) }}
{% endmacro %}


{#- This engine's name for the type that DuckDB calls `type`, in capitals. -#}
{% macro _type(type) %}
    {{ return(adapter.dispatch('sql_type', 'bertsort_sql')(type)) }}
{% endmacro %}

{% macro _cast(expression, type) -%}
    cast({{ 'null' if expression is none else expression }} as {{ bertsort_sql._type(type) }})
{%- endmacro %}

{% macro _double(number) %}
    {{ return(bertsort_sql._cast(number, 'DOUBLE')) }}
{% endmacro %}


{% macro _literal(text) %}
    {{ return(adapter.dispatch('literal_sql', 'bertsort_sql')(text | string)) }}
{% endmacro %}

{#- For a column of a subquery, where some engines leave a bare literal without a type. -#}
{% macro _typed_literal(text) %}
    {{ return(bertsort_sql._cast(none if text is none else bertsort_sql._literal(text), 'VARCHAR')) }}
{% endmacro %}

{% macro duckdb__literal_sql(text) %}
    {{ return(bertsort_sql._standard_literal(text)) }}
{% endmacro %}

{% macro _standard_literal(text) %}
    {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro _backslash_literal(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r') ~ "'") }}
{% endmacro %}


{#- So that dbt, reading the result, takes it for neither a number nor NULL. -#}
{% macro _in_quotes(text) %}
    {{ return("'\"' || " ~ text ~ " || '\"'") }}
{% endmacro %}


{#- The text of a cell that is an ID or a level. A float that has rounded one fails the query. -#}
{% macro _sure_id_text(cell) %}
    {% set text, is_rounded = bertsort_sql._id_text(cell), bertsort_sql._is_rounded(cell) %}
    {% set fault = (is_rounded, "bertsort_sql: '" ~ cell.name ~ "' " ~ bertsort_sql._rounded_ids()) %}
    {{ return(text if is_rounded == 'false' else bertsort_sql._unless([fault], text)) }}
{% endmacro %}


{#- What to group by, so that each text gets a group of its own. -#}
{% macro _by_text(text) %}
    {% set key = bertsort_sql._text_key(text) %}
    {{ return(text if key == text else text ~ ', ' ~ key) }}
{% endmacro %}

{#- A condition: whether `text` is exactly the given one, which may be none. -#}
{% macro _is_text(text, given) %}
    {% if given is none %}{{ return(text ~ ' is null') }}{% endif %}
    {{ return(bertsort_sql._text_key(text) ~ ' = ' ~ bertsort_sql._text_key(bertsort_sql._literal(given))) }}
{% endmacro %}


{#- `value`, unless a row meets one of the conditions in `faults`: then its message fails the query. -#}
{% macro _unless(faults, value) %}
    {% set checked = namespace(sql=value) %}
    {% for condition, message in faults | reverse %}
        {% set checked.sql = 'case when ' ~ bertsort_sql._refusing(condition, bertsort_sql._literal(message)) ~ ' then ' ~ checked.sql ~ ' end' %}
    {% endfor %}
    {{ return(checked.sql) }}
{% endmacro %}
