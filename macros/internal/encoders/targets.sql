{#- How target_means and target_history read a target, which is a number or has `classes`. -#}

{#- The target as a number. NaN counts as NULL, and infinity fails the fit. -#}
{% macro _target_number(target) %}
    {% set number = bertsort_sql._column_as_double(target) %}
    {% set fault = 'bertsort_sql: the target ' ~ target.sql ~ " has infinite values. Make them NULL, or leave them out with 'where'." %}
    {{ return(bertsort_sql._unless(
        [(bertsort_sql._is_infinite(number), fault)], 'case when ' ~ bertsort_sql._is_finite(number) ~ ' then ' ~ number ~ ' end'
    )) }}
{% endmacro %}


{#- The target as the text of a class. NaN counts as NULL, but the text 'nan' does not. -#}
{% macro _target_class(target) -%}
    {%- set text = bertsort_sql._id_text(target) -%}
    case when {{ bertsort_sql._is_number(target) }} then nullif(replace(lower({{ text }}), '-nan', 'nan'), 'nan') else {{ text }} end
{%- endmacro %}


{#- A query with a row for each output. -#}
{% macro _outputs(classes) %}
    {%- for class in classes or [none] %}
    select {{ bertsort_sql._typed_literal(class) }} as class, {{ loop.index }} as output_number {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}


{#- What a row with the target `label` adds to the output `class`. -#}
{% macro _outcome(classes) %}
    {% set is_class = bertsort_sql._text_key('label') ~ ' = ' ~ bertsort_sql._text_key('class') %}
    {{ return(bertsort_sql._double('case when ' ~ is_class ~ ' then 1 else 0 end') if classes else 'label') }}
{% endmacro %}


{#- For `_unless`. `most` is SQL for the greatest fraction or total of any class. -#}
{% macro _class_faults(target, classes, most) %}
    {{ return([(most ~ ' = 0', "the target '" ~ target ~ "' has none of the classes " ~ classes | join(', ')
        ~ ". Write them as its values: true and false for a boolean, 1 and 0 for a number.")] if classes else []) }}
{% endmacro %}


{#- A post-hook. -#}
{% macro _warn_about_absent_classes(figure) %}
    {% set absent = "select class from " ~ this.render() ~ " where kind = 'prior' and class is not null group by class having max(" ~ figure ~ ") = 0" %}
    {% for row in (run_query(absent).rows if execute else []) %}
        {% do bertsort_sql._warn("no training row has the class '" ~ row[0] ~ "', so its feature is 0 everywhere. Check its spelling in classes.") %}
    {% endfor %}
{% endmacro %}
