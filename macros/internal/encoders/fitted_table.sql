{#- What the fitted tables of the SQL encoders share. -#}

{% macro _rows_where(relation, where) -%}
    (select * from {{ relation }}) as bertsort_input
    {%- if where %}
    where ({{ where }}
    )
    {%- endif %}
{%- endmacro %}


{#- The target as a number. NaN counts as NULL, and infinity fails the fit. -#}
{% macro _target_number(target) -%}
    {%- set number = bertsort_sql._column_as_double(target) -%}
    case
        when abs({{ number }}) = {{ bertsort_sql._double("'infinity'") }} then {{ bertsort_sql._sql_error(
            'bertsort_sql: the target ' ~ target ~ " has infinite values. Make them NULL, or leave them out with 'where'."
        ) }}
        else nullif({{ number }}, {{ bertsort_sql._double("'nan'") }})
    end
{%- endmacro %}


{#- The target as the text of a class. NaN counts as NULL, but the text 'nan' does not. -#}
{% macro _target_class(target) -%}
    {%- set text = bertsort_sql._id_text(target) -%}
    case when {{ bertsort_sql._is_number(target) }} then nullif(replace(lower({{ text }}), '-nan', 'nan'), 'nan') else {{ text }} end
{%- endmacro %}


{#- The final select: the rows of the CTE `fitted`, and one that tells the encoding about the fit.
    That row also has `own_columns`, SQL by name. `faults` gives a message for each condition that
    must fail the fit. -#}
{% macro _with_model_row(caller_name, fitted, columns, encoding, own_columns={}, faults={}) %}
    {%- set stamp = bertsort_sql._literal(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) %}
    {%- set all_faults = [('count(*) = 0', "there are no rows to fit. Check the table, its target and 'where'.")] + faults.items() | list %}
select *, cast({{ stamp }} as {{ bertsort_sql._type('TIMESTAMP') }}) as fitted_at, {{ bertsort_sql._encoder_format_version() }} as format_version
from (
    select {{ columns | join(', ') }}, kind, null as details{% for name in own_columns %}, null as {{ name }}{% endfor %}
    from {{ fitted }}
    union all
    select {% for _ in columns %}null, {% endfor %}'model', details{% for sql in own_columns.values() %}, {{ sql }}{% endfor %}
    from (
        select
            case
                {%- for condition, message in all_faults %}
                when {{ condition }} and {{ 'false' if flags.EMPTY else 'true' }}
                    then {{ bertsort_sql._sql_error('bertsort_sql.' ~ caller_name ~ ': ' ~ message, 'VARCHAR') }}
                {%- endfor %}
                else {{ bertsort_sql._literal(tojson({'encoding': encoding})) }}
            end as details,
            count(*) as n_fitted
        from {{ fitted }}
    ) as bertsort_checked
) as bertsort_fitted
{% endmacro %}


{#- One column's rows of any fitted table, as a FROM item with its filter. -#}
{% macro _fitted_rows(fitted, column) -%}
    {{ fitted }} where lower(id_column) = lower({{ bertsort_sql._literal(column) }})
{%- endmacro %}
