macros:
  - name: self_check
    description: >
      An operation, for `dbt run-operation bertsort_sql.self_check`. It runs the encoders on eight
      made-up rows in the target's schema, and fails if an answer differs from DuckDB's. It drops
      its tables, whose names start with `bertsort_check`.
    arguments: []

  - name: unescape_seed
    description: >
      The post-hook of a seed of format 1, which puts back the NULLs and quotes that such a file
      cannot hold. On a seed of a later format it does nothing.
    arguments:
      - name: version
        type: integer
        description: The seed's format, which is 1.
