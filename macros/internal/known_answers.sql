{#- What `self_check` asks, and the answers that DuckDB gives. -#}

{% macro _check_inputs() %}
    {% set cast, text = bertsort_sql._cast, bertsort_sql._typed_literal %}
    {% set rows, ranks = [], [] %}
    {% for word, amount, flag, second in [
        ('a', 2, 'true', '00'), ('A', 2.5, 'false', '01.5'), ('a ', 10000000, 'true', '02'), ('a', -3, 'true', '03'),
        ("é'\\", 0.25, 'false', '04'), (none, none, 'null', '05'), ('A', 2, 'true', '06'), ('a', 0, 'false', '07'),
    ] %}
        {% set row %}
            select
                {{ cast(loop.index, 'INTEGER') }} as n, {{ text(word) }} as word, {{ cast(amount, 'DOUBLE') }} as amount,
                {{ cast(amount, 'DECIMAL(12, 3)') }} as price, {{ cast(flag, 'BOOLEAN') }} as flag,
                {{ cast("'2024-02-0" ~ loop.index ~ "'", 'DATE') }} as sold_on,
                {{ cast("'2024-02-03 10:20:" ~ second ~ "'", 'TIMESTAMP') }} as sold_at,
                {{ cast("'2024-02-03 10:20:" ~ second ~ "+01:00'", 'TIMESTAMP WITH TIME ZONE') }} as moment
        {% endset %}
        {% do rows.append(row) %}
    {% endfor %}
    {% for column, value in [('word', 'a'), ('word', 'A'), ('word', "é'\\"), ('amount', '2'), ('amount', '2.5'), ('flag', 'true')] %}
        {% do ranks.append('select ' ~ text(column) ~ ' as column_name, ' ~ text(value) ~ ' as value, ' ~ cast(loop.index, 'DOUBLE') ~ ' as rank') %}
    {% endfor %}
    {{ return({'rows': rows | join(' union all '), 'ranks': ranks | join(' union all ')}) }}
{% endmacro %}


{% macro _check_fits(rows) %}
    {{ return({
        'counts': bertsort_sql.default__level_counts(rows, ['word'], none),
        'means': bertsort_sql.default__target_means(rows, ['word'], 'amount', 'n', 'n <> 3', 1, 3, []),
        'history': bertsort_sql.default__target_history(rows, ['word'], 'n', 'sold_at', none, []),
    }) }}
{% endmacro %}


{#- Each check's name, its query, the column to read, and that column's values. -#}
{% macro _checks(tables) %}
    {% set rows, checks = tables.rows, [] %}
    {% for column, kind, buckets in [
        ('word', 'text', [124, 500, 686, 124, 174, 635, 500, 124]),
        ('n', 'whole numbers', [132, 228, 306, 849, 507, 435, 273, 314]),
        ('amount', 'floats', [228, 372, 285, 577, 538, 635, 228, 367]),
        ('price', 'decimals', [228, 372, 285, 577, 538, 635, 228, 367]),
        ('flag', 'booleans', [480, 548, 480, 480, 548, 635, 480, 548]),
        ('sold_on', 'dates', [625, 108, 107, 817, 722, 475, 981, 447]),
        ('sold_at', 'timestamps', [391, 944, 595, 836, 767, 120, 216, 104]),
        ('moment', 'timestamps with a zone', [746, 762, 690, 297, 143, 74, 173, 780]),
    ] %}
        {% do checks.append(('hash_encode and folds, of ' ~ kind, bertsort_sql.hash_encode(rows, column, 997), column ~ '_bucket', buckets)) %}
    {% endfor %}
    {% set codes = bertsort_sql.ordinal_encode(rows, ['word', 'amount', 'flag'], tables.ranks, null_code=-1, unknown_code=-2) %}
    {% set from_rows = ' as found from ' ~ rows.render() %}
    {% set code = bertsort_sql.ordinal_code('word', tables.ranks) %}
    {% set is_decoded = 'case when ' ~ bertsort_sql._is_text(bertsort_sql.ordinal_decode('word', tables.ranks, 'n'), 'A') ~ ' then 1 else 0 end' %}
    {{ return(checks + [
        ('ordinal_encode, of text', codes, 'word_ord', [1, 2, -2, 1, 3, -1, 2, 1]),
        ('ordinal_encode, of numbers', codes, 'amount_ord', [4, 5, -2, -2, -2, -1, 4, -2]),
        ('ordinal_encode, of booleans', codes, 'flag_ord', [6, -2, 6, 6, -2, -1, 6, -2]),
        ('ordinal_code', 'select n, ' ~ code ~ from_rows, 'found', [1, 2, none, 1, 3, none, 2, 1]),
        ('ordinal_decode', 'select n, ' ~ is_decoded ~ from_rows, 'found', [0, 1, 0, 0, 0, 0, 0, 0]),
        ('frequency_encode', bertsort_sql.frequency_encode(rows, 'word', tables.counts, false), 'word_frequency', [3, 2, 1, 3, 1, 1, 2, 3]),
        ('one_hot_encode', bertsort_sql.one_hot_encode(rows, 'word', tables.counts, 1), 'word_other', [0, 1, 1, 0, 1, 1, 1, 0]),
        (
            'target_encode and dictionary_encode, out of fold', bertsort_sql.target_encode(rows, 'word', tables.means, 'n'), 'word_mean',
            [-1.28125, 1.666666667, 0.625, 1.111111111, 1.333333333, 0.625, 1.425, -1.28125],
        ),
        (
            'point_in_time_encode', bertsort_sql.point_in_time_encode(rows, 'word', tables.history, 'sold_at', 0), 'word_past_mean',
            [none, 1, 1.5, 1, 2.5, 3, 2, 2.5],
        ),
    ]) }}
{% endmacro %}
