{#- Checks `relation` now and gives ''. A CTE cannot be queried, so for one it gives a note that has the built model checked. -#}
{% macro _warn_about_unseen_ids(relation, columns, fitted, fit, is_trained='true') %}
    {% do bertsort_sql._add_hook('_warn_about_built_ids') %}
    {% if not (fit and bertsort_sql._is_building_rows()) %}{{ return('') }}{% endif %}
    {% set class = fit.classes[0] if fit.get('classes') else none %}
    {% if bertsort_sql._describe(relation) is none %}
        {% set path = {'database': fitted.database, 'schema': fitted.schema, 'identifier': fitted.identifier} %}
        {{ return(bertsort_sql._note_for_hook('unseen', [columns, path, class])) }}
    {% endif %}
    {% do bertsort_sql._name_unseen_ids(relation, columns, fitted, class, is_trained) %}
    {{ return('') }}
{% endmacro %}


{#- A post-hook. It can speak only of the ID columns that the model has kept. -#}
{% macro _warn_about_built_ids() %}
    {% for columns, path, class in (bertsort_sql._notes_for_hook('unseen') if execute else []) %}
        {% set present, kept = adapter.get_columns_in_relation(this) | map(attribute='name') | map('lower') | list, [] %}
        {% for column in columns if column | lower in present %}{% do kept.append(column) %}{% endfor %}
        {% set fitted = this.incorporate(path=path) %}
        {% if kept and bertsort_sql._describe(fitted) %}{% do bertsort_sql._name_unseen_ids(this, kept, fitted, class) %}{% endif %}
    {% endfor %}
{% endmacro %}


{#- Names each column with far more unseen IDs than the fit had reason to expect, by the rule of
    bertsort_sql/tables/unseen_ids.py. The rows that meet `is_trained` are a batch apart, since they
    would hide what is wrong with a few new ones. `class` is any one of the fit's, or none. -#}
{% macro _name_unseen_ids(relation, columns, fitted, class, is_trained='true') %}
    {% set fits %}
        select id_column, sum(case when id_rows = 1 then 1 else 0 end) as seen_once, sum(id_rows) as fitted_rows
        from (
            select id_column, sum(n_rows) as id_rows from {{ fitted.render() }}
            where id_column is not null {{ 'and ' ~ bertsort_sql._is_text('class', class) if class is not none }}
            group by id_column, {{ bertsort_sql._by_text('id') }}
        ) as ids
        group by id_column
    {% endset %}
    {% set twins = bertsort_sql._fitted_twins(relation, columns, fitted) %}
    {% set batches %}
        select count(*) as batch_rows{% for _ in columns %}, count(is_known_{{ loop.index }}) as known_{{ loop.index }}{% endfor %}
        from (
            select case when {{ is_trained }} then 1 else 0 end as batch, {{ bertsort_sql._id_texts(relation, columns, twins=twins) }}
            from (select * from {{ relation }}) as bertsort_rows{{ twins.joins }}
        ) as texts
        {%- for column in columns %}
        left join (
            select id, 1 as is_known_{{ loop.index }} from {{ bertsort_sql._fitted_rows(fitted.render(), column) }}
            group by {{ bertsort_sql._by_text('id') }}
        ) as fitted_{{ loop.index }} on {{ bertsort_sql._same_id('fitted_' ~ loop.index ~ '.id', 'id_' ~ loop.index) }}
        {%- endfor %}
        group by batch
    {% endset %}
    {% set fractions = {} %}
    {% for column, seen_once, fitted_rows in run_query(bertsort_sql._whole_query(fits)).rows if fitted_rows %}
        {% do fractions.update({column | lower: (seen_once | int) / (fitted_rows | int)}) %}
    {% endfor %}
    {% for batch in run_query(bertsort_sql._whole_query(batches)).rows %}
        {% for column in columns %}
            {% set n_rows, n_known, unseen = batch[0] | int, batch[loop.index] | int, fractions.get(column | lower, 1) %}
            {% set expected = n_rows * (1 - unseen) %}
            {% if n_known < bertsort_sql._least_known_fraction() * expected - bertsort_sql._known_margin() * expected ** 0.5 %}
                {% do bertsort_sql._warn((n_rows - n_known) ~ ' of ' ~ n_rows ~ " rows have an ID in '" ~ column ~ "' that "
                    ~ fitted.identifier ~ ' never saw, where about ' ~ (n_rows * unseen) | round | int
                    ~ ' were expected. Check that the IDs are written as they were at the fit, or refit.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
