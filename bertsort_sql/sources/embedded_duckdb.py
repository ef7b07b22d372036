"""DuckDB in memory, as a library inside another program, such as Spark's Python processes.

The text of a value, and so an order, an ID or a fold, is defined by DuckDB's casts. Others
differ (1.0E10 for 10000000000.0), so DuckDB is asked instead of imitated.
"""

import duckdb
import pyarrow as pa


def connect() -> duckdb.DuckDBPyConnection:
    # Spark gives each process one core, and no machine's time zone may reach a value's text.
    connection = duckdb.connect(config={"threads": 1})
    connection.execute("set TimeZone = 'UTC'")
    return connection


def select(
    connection: duckdb.DuckDBPyConnection, expression: str, rest: str = "", **columns: pa.Array
) -> pa.Array:
    """`expression` over these columns, in the order of their rows."""
    connection.register("given", pa.table(columns))
    try:
        found = connection.sql(f"select {expression} from given {rest}").to_arrow_table()
    finally:
        connection.unregister("given")
    return found.column(0).combine_chunks()
