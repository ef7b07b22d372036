-- Every column of storm_readings, plus storm_weight. With a fold_key, each row gets a weight that
-- was fitted without its own fold, so a model trained on this table cannot see its own target.
{{ bertsort_sql.dictionary_encode(
    ref('storm_readings'), ['storm'], weights=ref('storm_weights'), fold_key='reading_id'
) }}
