{#- What Spark needs of dbt. Its SQL is in bertsort_sql/dialects/spark.py. -#}

{#- dbt's own list of columns ends at the first name that starts with '#'. -#}
{% macro spark__describe_source(relation) %}
    {% set built = load_relation(relation) %}
    {% if built is none %}
        {{ return(none) }}
    {% endif %}
    {% set types = {} %}
    {% for row in run_query('describe query select * from ' ~ relation.render()).rows %}
        {% do types.update({row[0]: 'timestamp with time zone' if row[1] == 'timestamp' else row[1]}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': built.is_table}) }}
{% endmacro %}


{% macro spark__find_column(relation, name) %}
    {{ return(bertsort_sql.duckdb__find_column(relation, name)) }}
{% endmacro %}


{#- Spark replaces ${x} anywhere in a query before it parses it, and a name has no escapes. -#}
{% macro spark__identifier_sql(name) %}
    {% if execute and modules.re.search('[$][{]\\S+[}]', name) %}
        {% do exceptions.raise_compiler_error(
            "bertsort_sql: Spark cannot name a column '" ~ name ~ "', since it takes ${...} for a variable. "
            ~ 'Rename the column or the level upstream, or leave the level out with `levels` or `classes`.'
        ) %}
    {% endif %}
    {{ return('`' ~ name | replace('`', '``') ~ '`') }}
{% endmacro %}


{% macro spark__literal_sql(text) %}
    {{ return(bertsort_sql._backslash_literal(text) | replace('${', '$\\{')) }}
{% endmacro %}


{#- Spark cannot overwrite a Parquet table from itself, and dbt drops one before it rebuilds it. -#}
{% macro _spark_copy_of_this() %}
    {{ return(this.incorporate(path={'identifier': this.identifier ~ '__bertsort_copy'}).render()) }}
{% endmacro %}

{% macro _spark_copy_this() %}
    {% set copy = bertsort_sql._spark_copy_of_this() %}
    {% do run_query('drop table if exists ' ~ copy) %}
    {% do run_query('create table ' ~ copy ~ ' as select * from ' ~ this.render()) %}
    {{ return(copy) }}
{% endmacro %}

{% macro spark__stored_rows() %}
    {{ return('select * from ' ~ (bertsort_sql._spark_copy_this() if bertsort_sql._is_building() else this.render())) }}
{% endmacro %}

{% macro spark__after_stored_rows() %}
    {{ return('drop table if exists ' ~ bertsort_sql._spark_copy_of_this()) }}
{% endmacro %}

{% macro spark__update_this(expressions) %}
    {% set copy = bertsort_sql._spark_copy_this() %}
    {% set cells = [] %}
    {% for row in run_query('describe query select * from ' ~ copy).rows %}
        {% do cells.append(expressions.get(row[0]) or bertsort_sql._identifier(row[0])) %}
    {% endfor %}
    {% do run_query('insert overwrite table ' ~ this.render() ~ ' select ' ~ cells | join(', ') ~ ' from ' ~ copy) %}
    {{ return('drop table ' ~ copy) }}
{% endmacro %}
