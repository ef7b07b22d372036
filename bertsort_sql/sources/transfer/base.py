"""What the commands need of a connection: rows out in batches, and a table in whole."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from bertsort_sql.dialects.base import Engine
from bertsort_sql.support.sql_text import identifier

ROWS_AT_ONCE = 50_000


class TableName(NamedTuple):
    """As a query writes it, and the names of the tables that replacing it may need beside it."""

    sql: str
    staged: str
    draft: str
    former: str


class Transfer(ABC):
    has_transactions = False  # in which several tables can be replaced

    def __init__(
        self, engine: Engine, manager: Any, scratch: duckdb.DuckDBPyConnection, folder: Path
    ) -> None:
        """`manager` holds the adapter's connection. `folder` is for files on their way."""
        self.engine, self._manager, self._scratch, self._folder = engine, manager, scratch, folder
        self._handle = manager.get_thread_connection().handle

    def identifier(self, name: str) -> str:
        return identifier(name, self.engine.name)

    def list_for_reading(self, column: str) -> str:
        """A list of numbers, as a list or as JSON."""
        return column

    def pull(self, query: str, table: str) -> None:
        """Add the query's rows to a scratch table, which casts them to its own types."""
        for batch in self._batches(self.engine.whole_query(query)):
            named = batch.rename_columns([f"cell_{n}" for n in range(batch.num_columns)])
            self._scratch.from_arrow(named).insert_into(table)

    @abstractmethod
    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        """Within a `transaction`. After a failure, the table must be as it was.

        `present` are its columns, if it exists.
        """

    def transaction(self) -> AbstractContextManager[object]:
        return nullcontext()

    def drop(self, table: TableName) -> None:
        self._run(f"drop table {table.sql}")

    def recover(self, table: TableName) -> bool:
        """For a missing table: whether a run that was killed may have left it, and it is back."""
        return False

    def _cursor(self) -> Any:
        return self._handle.cursor()

    def _run(self, *statements: str) -> None:
        with closing(self._cursor()) as cursor:
            for statement in statements:
                cursor.execute(statement)
                if cursor.description:  # some engines finish a statement only as it is read
                    cursor.fetchall()

    def _clear_away(self, helper: str) -> None:
        """A failure here must not hide one before it, nor pass for a failed swap."""
        with suppress(Exception):
            self._run(f"drop table if exists {helper}")

    def _batches(self, query: str) -> Iterator[pa.Table | pa.RecordBatch]:
        with closing(self._cursor()) as cursor:
            cursor.execute(query)
            while rows := cursor.fetchmany(ROWS_AT_ONCE):
                yield as_batch(rows)

    def _typed_columns(self, rows: duckdb.DuckDBPyRelation) -> dict[str, str]:
        types = (self.engine.sql_type(str(each)) for each in rows.types)
        return dict(zip(rows.columns, types, strict=True))


def as_batch(rows: Sequence[Sequence[Any]]) -> pa.Table:
    return pa.table({str(n): pa.array(cells) for n, cells in enumerate(zip(*rows, strict=True))})


def declared(types: dict[str, str]) -> str:
    return ", ".join(f"{name} {sql_type}" for name, sql_type in types.items())
