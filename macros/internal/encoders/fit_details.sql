{#- What a fitted table says of its own fit, once it is known to be of the right kind and to cover
    `columns`. None where it cannot be asked: while parsing, in a unit test, before its first build,
    or when --empty left it without rows. -#}
{% macro _fit_details(caller_name, argument, fitted, expected_columns, columns) %}
    {% if fitted is undefined or fitted is none %}
        {% do bertsort_sql._fail(caller_name, argument ~ " is required: pass the ref() of the fitted table.") %}
    {% endif %}
    {% if execute and not bertsort_sql._is_unit_test() and (fitted is string or fitted.is_cte) %}
        {% do bertsort_sql._fail(caller_name, argument ~ " must be the ref() or source() of "
            ~ "a table or view, not text or an ephemeral model: its fit could not be checked.") %}
    {% endif %}
    {% do bertsort_sql._require_listed(fitted) %}
    {% set found = bertsort_sql._built_columns(fitted) %}
    {% if found is none %}{{ return(none) }}{% endif %}

    {% if 'format_version' in found %}
        {% set version = run_query('select max(format_version) from ' ~ fitted.render())[0][0] %}
        {% if version is not none and version > bertsort_sql._encoder_format_version() %}
            {% do bertsort_sql._fail(caller_name, fitted.identifier ~ " has format " ~ version
                ~ ", but these macros read up to " ~ bertsort_sql._encoder_format_version() ~ ". Upgrade "
                ~ "them: set bertsort_sql in packages.yml to the release that wrote it, then run 'dbt deps'.") %}
        {% endif %}
    {% endif %}
    {% for name in expected_columns + ['kind', 'details', 'format_version'] if name not in found %}
        {% do bertsort_sql._fail(caller_name, fitted.identifier ~ " has no column '" ~ name
            ~ "', so it is not the fitted table that '" ~ argument ~ "' needs. Check the ref().") %}
    {% endfor %}

    {% set rows = run_query("select details from " ~ fitted.render() ~ " where kind = 'model'") %}
    {% if rows | length == 0 %}{{ return(none) }}{% endif %}
    {% set details = fromjson(rows[0][0]) %}
    {% set fit = details.encoding %}
    {% do fit.update({'settings': details.get('settings') or {}, 'timeline': details.get('timeline') or {}}) %}
    {% for column in columns if bertsort_sql._is_building() and column | lower not in fit.columns | map('lower') | list %}
        {% do bertsort_sql._fail(caller_name, "'" ~ column ~ "' is not fitted in " ~ fitted.identifier
            ~ ", which has " ~ fit.columns | join(', ') ~ ". Add it there, and run that model first, with bertsort_refit if it is frozen.") %}
    {% endfor %}
    {{ return(fit) }}
{% endmacro %}
