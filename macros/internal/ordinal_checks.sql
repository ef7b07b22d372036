{#- What the ordinal macros refuse. -#}

{% macro _ordinal_options(caller_name, lookup, scale, codes={}) %}
    {% if lookup is none %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql.' ~ caller_name ~ " needs the lookup table, as in lookup=ref('orderings')."
        ) %}
    {% endif %}
    {% do bertsort_sql._require_listed(lookup) %}
    {% if scale is not boolean %}
        {% do bertsort_sql._fail(caller_name, 'scale must be true or false.') %}
    {% endif %}
    {% set special_codes = {} %}
    {% for name, code in codes.items() if code is not none %}
        {% if code is not number or code is boolean %}
            {% do bertsort_sql._fail(caller_name, name ~ " is '" ~ code ~ "'. Give a number, such as -999.") %}
        {% endif %}
        {% do special_codes.update({name: code}) %}
    {% endfor %}
    {{ return({'scale': scale, 'special_codes': special_codes}) }}
{% endmacro %}


{#- The columns that have values in the lookup table, or none if it cannot be queried now. -#}
{% macro _fitted_columns(lookup) %}
    {% set described = bertsort_sql._describe(lookup) %}
    {% if described is none %}
        {{ return(none) }}
    {% endif %}
    {% if 'column_name' not in described.types | map('lower') %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql: ' ~ lookup.render() ~ ' is not a lookup table. '
            ~ 'Pass as `lookup` the model that calls bertsort_sql.orderings, or a seed from `bertsort-sql fit`.'
        ) %}
    {% endif %}
    {% do bertsort_sql._check_seed(lookup) %}
    {% set found = run_query('select distinct column_name from ' ~ bertsort_sql._lookup_table(lookup) ~ ' where value is not null') %}
    {{ return(found.rows | map('first') | sort(case_sensitive=true)) }}
{% endmacro %}


{#-
    The fitted columns that a relation has, since a lookup table outlives the columns of its source.
    If it has none, all of them, so that the mismatch is reported. `described` is `_describe`'s.
-#}
{% macro _among(fitted, described) %}
    {% set present = described.types | map('lower') | list if described else [] %}
    {% set shared = [] %}
    {% for column in fitted if column | lower in present %}
        {% do shared.append(column) %}
    {% endfor %}
    {{ return(shared or fitted) }}
{% endmacro %}


{#- `columns` as a list, or by default those of `fitted` that the relation has. -#}
{% macro _columns_to_encode(caller_name, relation, columns, lookup, fitted) %}
    {% set source = bertsort_sql._describe(relation) %}
    {% if columns is none and fitted is none and execute and (lookup is string or lookup.is_cte) %}
        {% do exceptions.raise_compiler_error(
            'bertsort_sql.' ~ caller_name ~ ' cannot read its columns from a lookup that is a CTE, '
            ~ 'as it is in a unit test. Name the columns.'
        ) %}
    {% endif %}
    {% set columns = bertsort_sql._among(fitted or [], source) if columns is none else bertsort_sql._as_list(columns) %}
    {% do bertsort_sql._require_columns(caller_name, relation, columns) %}
    {{ return(columns) }}
{% endmacro %}


{#- Refuses an output that has the name of one of the `inputs`, in lower case, or of an earlier output. -#}
{% macro _require_new_names(caller_name, inputs, columns, suffixes, remedy) %}
    {% set taken = [] + inputs %}
    {% for column in columns %}
        {% for suffix in suffixes %}
            {% if (column ~ suffix) | lower in taken %}
                {% do exceptions.raise_compiler_error('bertsort_sql.' ~ caller_name ~ " would give two columns the name '"
                    ~ column ~ suffix ~ "'. Name each column once, and choose another " ~ remedy ~ '.') %}
            {% endif %}
            {% do taken.append((column ~ suffix) | lower) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _may_hold_numbers(lookup, column) %}
    {{ return(bertsort_sql._describe(lookup) is none or run_query(
        'select 1 from (' ~ bertsort_sql._stored_numbers(lookup, column) ~ ') as bertsort_numbers limit 1'
    ).rows | length > 0) }}
{% endmacro %}


{#- Refuses a build that would encode a column wrongly. `fitted` is `_fitted_columns`'s. -#}
{% macro _check_lookup(lookup, fitted, column, options, relation=none) %}
    {% if fitted is not none and bertsort_sql._is_building_rows() %}
        {% if column | lower not in fitted | map('lower') %}
            {% do bertsort_sql._report_unfitted(lookup, fitted, column, relation) %}
        {% elif options.special_codes %}
            {#- The query refuses a collision itself, but building a view does not run it. -#}
            {% do run_query(bertsort_sql._ordinal_codes(lookup, column, options)) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{#-
    A column with no ordering is an error if `relation` has values in it to encode. It is a warning
    when there is no relation to look at, or when the lookup table has yet to see any value.
-#}
{% macro _report_unfitted(lookup, fitted, column, relation) %}
    {% set has_values = relation is none or run_query(
        'select 1 from (select * from ' ~ relation ~ ') as bertsort_input where '
        ~ bertsort_sql._column(relation, column) ~ ' is not null limit 1'
    ).rows | length > 0 %}
    {% set message = lookup.render() ~ " has no ordering for column '" ~ column
        ~ ("', only for " ~ fitted | join(', ') if fitted else "'")
        ~ '. Add it to the columns of that model, and run it on rows that have values. '
        ~ 'If it is not a scale, leave it out here.' %}
    {% if has_values and fitted and relation is not none %}
        {% do exceptions.raise_compiler_error('bertsort_sql: ' ~ message) %}
    {% elif has_values %}
        {% do bertsort_sql._warn(message) %}
    {% endif %}
{% endmacro %}
