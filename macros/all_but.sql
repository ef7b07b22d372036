{% macro all_but(relation, columns) %}
    {% set unwanted, kept = bertsort_sql._as_list(columns) | map('lower') | list, [] %}
    {% set described = bertsort_sql._describe(relation) %}
    {% if described is none and bertsort_sql._is_building() %}
        {% do bertsort_sql._fail('all_but', 'the columns of ' ~ relation ~ ' cannot be listed. Build it as a table or a view.') %}
    {% endif %}
    {% do bertsort_sql._checked_columns('all_but', relation, columns) %}
    {% for name in (described.types if described else []) if name | lower not in unwanted %}
        {% do kept.append(bertsort_sql._quoted(name)) %}
    {% endfor %}
    {{ return('select\n    ' ~ (kept | join(',\n    ') or '*') ~ '\nfrom ' ~ relation) }}
{% endmacro %}
