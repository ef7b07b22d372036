"""The ways in from other programs: dbt, and the SQL functions of DuckDB."""
