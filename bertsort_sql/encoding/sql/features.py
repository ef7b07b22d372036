"""Goes with `encoding/fitted.py`."""

import duckdb

from bertsort_sql.encoding.fitted import Encoding, OrdinalOptions, read_encodings
from bertsort_sql.encoding.ids import check_features
from bertsort_sql.tables.weights import FIGURES

__all__ = ["check_features", "read_features"]


def read_features(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    columns: list[str],
    suffix: str | None,
    features: str,
    fold: int | None = None,
) -> list[Encoding]:
    if fold is not None:
        copies = [f"{by_fold}[{fold + 1}] as {full}" for full, by_fold in FIGURES.values()]
        table = f"(select * replace ({', '.join(copies)}) from {table})"
    return read_encodings(connection, table, columns, suffix, OrdinalOptions(), features)
