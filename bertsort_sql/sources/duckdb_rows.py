"""Training rows that are in the same DuckDB as the scratch space."""

from typing import Any

import duckdb

from bertsort_sql.dialects.duckdb import DUCKDB
from bertsort_sql.dictionary.rows.batches import CHUNK_ROWS, Chunk, SpooledRows
from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.rows.source import LeftBehind, RowSql, bad_condition
from bertsort_sql.dictionary.run import train
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError
from bertsort_sql.support.scratch import Scratch, give_back_memory

_MANY_ROWS = 500_000  # whose sort takes memory that is worth giving back


def train_on_duckdb(
    session: duckdb.DuckDBPyConnection,
    rows: duckdb.DuckDBPyRelation,
    settings: DictionarySettings,
    previous: duckdb.DuckDBPyRelation | None = None,
    **options: Any,
) -> duckdb.DuckDBPyRelation:
    """`train`, which takes the `options`, as the table that a query would find after it."""
    weights = train(
        session, lambda scratch, _: DuckDbSource(rows, scratch), settings, previous, **options
    )
    return previous if previous is not None and weights is None else session.from_arrow(weights)


class DuckDbSource:
    engine: RowSql = DUCKDB
    left_behind: LeftBehind | None = None
    most_seen_rows = int(DUCKDB.most_seen_rows())

    def __init__(self, rows: duckdb.DuckDBPyRelation, scratch: Scratch) -> None:
        self._scratch, self.table, self.columns = scratch, scratch.view(rows), Columns.of(rows)

    def chosen(self, select: str, where: str | None) -> str:
        try:
            met = self._scratch.view(f"from {self.table} where ({where or 'true'}\n)")
        except duckdb.Error as error:
            raise bad_condition(where, _reason(error)) from None
        return self._scratch.view(f"select {select} from {met}")

    def ask(self, query: str) -> list[tuple[Any, ...]]:
        try:
            return self._scratch.all(query)
        except duckdb.ConversionException as error:
            raise DataError(
                f"The training rows cannot be read: {_reason(error)}. Check the types in 'where', "
                "and refit if the watermark's type has changed.",
                needs_refit=True,
            ) from None
        except duckdb.InvalidInputException as error:  # as a query's own refusal is
            raise DataError(_reason(error).rpartition("bertsort_sql: ")[2]) from None

    def to_scratch(self, query: str) -> str:
        return self._scratch.view(query)

    def from_scratch(self, table: str) -> str:
        return table

    def rows(self, query: str, largest_sample: int) -> SpooledRows:
        in_order = f"""
            select * exclude (shuffled) from ({query}) order by shuffled, target, row_weight"""
        spooled = SpooledRows(map(Chunk.of, self._scratch.batches(in_order, CHUNK_ROWS)))
        if spooled.n_rows > _MANY_ROWS:
            give_back_memory()
        return spooled


def _reason(error: duckdb.Error) -> str:
    """DuckDB's message without its quotation of a query that the user never wrote."""
    return str(error).split("\n\nLINE")[0]
