{#-
    The last way to a code: by the key that other spellings of a value share, such as 'm' and 'M'.
    bertsort_sql/lookup/same_value.py owns the swaps, and lookup/level_key.py is this in Python.
-#}
{% macro _way_by_spelling(lookup, column, cell, options={'scale': false, 'special_codes': {}}) %}
    {% set ranked = bertsort_sql._lookup_rows(lookup, column) ~ " and coalesce(method, '') <> 'unranked'" %}
    {% set key = bertsort_sql._key_among(lookup, ranked) %}
    {% set code = 'max(' ~ bertsort_sql._code_of_rank(options.scale) ~ ')' %}
    {% set of_non_answer = options.special_codes.get('non_answer_code') %}
    {% set rows %}(
    select {{ bertsort_sql._spelling_key({'sql': 'value', 'kind': 'text'}, key) }} as bertsort_key, min(value) as bertsort_value,
        {{ code if of_non_answer is none else 'coalesce(' ~ code ~ ', ' ~ bertsort_sql._double(of_non_answer) ~ ')' }} as bertsort_code
    from {{ ranked }}
    group by 1 having count(rank) = 0 or count(rank) = count(*) and min(rank) = max(rank)
){% endset %}
    {{ return({'rows': rows, 'key': 'bertsort_key', 'wanted': bertsort_sql._spelling_key(cell, key)}) }}
{% endmacro %}


{% macro _key_among(lookup, ranked) %}
    {% set levels, swaps = [], [] %}
    {% set quoted = 'select ' ~ bertsort_sql._in_quotes('value') ~ ' as quoted from ' ~ ranked %}
    {% for row in ([] if bertsort_sql._describe(lookup) is none else run_query(quoted).rows) %}
        {% do levels.append(row[0][1:-1]) %}
    {% endfor %}
    {% for wanted_by, barred_by, own in bertsort_sql._respellings() if bertsort_sql._suits(wanted_by, barred_by, levels) %}
        {% do swaps.extend(own) %}
    {% endfor %}
    {{ return({'swaps': swaps, 'keeps_case': bertsort_sql._occurs(bertsort_sql._case_matters(), levels)}) }}
{% endmacro %}


{% macro _suits(wanted_by, barred_by, texts) %}
    {{ return((not wanted_by or bertsort_sql._occurs(wanted_by, texts)) and not (barred_by and bertsort_sql._occurs(barred_by, texts))) }}
{% endmacro %}


{% macro _occurs(pattern, texts) %}
    {% for text in texts if modules.re.search(pattern, text) %}{{ return(true) }}{% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _spelling_key(cell, key) %}
    {% set trimmed = 'trim(' ~ bertsort_sql._value_text(cell) ~ ')' %}
    {{ return(bertsort_sql._text_key(bertsort_sql._key_sql(trimmed if key.keeps_case else 'lower(' ~ trimmed ~ ')', key.swaps))) }}
{% endmacro %}


{% macro _key_sql(text, swaps) %}
    {% set key = namespace(sql="'|' || " ~ text ~ " || '|'") %}
    {% for old, new in swaps %}
        {% set key.sql = 'replace(' ~ key.sql ~ ", '" ~ old ~ "', " ~ (bertsort_sql._literal(new) if "'" in new else "'" ~ new ~ "'") ~ ')' %}
    {% endfor %}
    {{ return(key.sql) }}
{% endmacro %}
