models:
  - name: storm_weights
    description: >
      The weights table: how many knots each storm blew above or below what its position and the
      month would suggest.
    config:
      meta:
        bertsort:
          target: wind
          ids: [storm]
          fold_key: reading_id
          numeric: [month, latitude, longitude]
