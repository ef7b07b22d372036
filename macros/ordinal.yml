macros:
  - name: orderings
    description: >
      The whole body of a model that stores a lookup table: one row for each column and value, with
      the value's rank from least to most. Later runs keep every stored rank and place new values
      among them. It makes its model a table, and needs DuckDB and the plugin
      `bertsort_sql.plugin`. On another engine, fit a seed with `bertsort-sql fit`.
    arguments:
      - name: relation
        type: relation
        description: The rows to fit on, as `ref()` or `source()`.
      - name: columns
        type: optional[list[string]]
        description: >
          The columns to fit, of any scalar type. By default, a search finds the text and ENUM
          columns that look ordinal.
      - name: overrides
        type: any
        description: >
          Orders that you set. By column, either a list of its values from least to most, or a
          mapping from value to rank, in which `none` marks a non-answer. Or `ref()` of an overrides
          file as a seed, such as the review page saves.
      - name: reverse
        type: optional[list[string]]
        description: Columns whose order should run the other way.
      - name: non_answers
        type: optional[dict[string, list[any]]]
        description: By column, values that are off the scale, and get no rank.
      - name: hints
        type: optional[dict[string, string]]
        description: By column, a few words on what it measures, for the language model.
      - name: enum_order
        type: optional[list[string]]
        description: ENUM columns that keep their declared order.
      - name: new_values
        type: string
        description: >
          What becomes of a value that turns up after the first fit. It gets a rank (`'place'`, the
          default), stays without one (`'unranked'`), or fails the run (`'fail'`).
      - name: method
        type: optional[string]
        description: How to sort, `'auto'` or `'paper'`. By default, the plugin's setting.
      - name: model
        type: any
        description: >
          The language model: a preset, a name on the Hugging Face hub, a folder, or a list of
          them. By default, the plugin's setting.
      - name: max_values
        type: optional[integer]
        description: The most distinct values in one column. By default, the plugin's setting.
      - name: max_value_length
        type: optional[integer]
        description: The most characters in one value. By default, the plugin's setting.
      - name: start_from
        type: optional[relation]
        description: >
          `ref()` of another lookup table, such as a seed from `bertsort-sql fit`. A column that has
          no stored value yet starts with its rows. Give the same `reverse` and `hints` as there.
      - name: share_scales
        type: bool
        description: If true, columns with the same levels, or some of them, are fitted as one scale.
      - name: scales
        type: optional[dict[string, list[string]]]
        description: >
          By a name of your choice, columns to fit as one scale. The name can stand for a column in
          the other arguments.
      - name: two_valued
        type: bool
        description: >
          If true, the search also finds columns such as Y and N, or ticked and not, and ranks them
          1 and 0.
      - name: not_scales
        type: optional[list[string]]
        description: Columns that get no ranks, and lose any that they have.
      - name: chat_url
        type: optional[string]
        description: >
          The address of a chat model to ask for a second opinion, or `''` for none. By default, the
          plugin's setting.
      - name: chat_model
        type: optional[string]
        description: That chat model's name. By default, the plugin's setting.

  - name: ordinal_encode
    description: >
      A select of every row and column of a relation, plus a code for each ordinal column, in
      `<column>_ord`. It is plain SQL on a lookup table, and needs no plugin. An incremental model
      fails if a code has changed its meaning since its rows were written.
    arguments:
      - &relation
        name: relation
        type: relation
        description: The rows, as `ref()`, `source()` or the name of a CTE.
      - name: columns
        type: optional[list[string]]
        description: The columns to encode. By default, every fitted column that the relation has.
      - &lookup
        name: lookup
        type: relation
        description: Required. `ref()` of an `orderings` model, or of a seed from `bertsort-sql fit`.
      - name: suffix
        type: string
        description: Added to a column's name to name its code. By default, `'_ord'`.
      - name: replace
        type: bool
        description: If true, each code takes the name and place of its column.
      - &null_code
        name: null_code
        type: optional[float]
        description: The code for NULL. By default, NULL. It must not equal a rank.
      - &unknown_code
        name: unknown_code
        type: optional[float]
        description: >
          The code for a value that has no rank yet. By default, NULL, with a warning that names the
          value. It must not equal a rank.
      - &non_answer_code
        name: non_answer_code
        type: optional[float]
        description: The code for a non-answer. By default, NULL. It must not equal a rank.
      - &scale
        name: scale
        type: bool
        description: >
          If true, the first fit's ranks give codes from 0 to 1. A later value may fall outside.

  - name: ordinal_labels
    description: >
      A select of every row and column of a relation, plus a label and a whole-number sort key for
      each ordinal column, for dashboards. The scale's levels sort first, from 1, then non-answers,
      values with no rank (999998) and NULL (999999). A new level renumbers the keys, so it refuses
      an incremental model or a snapshot.
    arguments:
      - *relation
      - name: columns
        type: optional[list[string]]
        description: The columns to label. By default, every fitted column that the relation has.
      - *lookup
      - name: label_suffix
        type: string
        description: Added to a column's name to name its label. By default, `'_label'`.
      - name: sort_suffix
        type: string
        description: Added to a column's name to name its sort key. By default, `'_sort'`.

  - name: ordinal_code
    description: An expression for the code of one column, to use in a select of your own.
    arguments:
      - &column
        name: column
        type: string
        description: The column's name in the lookup table.
      - *lookup
      - name: expression
        type: optional[string]
        description: SQL for the value to encode. By default, the column of that name.
      - *null_code
      - *unknown_code
      - *non_answer_code
      - *scale

  - name: ordinal_decode
    description: An expression for the label that a code stands for, or NULL if no rank equals it.
    arguments:
      - *column
      - *lookup
      - name: expression
        type: optional[string]
        description: SQL for the code. By default, the column `<column>_ord`.
      - name: scale
        type: bool
        description: True if the codes were written with `scale=true`.

  - name: test_has_rank
    description: >
      A test of a column. It fails with each value that has no rank, or that has another value's
      code in `<column>_ord`, and logs the command that settles them. A column that was declared not
      to be a scale passes.
    arguments:
      - &model
        name: model
        type: relation
        description: The tested model, which dbt passes.
      - name: column_name
        type: string
        description: The tested column, which dbt passes.
      - *lookup
      - name: lookup_column
        type: optional[string]
        description: The column's name in the lookup table, if it differs.
      - name: allow_non_answers
        type: bool
        description: If false, non-answers fail too.

  - name: test_order_equals
    description: >
      A test of a lookup table. It fails with each value of one column that is out of place, missing
      or extra, and names them in the log.
    arguments:
      - *model
      - *column
      - name: expected
        type: list[any]
        description: One value for each rank, from least to most.

  - name: test_orderings_reviewed
    description: >
      A test of a lookup table. It fails with each scale whose order is unsure. An override counts
      as a review.
    arguments:
      - *model
      - name: reviewed
        type: optional[list[string]]
        description: Columns or scales that a person has checked, which always pass.
      - name: min_confidence
        type: optional[float]
        description: A confidence from 0 to 1 to require, in place of the stored `is_confident`.
