"""The SQL functions, for a DuckDB connection."""
