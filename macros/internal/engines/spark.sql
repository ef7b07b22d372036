{#-
    Spark. It checks the types of every branch of a CASE, so a column of unknown type goes through
    text. `typeof` is a constant, and the optimiser drops the branches that it rules out.
    bertsort_sql/engines/key_text.py repeats the texts in Python.
-#}

{#- dbt's own list of columns ends at the first name that starts with '#'. -#}
{% macro spark__describe_source(relation) %}
    {% set built = load_relation(relation) %}
    {% if built is none %}
        {{ return(none) }}
    {% endif %}
    {% set types = {} %}
    {% for row in run_query('describe query select * from ' ~ relation.render()).rows %}
        {% do types.update({row[0]: row[1]}) %}
    {% endfor %}
    {{ return({'types': types, 'is_table': built.is_table}) }}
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
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') ~ "'") }}
{% endmacro %}


{% macro spark__sql_type(type) %}
    {{ return({
        'VARCHAR': 'string', 'UUID': 'string', 'UTINYINT': 'smallint', 'USMALLINT': 'integer',
        'UINTEGER': 'bigint', 'UBIGINT': 'decimal(38, 0)', 'HUGEINT': 'decimal(38, 0)',
        'TIMESTAMP': 'timestamp_ntz', 'TIMESTAMP WITH TIME ZONE': 'timestamp',
        'TIMESTAMP_S': 'timestamp_ntz', 'TIMESTAMP_MS': 'timestamp_ntz', 'TIMESTAMP_NS': 'timestamp_ntz',
    }.get(type, type)) }}
{% endmacro %}


{% macro spark__sql_error(message_sql, type) %}
    {{ return('cast(raise_error(' ~ message_sql ~ ') as ' ~ type ~ ')') }}
{% endmacro %}


{#- A number as DuckDB writes it: 10000000.0 for 1.0E7, 1.5e-07 for 1.5E-7, nan and inf. Outside
    ANSI mode, which dbt-spark turns off, a small decimal has an exponent too. -#}
{% macro spark__value_text(expression) -%}
    {%- set text = 'cast(' ~ expression ~ ' as string)' -%}
    case
        when typeof({{ expression }}) like 'decimal%' and {{ text }} like '%E-%' then concat(
            regexp_extract({{ text }}, '^(-?)'), '0.', repeat('0', cast(substring_index({{ text }}, '-', -1) as int) - 1),
            regexp_replace({{ text }}, 'E.*|[-.]', '')
        )
        when typeof({{ expression }}) not in ('float', 'double') then {{ text }}
        when {{ text }} rlike 'E(-4|[0-9]|1[0-5])$'
            then regexp_replace(cast(try_cast({{ text }} as decimal(38, 22)) as string), '([.][0-9]+?)0*$', '$1')
        else regexp_replace(
            replace(replace(replace(replace(lower({{ text }}), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
            'e-([0-9])$', 'e-0$1'
        )
    end
{%- endmacro %}


{#- to_json is the one way to a moment's text in UTC that every other type gets through too. -#}
{% macro spark__id_text(column) -%}
    {%- set text = 'cast(' ~ column ~ ' as string)' -%}
    {%- set float = "if(typeof(" ~ column ~ ") = 'float', try_cast(" ~ text ~ ' as float), try_cast(' ~ text ~ ' as double))' -%}
    case
        when {{ column }} is null then null
        when typeof({{ column }}) in ('float', 'double') and abs({{ float }}) < 1e38 and {{ float }} % 1 = 0
            then cast(coalesce(try_cast({{ float }} as bigint), try_cast({{ text }} as decimal(38, 0))) as string)
        when typeof({{ column }}) like 'decimal%'
            then regexp_replace({{ bertsort_sql._value_text(column) }}, '[.]0*$|([.][0-9]*[1-9])0+$', '$1')
        when typeof({{ column }}) = 'timestamp' then regexp_extract(
            to_json(array({{ column }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')),
            '"(.*:[0-9]{2}([.][0-9]*[1-9])?)'
        )
        else {{ bertsort_sql._value_text(column) }}
    end
{%- endmacro %}


{% macro spark__moment_text(column) -%}
    if(typeof({{ column }}) = 'timestamp', concat({{ bertsort_sql._id_text(column) }}, 'Z'), cast({{ column }} as string))
{%- endmacro %}


{#- dbt's datediff asserts that its arguments are not NULL. -#}
{% macro spark__days_since_1970(date) -%}
    unix_date({{ date }})
{%- endmacro %}


{% macro spark__is_number(expression) -%}
    typeof({{ expression }}) rlike '^((tiny|small|big)?int|float|double|decimal.*)$'
{%- endmacro %}


{% macro spark__md5_number(text, digits) -%}
    cast(conv(substr(md5(coalesce({{ text }}, '')), 1, {{ digits }}), 16, 10) as bigint)
{%- endmacro %}


{% macro spark__unnest_pair(first, second) -%}
    inline(arrays_zip({{ first }}, {{ second }})) as ({{ first }}, {{ second }})
{%- endmacro %}


{% macro spark__fold_value(values, key_text) -%}
    get({{ values }}, cast({{ bertsort_sql._hash_bucket(key_text, 'size(' ~ values ~ ')') }} as int))
{%- endmacro %}


{% macro spark__ordered_list(value, position, condition) -%}
    case when count_if({{ condition }}) > 0 then transform(
        array_sort(collect_list(named_struct('position', {{ position }}, 'item', {{ value }})) filter (where {{ condition }})),
        entry -> entry.item
    ) end
{%- endmacro %}


{% macro spark__look_up(rows, key, value, wanted) -%}
    try_element_at((select map_from_entries(collect_list(struct({{ key }}, {{ value }}))) from {{ rows }}), {{ wanted }})
{%- endmacro %}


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
