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
    {%- set number = adapter.dispatch('column_as_double', 'bertsort_sql')(target) -%}
    case
        when abs({{ number }}) = {{ bertsort_sql._double("'infinity'") }} then {{ bertsort_sql._sql_error(
            'bertsort_sql: the target ' ~ target ~ " has infinite values. Make them NULL, or leave them out with 'where'."
        ) }}
        else nullif({{ number }}, {{ bertsort_sql._double("'nan'") }})
    end
{%- endmacro %}

{% macro default__column_as_double(column) %}
    {{ return(bertsort_sql._double(column)) }}
{% endmacro %}


{#- An aggregate: the values of the rows that meet `condition`, by `position`. NULL if none does. -#}
{% macro _ordered_list(value, position, condition) %}
    {{ return(adapter.dispatch('ordered_list', 'bertsort_sql')(value, position, condition)) }}
{% endmacro %}

{% macro default__ordered_list(value, position, condition) -%}
    array_agg({{ value }} order by {{ position }}) filter (where {{ condition }})
{%- endmacro %}


{#- Under --empty, a query that keeps the model's table as it is. Otherwise none. -#}
{% macro _stored_when_empty() %}
    {{ return(adapter.dispatch('stored_rows', 'bertsort_sql')()) }}
{% endmacro %}

{% macro default__stored_rows() %}
    {{ return('select * from ' ~ this.render() if flags.EMPTY and bertsort_sql._describe(this) else none) }}
{% endmacro %}


{#- The final select: the rows of the CTE `fitted`, and one that tells the encoding about the fit. -#}
{% macro _with_model_row(caller_name, fitted, columns, encoding) %}
    {%- set details = bertsort_sql._literal(tojson({'encoding': encoding})) %}
    {%- set stamp = bertsort_sql._literal(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) %}
select *, cast({{ stamp }} as {{ bertsort_sql._type('TIMESTAMP') }}) as fitted_at, {{ bertsort_sql._encoder_format_version() }} as format_version
from (
    select {{ columns | join(', ') }}, kind, null as details from {{ fitted }}
    union all
    select
        {% for _ in columns %}null, {% endfor %}'model',
        case
            when count(*) > 0 or {{ 'true' if flags.EMPTY else 'false' }} then {{ details }}
            else {{ bertsort_sql._sql_error(
                'bertsort_sql.' ~ caller_name ~ ": there are no rows to fit. Check the table, its target and 'where'.", 'VARCHAR'
            ) }}
        end
    from {{ fitted }}
) as bertsort_fitted
{% endmacro %}


{#- One column's rows of any fitted table, as a FROM item with its filter. -#}
{% macro _fitted_rows(fitted, column) -%}
    {{ fitted }} where lower(id_column) = lower({{ bertsort_sql._literal(column) }})
{%- endmacro %}
