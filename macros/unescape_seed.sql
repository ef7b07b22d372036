{#-
    The post-hook of a seed from `bertsort-sql fit`. dbt's loaders turn some texts into NULL, and on
    Spark load neither a NULL nor a quote, so the file has none of those. This puts them back, which
    leaves an ordinary lookup table. bertsort_sql/tables/seed_cells.py writes the escapes.
-#}
{% macro unescape_seed(version) %}
    {% if version > bertsort_sql._seed_format_version() %}
        {% do exceptions.raise_compiler_error(
            'The seed ' ~ this.identifier ~ ' has format ' ~ version ~ ', and these bertsort_sql macros read up '
            ~ 'to ' ~ bertsort_sql._seed_format_version() ~ '. Upgrade them, with `revision` in packages.yml and `dbt deps --upgrade`.'
        ) %}
    {% endif %}
    {% if not execute %}{{ return('') }}{% endif %}

    {% set escapes = [('%_', ''), ('%0A', '\n'), ('%0D', '\r'), ('%23', '#'), ('%24', '$'), ('%27', "'"), ('%5C', '\\'), ('%25', '%')] %}
    {% set expressions = {} %}
    {% for column in ['column_name', 'value', 'method', 'note', 'label', 'model', 'model_revision', 'state'] %}
        {% set text = namespace(sql='nullif(' ~ column ~ ", '-')") %}
        {% for escape, character in escapes %}
            {% set original = 'chr(' ~ character.encode()[0] ~ ')' if character else "''" %}
            {% set text.sql = 'replace(' ~ text.sql ~ ", '" ~ escape ~ "', " ~ original ~ ')' %}
        {% endfor %}
        {% do expressions.update({column: text.sql}) %}
    {% endfor %}
    {% for column in ['rank', 'confidence', 'scale_min', 'scale_max'] %}
        {% do expressions.update({column: 'nullif(' ~ column ~ ', ' ~ bertsort_sql._double("'NaN'") ~ ')'}) %}
    {% endfor %}
    {{ return(adapter.dispatch('update_this', 'bertsort_sql')(expressions)) }}
{% endmacro %}


{% macro default__update_this(expressions) %}
update {{ this.render() }} set
    {%- for column, expression in expressions.items() %}
    {{ column }} = {{ expression }}{{ ',' if not loop.last }}
    {%- endfor %}
{% endmacro %}
