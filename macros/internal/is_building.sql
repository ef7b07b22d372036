{#-
    Whether dbt is about to run this model, so that all it refers to is built and current.
    Under `dbt compile` or `dbt docs generate`, a missing table or column is no fault.
-#}

{% macro _is_building() %}
    {{ return(execute and flags.WHICH in ['run', 'build', 'retry']) }}
{% endmacro %}


{#- Under --empty, a model is built from no rows. -#}
{% macro _is_building_rows() %}
    {{ return(bertsort_sql._is_building() and not flags.EMPTY) }}
{% endmacro %}


{% macro _is_unit_test() %}
    {{ return(model is defined and model.resource_type == 'unit_test') }}
{% endmacro %}


{#- Under --sample, every table upstream may hold only a part of its rows. -#}
{% macro _is_sample_run() %}
    {{ return(true if invocation_args_dict.get('sample') else false) }}
{% endmacro %}


{#- Whether a check may query the rows of `relation` before the model is built from them. -#}
{% macro _can_check_rows(relation) %}
    {{ return(bertsort_sql._is_building_rows() and bertsort_sql._describe(relation) is not none) }}
{% endmacro %}
