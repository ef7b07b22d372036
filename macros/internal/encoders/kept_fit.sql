{#- Makes the model a fitted table. Gives a query that keeps the stored rows, under --empty or
    `freeze`, and none when the model is to be fitted. -#}
{% macro _kept_fit(caller_name, freeze) %}
    {% do config(materialized='table', post_hook='{{ bertsort_sql._after_fit() }}') %}
    {% if not execute %}{{ return(none) }}{% endif %}

    {#- The weights take it from their meta, so that place works here too. -#}
    {% set meta = model.config.meta or {} %}
    {% set freeze = meta.bertsort.get('freeze', false) if freeze is none and meta.bertsort is mapping else freeze %}
    {% if freeze is not none and freeze is not boolean %}
        {% do bertsort_sql._fail(caller_name, "freeze must be true or false, not '" ~ freeze ~ "'.") %}
    {% endif %}
    {% set is_pinned = (not bertsort_sql._wants_refit() or bertsort_sql._is_sample_run()) and freeze %}
    {% set stored = bertsort_sql._built_columns(this) if is_pinned or flags.EMPTY else none %}
    {% if stored is none %}{{ return(none) }}{% endif %}

    {% if not flags.EMPTY %}
        {% if not bertsort_sql._lasting_fit() %}{{ return(none) }}{% endif %}
        {% do log('bertsort_sql: ' ~ model.name ~ ' is frozen: keeping the stored fit', info=bertsort_sql._is_building()) %}
    {% endif %}
    {{ return(adapter.dispatch('stored_rows', 'bertsort_sql')()) }}
{% endmacro %}


{#- The details of the fit that this model has stored. None after a first run under --empty, and for a fit of a --sample. -#}
{% macro _lasting_fit() %}
    {% if this is undefined or 'details' not in (bertsort_sql._built_columns(this) or []) %}{{ return(none) }}{% endif %}
    {% set rows = run_query('select details from ' ~ this.render() ~ " where kind = 'model' and (select count(id_column) from " ~ this.render() ~ ') > 0').rows %}
    {% set fit = fromjson(rows[0][0]).encoding if rows | length > 0 else none %}
    {{ return(fit if fit and not fit.get('is_sample') else none) }}
{% endmacro %}


{% macro default__stored_rows() %}
    {{ return('select * from ' ~ this.render()) }}
{% endmacro %}


{#- The post-hook of a fitted table. -#}
{% macro _after_fit() %}
    {{ return(adapter.dispatch('after_stored_rows', 'bertsort_sql')() if execute else '') }}
{% endmacro %}

{% macro default__after_stored_rows() %}{{ return('') }}{% endmacro %}
