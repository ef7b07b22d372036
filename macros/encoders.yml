macros:
  - name: dictionary_encode
    description: >
      A select of every row and column of a relation, plus each ID's weight, in `<column>_weight`,
      or `<column>_weight_<class>` for each class of a multiclass target. A training row gets the
      weight that was fitted without its own fold, and an unseen ID gets 0.
    arguments:
      - &rows_to_encode
        name: relation
        type: relation
        description: The rows to encode, as `ref()` or `source()`.
      - &columns_to_encode
        name: columns
        type: list[string]
        description: The columns to encode.
      - name: weights
        type: relation
        description: >
          `ref()` or `source()` of a weights table, from `train_dictionary` or `bertsort-sql train`.
      - &fold_key
        name: fold_key
        type: optional[string]
        description: Required. The column that gave the fit its folds, or `none` if every row is new.
      - &trained
        name: trained
        type: optional[string]
        description: >
          A SQL condition that is true of the training rows. By default, a row counts as one unless
          it is proved to be new.
      - &classes_to_encode
        name: classes
        type: optional[list[any]]
        description: >
          The classes to give columns for. By default, all that were fitted. A unit test needs them
          named.
      - name: suffix
        type: string
        description: Added to a column's name to name its feature. By default, `'_weight'`.
      - name: features
        type: string
        description: >
          `'weight'`, the default, or `'all'` for counts, spreads, sums and crosses too.

  - name: target_means
    description: >
      The whole body of a model that stores each level's smoothed mean target, with and without each
      fold, for `target_encode`. It makes its model a table. Rows with a NULL or NaN target are left
      out.
    arguments:
      - &rows_to_fit
        name: relation
        type: relation
        description: The rows to fit on, as `ref()` or `source()`.
      - &columns_to_fit
        name: columns
        type: list[string]
        description: The columns to fit, of any scalar type. NULL is a level.
      - &target
        name: target
        type: string
        description: The column to predict. It holds numbers or booleans, or any type with `classes`.
      - name: fold_key
        type: optional[string]
        description: >
          Required. Rows with one value of this column share a fold, so name one that copies of a
          row share. `none` fits no folds.
      - &where
        name: where
        type: optional[string]
        description: A SQL condition that picks the training rows.
      - name: smoothing
        type: any
        description: >
          How many rows of the overall mean to add to each level. Give a number; `'pooled'`, the
          default, for the variance within levels over that between them; or `'auto'`, as in
          scikit-learn's `TargetEncoder`.
      - name: folds
        type: integer
        description: The number of folds, from 2 to 512. By default, 5.
      - &classes_to_fit
        name: classes
        type: optional[list[any]]
        description: Values of the target. Each gets a feature, the fraction of rows that have it.
      - &freeze
        name: freeze
        type: optional[bool]
        description: >
          If true, the stored fit is kept until the variable `bertsort_refit` names this model. By
          default, `freeze` under the model's `meta.bertsort`, or else false.

  - name: target_encode
    description: >
      A select of every row and column of a relation, plus each level's mean target, in
      `<column>_mean`, or `<column>_mean_<class>` for each class. A training row gets the mean that
      was fitted without its own fold, and an unseen level gets the overall mean.
    arguments:
      - *rows_to_encode
      - *columns_to_encode
      - name: means
        type: relation
        description: "`ref()` of a `target_means` model."
      - *fold_key
      - *trained
      - *classes_to_encode
      - name: suffix
        type: string
        description: Added to a column's name to name its feature. By default, `'_mean'`.

  - name: target_history
    description: >
      The whole body of a model that stores each level's count and total target at each moment, for
      `point_in_time_encode`. It makes its model a table.
    arguments:
      - *rows_to_fit
      - *columns_to_fit
      - *target
      - name: known_at
        type: string
        description: The column that says when a row's target became known.
      - *where
      - *freeze
      - *classes_to_fit

  - name: point_in_time_encode
    description: >
      A select of every row and column of a relation, plus each level's mean over the targets that
      were known strictly before the row, in `<column>_past_mean`, or `<column>_past_mean_<class>`
      for each class. A level with no history gets the overall mean so far, and a row before any
      target gets NULL.
    arguments:
      - *rows_to_encode
      - *columns_to_encode
      - name: history
        type: relation
        description: "`ref()` of a `target_history` model."
      - name: as_of
        type: string
        description: The column that says when a row is predicted.
      - name: smoothing
        type: float
        description: How many rows of the overall mean so far to add to each level. By default, 10.
      - name: suffix
        type: string
        description: Added to a column's name to name its feature. By default, `'_past_mean'`.
      - *classes_to_encode

  - name: level_counts
    description: >
      The whole body of a model that stores each level's number and fraction of the rows, for
      `one_hot_encode` and `frequency_encode`. It makes its model a table.
    arguments:
      - *rows_to_fit
      - *columns_to_fit
      - *where
      - *freeze

  - name: one_hot_encode
    description: >
      A select of every row and column of a relation, plus a flag for each common level, in
      `<column>_is_<level>`, and one for all others, in `<column>_other`. The flags stay as they
      were first fitted, until the variable `bertsort_refit` names the `level_counts` model.
    arguments:
      - *rows_to_encode
      - *columns_to_encode
      - name: counts
        type: optional[relation]
        description: "`ref()` of a `level_counts` model. Required, unless `levels` has every column."
      - name: max_levels
        type: integer
        description: How many of a column's commonest levels get a flag, up to 1,000. By default, 20.
      - name: min_rows
        type: integer
        description: The fewest rows that earn a level its flag. By default, 1.
      - name: levels
        type: optional[dict[string, list[any]]]
        description: By column, the levels to flag, whatever the counts. A unit test needs them.
      - name: suffix
        type: string
        description: Put between a column's name and `_is` or `_other`. By default, nothing.

  - name: frequency_encode
    description: >
      A select of every row and column of a relation, plus how common each level was in the fit, in
      `<column>_frequency`. An unseen level gets 0.
    arguments:
      - *rows_to_encode
      - *columns_to_encode
      - name: counts
        type: relation
        description: "`ref()` of a `level_counts` model."
      - name: normalize
        type: bool
        description: True, the default, gives a fraction of the training rows, and false their number.
      - name: suffix
        type: string
        description: Added to a column's name to name its feature. By default, `'_frequency'`.

  - name: hash_encode
    description: >
      A select of every row and column of a relation, plus each value's bucket, in
      `<column>_bucket`. It needs no fit. The bucket is the first eight hexadecimal digits of the MD5
      of the value's text, modulo `buckets`. NULL shares the bucket of the empty text.
    arguments:
      - *rows_to_encode
      - *columns_to_encode
      - name: buckets
        type: integer
        description: The number of buckets.
      - name: one_hot
        type: bool
        description: If true, each of up to 1,024 buckets gets a flag, in `<column>_bucket_<number>`.
      - name: suffix
        type: string
        description: Added to a column's name to name its feature. By default, `'_bucket'`.

  - name: test_unseen_ids
    description: A test of a column. It fails when too many rows have an ID that a fitted table lacks.
    arguments:
      - name: model
        type: relation
        description: The tested model, which dbt passes.
      - name: column_name
        type: string
        description: The tested column, which dbt passes.
      - name: weights
        type: relation
        description: "`ref()` of a table of weights, means or counts, or of a `target_history` model."
      - name: max_share
        type: float
        description: The largest fraction of the rows that may have an unseen ID, from 0 to 1.
      - name: id_column
        type: optional[string]
        description: The column's name in the fitted table, if it differs.
