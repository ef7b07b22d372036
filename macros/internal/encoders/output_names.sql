{#- For each column, the quoted names of its outputs: `<column><suffix>`, or that and `_<level>` for
    each level. `levels` is one list for all columns, or a list for each in a dict.

    Levels are kept as they are, so "A+" and "A" stay apart. Where names would still clash, as "a"
    and "A" do in DuckDB, the later gets a piece of its level's hash. -#}
{% macro _output_names(caller_name, relation, columns, suffix, levels=[]) %}
    {% set inputs = bertsort_sql._built_columns(relation) or [] %}
    {% set taken, names = [], [] %}
    {% for column in columns %}
        {% set own_levels = levels[column] if levels is mapping else levels %}
        {% set own = [] %}
        {% for level in own_levels or [none] %}
            {% set name = column ~ suffix ~ ('_' ~ ('null' if level is none else level) if own_levels else '') %}
            {% set name = name ~ '_' ~ local_md5(tojson(level))[:6] if name | lower in taken else name %}
            {% if name | lower in inputs and bertsort_sql._is_building() %}
                {% do bertsort_sql._encoder_error(caller_name, relation.identifier ~ " already has a column '"
                    ~ name ~ "'. Pass another suffix.") %}
            {% endif %}
            {% do taken.append(name | lower) %}
            {% do own.append(bertsort_sql._identifier(name)) %}
        {% endfor %}
        {% do names.append(own) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
