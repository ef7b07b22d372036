name: bertsort_sql
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.10.0"

macro-paths: [macros]

# The rest is the demo. Its nodes exist only under its own profile, so a project that installs
# this package gets the macros alone.
profile: bertsort_sql_demo
model-paths: [models, python_models]
seed-paths: [seeds]
test-paths: [tests/dbt]

models:
  bertsort_sql:
    +enabled: "{{ (target.profile_name == 'bertsort_sql_demo') | as_bool }}"
    +materialized: table
seeds:
  bertsort_sql:
    +enabled: "{{ (target.profile_name == 'bertsort_sql_demo') | as_bool }}"
data_tests:
  bertsort_sql:
    +enabled: "{{ (target.profile_name == 'bertsort_sql_demo') | as_bool }}"
