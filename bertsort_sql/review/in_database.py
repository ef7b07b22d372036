"""Finds the fitted tables in a DuckDB database, and what belongs to each."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from bertsort_sql.errors import BertsortError, DataError
from bertsort_sql.files.readers.database import Table, list_tables, reading
from bertsort_sql.review.counts import count_in_source
from bertsort_sql.review.earlier import is_borne_out
from bertsort_sql.review.review import Lookup
from bertsort_sql.review.weights_summary import WeightsSummary, summarise_weights
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.overrides import NEEDED_COLUMNS, OverrideRow, override_rows
from bertsort_sql.tables.seed import read_table
from bertsort_sql.tables.seed_v2 import COLUMNS

_OVERRIDES_COLUMNS = set(NEEDED_COLUMNS)
_LOOKUP_COLUMNS = _OVERRIDES_COLUMNS | {"method", "fitted_at", "format_version"}
_MOST_OVERRIDES = 100_000  # a longer table is data that happens to have these columns


def read_database(path: Path) -> tuple[list[Lookup], list[WeightsSummary]]:
    with reading(path) as connection:
        everything = list_tables(connection)
        tables = [table for table in everything if not table.is_view]
        fitted = [t for t in tables if t.columns >= _LOOKUP_COLUMNS or t.columns == set(COLUMNS)]
        trained = [table for table in tables if kind_of_table(table.columns) is TableKind.WEIGHTS]
        if not fitted and not trained:
            raise DataError(f"{path} has no lookup table and no weights table. Run dbt first.")
        weights = [summarise_weights(connection, table.sql, str(table)) for table in trained]
        seeds = _overrides_seeds(connection, [table for table in tables if table not in fitted])
        # From here a view could find other files than it did for dbt, or go to the network.
        connection.execute("set enable_external_access = false")
        lookups = []
        for table in fitted:
            rows = read_table(_records(connection, table), str(table))
            own = [(name, lines) for name, lines in seeds if is_borne_out(lines, rows)]
            unseeded = "overrides" if len(fitted) == 1 else f"{table.name}_overrides"
            seed, lines = own[0] if len(own) == 1 else (unseeded, [])
            counts, source = count_in_source(connection, everything, rows) or ({}, "")
            lookups.append(Lookup(str(table), rows, counts, source, lines, f"{seed}.csv"))
    return lookups, weights


def _overrides_seeds(
    connection: duckdb.DuckDBPyConnection, tables: list[Table]
) -> list[tuple[str, list[OverrideRow]]]:
    """Each one's name, and its rows."""
    seeds = []
    for table in tables:
        has_the_columns = set(map(str.lower, table.columns)) >= _OVERRIDES_COLUMNS
        if has_the_columns and len(connection.sql(f"from {table.sql}")) <= _MOST_OVERRIDES:
            with suppress(BertsortError):  # no fit could have read it, so it is something else
                seeds.append((table.name, override_rows(_records(connection, table), str(table))))
    return seeds


def _records(connection: duckdb.DuckDBPyConnection, table: Table) -> list[dict[str, Any]]:
    return connection.sql(f"select * from {table.sql}").to_arrow_table().to_pylist()
