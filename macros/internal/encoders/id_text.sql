{#- An ID's canonical text. bertsort_sql/engines/id_text.py says the same in Python.
    It asks for the type inside the query, so it works where a relation cannot be inspected. -#}
{% macro _id_text(column) %}
    {{ return(adapter.dispatch('id_text', 'bertsort_sql')(column)) }}
{% endmacro %}

{% macro default__id_text(column) -%}
    {%- set as_double = 'try_cast(' ~ column ~ ' as double)' -%}
    {%- set as_text = bertsort_sql._value_text(column) -%}
    case
        when typeof({{ column }}) in ('FLOAT', 'DOUBLE')
            and abs({{ as_double }}) < 1e38 and {{ as_double }} = floor({{ as_double }})
            then cast(cast({{ as_double }} as hugeint) as varchar)
        when typeof({{ column }}) like 'DECIMAL(%)' and contains({{ as_text }}, '.')
            then rtrim(rtrim(regexp_replace({{ as_text }}, '^(-?)[.]', '\10.'), '0'), '.')
        when typeof({{ column }}) = 'TIMESTAMP WITH TIME ZONE'
            then cast(make_timestamp(epoch_us(try_cast({{ column }} as timestamptz))) as varchar)
        else {{ as_text }}
    end
{%- endmacro %}


{#- A join condition between a stored ID and a column. NULL is an ID like any other. -#}
{% macro _same_id(stored, column) %}
    {{ return(adapter.dispatch('same_id', 'bertsort_sql')(stored, column)) }}
{% endmacro %}

{% macro default__same_id(stored, column) -%}
    {{ stored }} is not distinct from {{ bertsort_sql._id_text(column) }}
{%- endmacro %}


{#- The canonical texts of levels or classes that the user wrote in Jinja. -#}
{% macro _level_texts(levels) %}
    {% set texts = [] %}
    {% for level in bertsort_sql._as_list(levels) %}
        {% if level is none or level is string %}
            {% do texts.append(level) %}
        {% elif level is float and level == level | int %}
            {% do texts.append(level | int | string) %}
        {% else %}
            {% do texts.append(level | string | lower) %}
        {% endif %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}
