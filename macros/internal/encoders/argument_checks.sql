{#- `columns` as a list, once they and those in `also` are known to exist. -#}
{% macro _checked_columns(caller_name, relation, columns, also=[]) %}
    {% set columns = bertsort_sql._as_list(columns) if columns else [] %}
    {% if not columns or columns is not sequence or columns is mapping or columns | reject('string') | list %}
        {% do bertsort_sql._fail(caller_name, "columns must be a list of column names, such as ['customer_id'].") %}
    {% endif %}
    {% if columns | unique | list | length < columns | length %}
        {% do bertsort_sql._fail(caller_name, "a column is named twice in " ~ columns ~ ". Name each once.") %}
    {% endif %}
    {% do bertsort_sql._require_columns(caller_name, relation, columns | list + also | select | list) %}
    {{ return(columns | list) }}
{% endmacro %}


{% macro _check_fold_key(caller_name, fold_key) %}
    {% if fold_key is undefined or not (fold_key is none or (fold_key is string and fold_key)) %}
        {% do bertsort_sql._fail(caller_name,
            "fold_key is required, so that no target leaks by accident. Name the column that assigns "
            ~ "training rows to folds (fold_key='sale_id'), or pass fold_key=none if only new rows are encoded.") %}
    {% endif %}
{% endmacro %}


{% macro _check_number(caller_name, name, given, least, most=none, whole=false) %}
    {% set is_right_type = given is integer or (given is float and not whole) %}
    {% if not (is_right_type and given >= least and (most is none or given <= most)) %}
        {% do bertsort_sql._fail(caller_name, name ~ " must be a " ~ ('whole ' if whole else '') ~ "number "
            ~ ("of at least " ~ least if most is none else "from " ~ least ~ " to " ~ most) ~ ", not '" ~ given ~ "'.") %}
    {% endif %}
{% endmacro %}


{% macro _check_target(caller_name, relation, other_columns, target, classes) %}
    {% if target is not string or target | lower in other_columns | map('lower') | list %}
        {% do bertsort_sql._fail(caller_name, "target must name a column that has no other role.") %}
    {% endif %}
    {% set type = bertsort_sql._type_of(relation, target) if bertsort_sql._is_building() and not classes else '' %}
    {% if type and bertsort_sql._kind(type) not in bertsort_sql._number_kinds() + ['boolean'] %}
        {% do bertsort_sql._fail(caller_name, "the target '" ~ target ~ "' is " ~ type ~ ". Make it a "
            ~ "number or a boolean upstream, or list its values in classes.") %}
    {% endif %}
{% endmacro %}


{#- Listed levels that the column's type cannot hold would give flags that are 0 on every row. -#}
{% macro _check_levels(caller_name, relation, column, levels) %}
    {% set type = bertsort_sql._type_of(relation, column) if bertsort_sql._is_building() else '' %}
    {% set is_boolean = bertsort_sql._kind(type) == 'boolean' %}
    {% if is_boolean or bertsort_sql._kind(type) in bertsort_sql._number_kinds() %}
        {% for level in levels if level is not none and (level in ['true', 'false']) != is_boolean %}
            {% do bertsort_sql._fail(caller_name, "'" ~ column ~ "' is " ~ type ~ ", and cannot hold the level "
                ~ level ~ ". Write true and false for a boolean, 1 and 0 for a number.") %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{#- The classes to give columns for: those named, or else all of the fit's. -#}
{% macro _chosen_classes(caller_name, fitted, fit, classes) %}
    {% set named, fitted_classes = bertsort_sql._level_texts(classes), fit.get('classes', []) if fit else [] %}
    {% for class in named if fit and class not in fitted_classes %}
        {% do bertsort_sql._fail(caller_name, fitted.identifier ~ " has no class '" ~ class
            ~ "'. Choose from " ~ fitted_classes ~ ", or leave classes out.") %}
    {% endfor %}
    {{ return(named or fitted_classes) }}
{% endmacro %}
