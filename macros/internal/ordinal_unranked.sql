{#-
    Names the values that have no rank, and so get no code.

    Before a model is built, one query reads the distinct values of all its columns. That cannot see a
    CTE, and would read the whole source of an incremental model. There, a comment in the model's SQL
    asks a post-hook to look at the built rows.
-#}

{#- The comment, or ''. `outputs` has, by column, the output that shows a value without a rank, or none. It shows it as `unranked_as`. -#}
{% macro _warn_about_values(relation, outputs, lookup, options, unranked_as=none) %}
    {% do bertsort_sql._add_hook('_warn_about_built_values') %}
    {% if not outputs or 'unknown_code' in options.special_codes or not bertsort_sql._can_read_ranks(lookup) %}{{ return('') }}{% endif %}
    {% set known, non_answers = bertsort_sql._known_values(lookup, outputs | list) %}
    {% set fixes = {} %}
    {% for column in outputs %}{% do fixes.update({column: bertsort_sql._how_to_rank(lookup, relation, [column])}) %}{% endfor %}
    {% set is_shown = outputs.values() | select | list | length > 0 %}
    {% if bertsort_sql._describe(relation) is none or (is_shown and bertsort_sql._keeps_rows()) %}
        {#- A row that stays has no code even when its value has since got a rank. -#}
        {% set checks, expected = [], non_answers if bertsort_sql._keeps_rows() else known %}
        {% for column, output in outputs.items() %}
            {% do checks.append([column, output, unranked_as, expected.get(column | lower, []), fixes[column]]) %}
        {% endfor %}
        {{ return(bertsort_sql._note_for_hook('unranked', checks)) }}
    {% endif %}
    {% set plain = {'scale': false, 'special_codes': {}, 'suffix': '__bertsort', 'replace': false} %}
    {% for column in bertsort_sql._columns_with_other_texts(relation, outputs | list, known) %}
        {#- Another text may still be a known value, as 2.0 is. Only the encoding itself can tell. -#}
        {% do bertsort_sql._name_values(
            '(' ~ adapter.dispatch('ordinal_encode', 'bertsort_sql')(relation, [column], lookup, plain) ~ ')',
            bertsort_sql._cell(relation, column),
            bertsort_sql._identifier(column ~ plain.suffix) ~ ' is null',
            non_answers.get(column | lower, []),
            fixes[column],
        ) %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{#- By column in lower case: the quoted texts that have an answer, and the non-answers among them. -#}
{% macro _known_values(lookup, columns) %}
    {% set known, non_answers = {}, {} %}
    {% set rows %}
        select column_name, {{ bertsort_sql._in_quotes('value') }} as quoted, case when rank is null then 0 else 1 end as has_rank
        from {{ bertsort_sql._lookup_table(lookup) }}
        where value is not null and (rank is not null or coalesce(method, '') <> 'unranked')
        {%- if columns | length == 1 %} and lower(column_name) = lower({{ bertsort_sql._literal(columns[0]) }}){% endif %}
    {% endset %}
    {% for column, value, has_rank in run_query(bertsort_sql._whole_query(rows)).rows %}
        {% do known.setdefault(column | lower, []).append(value) %}
        {% if not has_rank %}{% do non_answers.setdefault(column | lower, []).append(value) %}{% endif %}
    {% endfor %}
    {{ return((known, non_answers)) }}
{% endmacro %}


{#- The fitted columns that hold a text which is not among the `known`. -#}
{% macro _columns_with_other_texts(relation, columns, known) %}
    {#- A view is worked out once, and not for each column. -#}
    {% set is_table, cells, parts, found = bertsort_sql._describe(relation).is_table, [], [], [] %}
    {% for column in columns if column | lower in known %}
        {% set cell = bertsort_sql._cell(relation, column) %}
        {% set part %}
            select {{ cells | length }} as place, {{ bertsort_sql._in_quotes(bertsort_sql._value_text(cell)) }} as quoted from (
                select distinct {{ cell.sql }} from {{ '(select * from ' ~ relation ~ ') as ' if is_table }}bertsort_rows
                where {{ cell.sql }} is not null limit {{ known[column | lower] | length + 1 }}
            ) as bertsort_values
        {%- endset %}
        {% do cells.append(cell) %}
        {% do parts.append(part) %}
    {% endfor %}
    {% set once = '' if is_table else 'with bertsort_rows as (select ' ~ cells | map(attribute='sql') | join(', ') ~ ' from ' ~ relation ~ ')' %}
    {% for place, value in (run_query(bertsort_sql._whole_query(once ~ parts | join(' union all '))).rows if parts else []) %}
        {% if value not in known[cells[place | int].name | lower] %}{% do found.append(cells[place | int].name) %}{% endif %}
    {% endfor %}
    {{ return(found | unique | list) }}
{% endmacro %}


{#- A post-hook. It can name a value only where the model has both it and what became of it. -#}
{% macro _warn_about_built_values() %}
    {% set checks = [] %}
    {% for note in (bertsort_sql._notes_for_hook('unranked') if execute else []) %}{% do checks.extend(note) %}{% endfor %}
    {% set present = adapter.get_columns_in_relation(this) | map(attribute='name') | map('lower') | list if checks else [] %}
    {% for column, output, unranked_as, expected, fix in checks if column | lower in present and output and output | lower in present %}
        {% do bertsort_sql._name_values(
            this.render(),
            bertsort_sql._cell(this, column),
            bertsort_sql._column(this, output) ~ (' is null' if unranked_as is none else ' = ' ~ unranked_as),
            expected,
            fix,
        ) %}
    {% endfor %}
    {% for column, output, _, _, fix in checks if column | lower in present and not output %}
        {% set n_rows, n_coded = run_query('select count(*), count(' ~ bertsort_sql._column(this, column) ~ ') from ' ~ this.render()).rows[0] %}
        {% if n_rows and not n_coded %}
            {% do bertsort_sql._warn("no row got a code in '" ~ column ~ "'. Unless all were NULL or non-answers, its values lack a rank. " ~ fix) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _name_values(rows, cell, has_no_code, expected, fix) %}
    {% set no_news, values = [], [] %}
    {% for value in expected %}{% do no_news.append(bertsort_sql._loosely(value)) %}{% endfor %}
    {% set uncoded %}
        select distinct {{ bertsort_sql._in_quotes(bertsort_sql._value_text(cell)) }} as quoted from {{ rows }} as bertsort_coded
        where {{ cell.sql }} is not null and {{ has_no_code }}
        limit {{ expected | length + 100 }}
    {% endset %}
    {% for value in run_query(bertsort_sql._whole_query(uncoded)).rows | map('first') | sort if bertsort_sql._loosely(value) not in no_news %}
        {% do values.append(value if value | length <= 60 else value[:56] ~ '..."') %}
    {% endfor %}
    {% if values %}
        {% do bertsort_sql._warn("'" ~ cell.name ~ "' has values that got no code, for want of a rank: " ~ values[:8] | join(', ') ~ (', ...' if values[8:] else '')
            ~ '. ' ~ fix ~ (' Then run this model with --full-refresh.' if config.get('materialized') == 'incremental' else '')) %}
    {% endif %}
{% endmacro %}


{#- A non-answer has no code in any of its spellings, and that is no news. -#}
{% macro _loosely(quoted) %}
    {{ return(modules.re.sub('[\\s_]', '', bertsort_sql._plain_meaning(quoted) | lower)) }}
{% endmacro %}
