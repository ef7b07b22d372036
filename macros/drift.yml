macros:
  - name: table_profile
    description: >
      The whole body of a model that stores what a fit's rows were like, for the test `no_drift` and
      for `bertsort-sql check`. It makes its model a table.
    arguments:
      - name: relation
        type: relation
        description: The rows that the other tables are fitted on.
      - name: columns
        type: dict[str, str]
        description: >
          Each column's role, which is `scale`, `flags`, `tick_boxes`, `id`, `number`, `boolean` or
          `time`.
      - name: time
        type: optional[string]
        description: The column that says when each row happened.
      - name: order_by
        type: optional[string]
        description: >
          Without `time`, a column that gives the order in which the rows came, or that keeps the
          rows of a group together. By default, the table's own order.
      - name: key
        type: optional[string]
        description: A column that tells rows apart, which helps `no_drift` to know the fit's own.
      - name: tick_boxes
        type: dict[str, any]
        description: For each column of that role, its `choices` and `joints`.
      - name: freeze
        type: bool
        description: >
          Keep the stored profile until the variable `bertsort_refit` names this model. True by
          default, since a profile that follows the rows shows no drift.

  - name: test_no_drift
    description: >
      A test of a model. It fails with what has drifted in the rows that a profile has not seen, and
      passes if there are none. A model with no rows at all fails it.
    arguments:
      - name: model
        type: relation
        description: The tested model, which dbt passes. It has the profile's columns and its `key`.
      - name: profile
        type: relation
        description: "`ref()` of a `table_profile` model."
      - name: lookup
        type: optional[relation]
        description: >
          `ref()` of the scales' lookup table. Without it, another spelling of a scale's value
          counts as new.
