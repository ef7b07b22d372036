{#- The SQL half of the commands of `bertsort-sql`, which run these as operations. -#}

{% macro _reply(answer) %}
    {% do log('bertsort_sql reply ' ~ tojson(answer), info=true) %}
{% endmacro %}


{#- `name` is what DbtSession.reference_to gives. -#}
{% macro _relation_named(name) %}
    {{ return(source(*name.names) if name.macro == 'source' else ref(*name.names, v=name.version)) }}
{% endmacro %}


{% macro _describe_tables(names) %}
    {% set tables = [] %}
    {% for name in names %}
        {% set relation = bertsort_sql._relation_named(name) %}
        {% set described = bertsort_sql._describe(relation) %}
        {% set beside = [] %}
        {% for role in ['staged', 'draft', 'former'] %}
            {% do beside.append(relation.incorporate(path={'identifier': relation.identifier[:45] ~ '__bertsort_' ~ role}).render()) %}
        {% endfor %}
        {% do tables.append({
            'types': described.types if described else none,
            'is_table': described.is_table if described else false,
            'sql': relation.render(),
            'beside': beside,
            'is_in_spark_session': target.type == 'spark' and adapter.config.credentials.method == 'session',
        }) %}
    {% endfor %}
    {% do bertsort_sql._reply(tables) %}
{% endmacro %}


{% macro _create_schema_for(name) %}
    {% do bertsort_sql._create_schema(bertsort_sql._relation_named(name)) %}
    {% do bertsort_sql._reply(true) %}
{% endmacro %}

{#- Only if it is missing, since the target may lack the right to create one. -#}
{% macro _create_schema(relation) %}
    {% set names = [] %}
    {% for found in list_schemas(relation.database) %}
        {% do names.extend([found] if found is string else found | select('string') | list) %}
    {% endfor %}
    {% if relation.schema | lower not in names | map('lower') | list %}{% do adapter.create_schema(relation) %}{% endif %}
{% endmacro %}


{#- One value or one character past a limit is enough to know that it is broken. -#}
{% macro _observe_for_seed(name, scans) %}
    {% set relation = bertsort_sql._relation_named(name) %}
    {% set observed = {} %}
    {% for scan in scans %}
        {% set cell = bertsort_sql._cell(relation, scan.column) %}
        {% set values %}
            {#- Some engines count bytes, and some trim what they send. #}
            select '"' || substring(bertsort_text, 1, {{ 4 * scan.max_value_length + 1 }}) || '"'
            from (
                select {{ bertsort_sql._value_text(cell) }} as bertsort_text from {{ relation.render() }} where {{ cell.sql }} is not null
            ) as bertsort_values
            group by {{ bertsort_sql._by_text('bertsort_text') }}
            limit {{ scan.max_values + 1 }}
        {% endset %}
        {% set declared = 'select cast(unnest(enum_range((select ' ~ cell.sql ~ ' from ' ~ relation.render() ~ ' limit 0))) as text)' %}
        {% set texts = [] %}
        {% for row in run_query(values).rows %}{% do texts.append(row[0][1:-1]) %}{% endfor %}
        {% do observed.update({scan.column: {
            'values': texts | sort(case_sensitive=true),
            'declared': run_query(declared).rows | map('first') | list if scan.wants_declared_order else [],
        }}) %}
    {% endfor %}
    {% do bertsort_sql._reply(observed) %}
{% endmacro %}
