{#-
    dbt says only how many rows a test found. This gives it the test's query, and logs what
    `explain(rows, given)` makes of those rows: each a mapping with the `texts` and the `numbers` named.

    It is no warning, on which --warn-error would turn a failure into an error.
-#}
{% macro _explained(query, texts, numbers, explain, given) %}
    {% set query, items, rows = bertsort_sql._whole_query(query), [], [] %}
    {% if not bertsort_sql._can_run_test(query) %}{{ return(query) }}{% endif %}
    {% set found = '(' ~ query ~ '\n) as bertsort_failures' %}
    {% for name in texts %}{% do items.append(bertsort_sql._in_quotes(name) ~ ' as quoted_' ~ name) %}{% endfor %}
    {% for cells in run_query('select ' ~ (items + numbers) | join(', ') ~ ' from ' ~ found ~ ' limit 5000').rows %}
        {% set row = {} %}
        {% for name in texts + numbers %}
            {% set cell = cells[loop.index0] %}
            {% do row.update({name: none if cell is none else cell[1:-1] if name in texts else cell | float}) %}
        {% endfor %}
        {% do rows.append(row) %}
    {% endfor %}
    {#- The warehouse need not find nothing twice. -#}
    {% if not rows %}{{ return('select * from ' ~ found ~ ' where 1 = 0') }}{% endif %}
    {% if bertsort_sql._is_past_thresholds(found) %}
        {% do log('bertsort_sql: ' ~ model.name ~ ': ' ~ explain(rows, given), info=true) %}
    {% endif %}
    {{ return(query) }}
{% endmacro %}


{#- An ephemeral model exists only in the query that dbt itself runs. -#}
{% macro _can_run_test(query) %}
    {{ return(execute and flags.WHICH in ['test', 'build', 'retry'] and '__dbt__cte__' not in query) }}
{% endmacro %}


{#- Under its own warn_if and error_if, a test may pass though it finds rows. -#}
{% macro _is_past_thresholds(found) %}
    {% set own = model.config %}
    {% set conditions = [own.warn_if] + ([own.error_if] if own.severity | lower == 'error' else []) %}
    {% if own.fail_calc == 'count(*)' and '!= 0' in conditions %}{{ return(true) }}{% endif %}
    {% set is_past = own.fail_calc ~ ' ' ~ conditions | join(' or ' ~ own.fail_calc ~ ' ') %}
    {{ return(run_query('select case when ' ~ is_past ~ ' then 1 else 0 end from ' ~ found)[0][0] | int == 1) }}
{% endmacro %}


{% macro _some_values(values) %}
    {% set shown = [] %}
    {% for value in values[:8] %}
        {% do shown.append("'" ~ modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f]', '?', value[:60]) ~ "'") %}
    {% endfor %}
    {{ return(shown | join(', ') ~ (', ...' if values[8:] else '')) }}
{% endmacro %}


{#- dbt Fusion gives a format such as {:g} back as it is. -#}
{% macro _written(format, number) %}
    {% set text = format.format(number) %}
    {{ return(text if text != format else (number | round(4)) | string) }}
{% endmacro %}
