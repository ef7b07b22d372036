seeds:
  - name: "ranks"
    description: A lookup table that `bertsort-sql fit` keeps up to date.
    config:
      meta:
        bertsort: {}  # overrides, reverse, non_answers and the other arguments of `orderings`
      # The CSV file needs the rest as it is.
      post_hook: "{{ bertsort_sql.unescape_seed(version=1) }}"
      delimiter: ","
      column_types:
        column_name: &varchar "{{ 'string' if target.type in ['spark', 'databricks'] else 'text' }}"
        value: *varchar
        rank: &double "{{ 'double' if target.type in ['spark', 'databricks'] else 'double precision' }}"
        method: *varchar
        confidence: *double
        is_confident: &boolean "boolean"
        note: *varchar
        label: *varchar
        scale_min: *double
        scale_max: *double
        was_seen: *boolean
        model: *varchar
        model_revision: *varchar
        fitted_at: &timestamp "{{ 'timestamp_ntz' if target.type in ['spark', 'databricks'] else 'timestamp' }}"
        state: *varchar
        format_version: &integer "integer"
