name: bertsort_sql
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.10.0"

macro-paths: [macros]
test-paths: [tests/dbt]
