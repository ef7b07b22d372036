macros:
  - name: parts_encode
    description: >
      A select of every row and column of a relation, plus the parts of some cells: a time's calendar
      in `<column>_<part>`, and a flag for each ticked box in `<column>_has_<choice>`. It needs no
      fit. A name that is taken gets `_2` at its end.
    arguments:
      - name: relation
        type: relation
        description: The rows to encode, as `ref()` or `source()`.
      - name: times
        type: dict[string, list[string]]
        description: >
          By column of dates, timestamps or ISO 8601 text, some of `year`, `month`, `day`, `weekday`
          (Monday is 1) and `hour`. A time with a zone gives them in UTC. Other text gives NULL, with
          a warning.
      - name: tick_boxes
        type: dict[string, any]
        description: >
          By column, its `choices`, and the marks that join them in `joints`, as in
          `{'days': {'choices': ['Monday', 'Friday'], 'joints': ',;'}}`. Case and blanks do not count.
          Another choice gives a warning.

  - name: all_but
    description: A select of every row of a relation, without some of its columns, such as the target.
    arguments:
      - name: relation
        type: relation
        description: A table or a view, as `ref()` or `source()`.
      - name: columns
        type: list[string]
        description: The columns to leave out.
