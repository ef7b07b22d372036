{% macro orderings(
    relation, columns=none, overrides=none, reverse=none, non_answers=none, hints=none,
    enum_order=none, new_values='place', method=none, model=none, max_values=none,
    max_value_length=none, start_from=none, share_scales=false, scales=none, two_valued=false,
    not_scales=none, chat_url=none, chat_model=none
) %}
    {#- A table that reads its previous self: no flag of dbt's drops what it has stored. -#}
    {% do config(materialized='table', post_hook='{{ bertsort_sql._warn_about_fit() }}{{ bertsort_sql._warn_about_own_orders() }}') %}
    {% set is_seed = overrides is not none and overrides.identifier is string %}
    {{ return(adapter.dispatch('orderings', 'bertsort_sql')(
        relation,
        overrides if is_seed else none,
        start_from,
        {
            'columns': columns,
            'overrides': none if is_seed else overrides,
            'reverse': reverse,
            'non_answers': non_answers,
            'hints': hints,
            'enum_order': enum_order,
            'new_values': new_values,
            'share_scales': share_scales,
            'scales': scales,
            'two_valued': two_valued,
            'not_scales': not_scales,
            'method': method,
            'model': model,
            'max_values': max_values,
            'max_value_length': max_value_length,
            'chat_url': chat_url,
            'chat_model': chat_model,
        }
    )) }}
{% endmacro %}


{% macro default__orderings(relation, overrides_table, start_from, arguments) %}
    {% if execute %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql.orderings fits on DuckDB only, and this target's adapter is '" ~ adapter.type()
            ~ "'. Replace this model with a seed from `bertsort-sql fit`."
        ) %}
    {% endif %}
{% endmacro %}


{% macro duckdb__orderings(relation, overrides_table, start_from, arguments) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% if config.get('materialized') not in ['table', 'unit'] %}
        {% do exceptions.raise_compiler_error(
            'A lookup table must be materialized as a table, which bertsort_sql.orderings sets. '
            ~ "Remove materialized='" ~ config.get('materialized') ~ "' from the model's config."
        ) %}
    {% endif %}
    {% do bertsort_sql._require_plugin() %}

    {% set is_built = bertsort_sql._describe(this) is not none %}
    {% set is_stored = is_built and not bertsort_sql._is_of_a_sample(this) %}
    {% if (is_built and flags.EMPTY) or (is_stored and bertsort_sql._is_sample_run()) %}
        {{ return('select * from ' ~ this.render()) }}
    {% endif %}

    {% if start_from is not none and start_from.identifier is not string %}
        {% do bertsort_sql._fail('orderings', "start_from must be the ref() or source() of a lookup table, as in ref('ranks').") %}
    {% endif %}
    {% set is_start_built = bertsort_sql._fitted_columns(start_from) is not none %}

    {% set source = bertsort_sql._describe(relation) %}
    {% set call_json = tojson({
        'name': model.name,
        'source': relation | string,
        'source_name': relation if relation is string else relation.identifier,
        'keepers': bertsort_sql._incremental_descendants(),
        'types': source.types if source else none,
        'is_table': source.is_table if source else false,
        'is_building': bertsort_sql._is_building(),
        'is_sample': bertsort_sql._is_sample_run(),
        'refit': bertsort_sql._wants_refit(),
        'arguments': arguments,
    }) %}
    {% set shared = '_bertsort_settings(), ' ~ bertsort_sql._literal(call_json) %}

    {#- A CTE exists only inside the model's query, so the plan goes without it. -#}
    {% set plan = fromjson(run_query(
        'select _bertsort_plan_orderings(' ~ shared
        ~ ', ' ~ bertsort_sql._rows_so_far(this if is_stored else none, start_from if is_start_built else none)
        ~ ', ' ~ bertsort_sql._rows_as_json(overrides_table if bertsort_sql._describe(overrides_table) else none)
        ~ ')'
    ).rows[0][0]) %}
    {% if plan.error %}
        {% do exceptions.raise_compiler_error(plan.error) %}
    {% elif plan.ignored and bertsort_sql._is_building() %}
        {% do exceptions.warn('bertsort_sql: ' ~ model.name ~ ' does not fit ' ~ plan.ignored | join(', ') ~ ' of its overrides.') %}
    {% endif %}

select unnest(
    _bertsort_fit_orderings(
        {{ shared }},
        {#- In a unit test, `this` is the name of a CTE, or none. #}
        {{ bertsort_sql._rows_so_far(this if is_stored or this is string else none, start_from) }},
        {{ bertsort_sql._rows_as_json(overrides_table) }},
        ({{ plan.observation_sql }})
    ),
    recursive := true
)
{% endmacro %}
