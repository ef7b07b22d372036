bertsort_sql_demo:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: "{{ env_var('BERTSORT_DEMO_DATABASE', 'demo.duckdb') }}"
      threads: 4
      plugins:
        - module: bertsort_sql.plugin
          config:
            model: "{{ env_var('BERTSORT_DEMO_MODEL', 'default') }}"
