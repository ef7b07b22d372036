{#- The SQL half of `bertsort-sql fit`, which runs these as operations. They only read. -#}

{% macro _reply(answer) %}
    {% do log('bertsort_sql reply ' ~ tojson(answer), info=true) %}
{% endmacro %}


{#- `name` is a model's, or a source's and its table's. -#}
{% macro _relation_named(name) %}
    {{ return(source(name[0], name[1]) if name | length == 2 else ref(name[0])) }}
{% endmacro %}


{% macro _describe_for_seed(name) %}
    {% set described = bertsort_sql._describe(bertsort_sql._relation_named(name)) %}
    {% do bertsort_sql._reply({'version': bertsort_sql._version(), 'types': described.types if described else none}) %}
{% endmacro %}


{#- One value or one character past a limit is enough to know that it is broken. -#}
{% macro _observe_for_seed(name, scans) %}
    {% set relation = bertsort_sql._relation_named(name).render() %}
    {% set observed = {} %}
    {% for scan in scans %}
        {% set column = bertsort_sql._identifier(scan.column) %}
        {% set values %}
            select left(bertsort_text, {{ scan.max_value_length + 1 }})
            from (
                select distinct {{ bertsort_sql._value_text(column) }} as bertsort_text
                from {{ relation }} where {{ column }} is not null limit {{ scan.max_values + 1 }}
            ) as bertsort_values
        {% endset %}
        {% set declared = 'select cast(unnest(enum_range((select ' ~ column ~ ' from ' ~ relation ~ ' limit 0))) as text)' %}
        {% do observed.update({scan.column: {
            'values': run_query(values).rows | map('first') | sort(case_sensitive=true),
            'declared': run_query(declared).rows | map('first') | list if scan.wants_declared_order else [],
        }}) %}
    {% endfor %}
    {% do bertsort_sql._reply(observed) %}
{% endmacro %}


{#- Loaded without its hook, a seed would give wrong codes and no error. `described` is `_describe`'s. -#}
{% macro _require_unescaped(lookup, described) %}
    {% if 'state' in described.types and 'model' in described.types and run_query(
        'select 1 from ' ~ lookup.render() ~ " where '-' in ("
        ~ bertsort_sql._value_text('state') ~ ', ' ~ bertsort_sql._value_text('model') ~ ') limit 1'
    ).rows | length > 0 %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql: the seed ' ~ lookup.render() ~ ' was loaded without its post-hook, unescape_seed. Restore '
            ~ 'the YAML file that `bertsort-sql fit` wrote beside it, then run `dbt seed --full-refresh`.'
        ) %}
    {% endif %}
{% endmacro %}
