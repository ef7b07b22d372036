{#- For each column, the quoted names of its outputs: `<column><suffix>`, or that and `_<level>` for
    each level. `levels` is one list for all columns, or a list for each in a dict. So is `holders`,
    the levels that have held a name before.

    Levels are kept as they are, so "A+" and "A" stay apart. Where names would still clash, as "a"
    and "A" do in DuckDB, the holder or else the earlier keeps the name, and the other gets a piece
    of its level's hash. -#}
{% macro _output_names(caller_name, relation, columns, suffix, levels=[], holders=none) %}
    {% set inputs = bertsort_sql._built_columns(relation) or [] %}
    {% set taken, names = [], [] %}
    {% for column in columns %}
        {% set own_levels = levels[column] if levels is mapping else levels %}
        {% set held = bertsort_sql._by_level_name((holders.get(column) if holders is mapping else holders) or []) %}
        {% set own = [] %}
        {% for level in own_levels or [none] %}
            {% set level_name = 'null' if level is none else level %}
            {% set name = column ~ suffix ~ ('_' ~ level_name if own_levels else '') %}
            {% set is_anothers = name | lower in taken or (own_levels and level_name | lower in held and held[level_name | lower] != level) %}
            {% set name = name ~ '_' ~ local_md5(tojson(level))[:6] if is_anothers else name %}
            {% if name | lower in inputs and bertsort_sql._is_building() %}
                {% do bertsort_sql._fail(caller_name, relation.identifier ~ " already has a column '"
                    ~ name ~ "'. Pass another suffix.") %}
            {% endif %}
            {% do taken.append(name | lower) %}
            {% do own.append(bertsort_sql._identifier(name)) %}
        {% endfor %}
        {% do names.append(own) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#- The first of `levels` to have each name, by that name in lower case. -#}
{% macro _by_level_name(levels) %}
    {% set held = {} %}
    {% for level in levels %}
        {% set name = 'null' if level is none else level | lower %}
        {% if name not in held %}{% do held.update({name: level}) %}{% endif %}
    {% endfor %}
    {{ return(held) }}
{% endmacro %}
