"""The dictionary embedding on DuckDB: rows in, a weights table out. Nothing here knows dbt."""
