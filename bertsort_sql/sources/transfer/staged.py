"""The warehouses that take rows as SQL: as text in a staging table, then typed in one step."""

import base64
import json
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from itertools import islice
from typing import Any, ClassVar

import duckdb
import pyarrow as pa

from bertsort_sql.sources.transfer.base import ROWS_AT_ONCE, TableName, Transfer, as_batch, declared
from bertsort_sql.support.scratch import unique_name

_STATEMENT_BYTES = 400_000


class StagedTransfer(Transfer):
    infinity: ClassVar[str] = "Infinity"  # the shrinkage of a column that is switched off

    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        types = dict(zip(rows.columns, map(str, rows.types), strict=True))
        staged = {name: "BLOB" if kind == "BLOB" else "VARCHAR" for name, kind in types.items()}
        columns = declared({name: self.engine.sql_type(kind) for name, kind in staged.items()})
        self._run(
            f"drop table if exists {table.staged}", f"create table {table.staged} ({columns})"
        )
        try:
            cells = ", ".join(
                f"replace({name}::varchar, 'inf', '{self.infinity}')"
                if types[name] == "DOUBLE"
                else f"{name}::{kind}"
                for name, kind in staged.items()
            )
            for some in _in_statements(rows.project(cells)):
                self._run(f"insert into {table.staged} {self._rows(some, list(staged.values()))}")
            typed = {name: self._typed(name, kind) for name, kind in types.items()}
            self._swap_in(table, typed, self._typed_columns(rows), present)
        finally:
            self._clear_away(table.staged)

    def _rows(self, rows: list[tuple[Any, ...]], types: list[str]) -> str:
        return "values " + ", ".join(f"({', '.join(map(self._cell, row))})" for row in rows)

    def _cell(self, content: str | bytes | None) -> str:
        if isinstance(content, bytes):
            return f"x'{content.hex()}'"
        return "null" if content is None else self.engine.literal(content)

    def _typed(self, column: str, sql_type: str) -> str:
        if sql_type.endswith("[]"):
            return self._list_from_json(column, self.engine.sql_type(sql_type))
        return (
            column if sql_type == "BLOB" else f"cast({column} as {self.engine.sql_type(sql_type)})"
        )

    def _list_from_json(self, column: str, sql_type: str) -> str:
        return f"cast(json_parse({column}) as {sql_type})"

    def _swap_in(
        self, table: TableName, typed: dict[str, str], types: dict[str, str], present: list[str]
    ) -> None:
        self._run(f"create or replace table {table.sql} as {_select(typed, table)}")


def _select(typed: dict[str, str], table: TableName) -> str:
    return (
        f"select {', '.join(f'{sql} as {name}' for name, sql in typed.items())} from {table.staged}"
    )


def _in_statements(rows: duckdb.DuckDBPyRelation) -> Iterator[list[tuple[Any, ...]]]:
    some: list[tuple[Any, ...]] = []
    size = 0
    for batch in rows.arrow(ROWS_AT_ONCE):
        for row in zip(*batch.to_pydict().values(), strict=True):
            own_size = len(ascii(row))
            if some and size + own_size > _STATEMENT_BYTES:
                yield some
                some, size = [], 0
            some.append(row)
            size += own_size
    if some:
        yield some


class _RenamingTransfer(StagedTransfer):
    """Where only some catalogues can replace a table, the others rename it aside first."""

    cannot_replace: ClassVar[str]  # in the error of those others

    def _swap_in(
        self, table: TableName, typed: dict[str, str], types: dict[str, str], present: list[str]
    ) -> None:
        try:
            return super()._swap_in(table, typed, types, present)
        except Exception as error:
            if self.cannot_replace not in str(error):
                raise
        self._run(f"drop table if exists {table.draft}")
        self._run(f"create table {table.draft} as {_select(typed, table)}")
        if present:
            self._run(f"drop table if exists {table.former}")
            self._run(f"alter table {table.sql} rename to {table.former}")
        try:
            self._run(f"alter table {table.draft} rename to {table.sql}")
        except BaseException:
            self.recover(table)
            raise
        return self._clear_away(table.former)

    def recover(self, table: TableName) -> bool:
        with suppress(Exception):
            self._run(f"alter table {table.former} rename to {table.sql}")
            return True
        return False


class TrinoTransfer(_RenamingTransfer):
    cannot_replace = "does not support replacing tables"

    def _cursor(self) -> Any:
        return self._handle.handle.cursor()

    def _rows(self, rows: list[tuple[Any, ...]], types: list[str]) -> str:
        # Trino takes minutes to plan thousands of rows of VALUES, and no time for one text.
        packed = json.dumps(rows, default=lambda blob: base64.b64encode(blob).decode())
        fields = ", ".join(f"cell_{n} varchar" for n in range(len(types)))
        cells = (
            f"from_base64(cell_{n})" if t == "BLOB" else f"cell_{n}" for n, t in enumerate(types)
        )
        parsed = f"cast(json_parse({self.engine.literal(packed)}) as array(row({fields})))"
        return f"select {', '.join(cells)} from unnest({parsed})"


class SparkTransfer(_RenamingTransfer):
    cannot_replace = "REPLACE TABLE"

    def _run(self, *statements: str) -> None:
        for statement in statements:
            self._handle.cursor().execute(statement)

    def _batches(self, query: str) -> Iterator[pa.Table]:
        if type(self._handle).__name__.startswith("Session"):
            session = import_module("pyspark.sql").SparkSession.builder.getOrCreate()
            rows = session.sql(query).toLocalIterator()
        else:
            self._run(query)
            rows = iter(self._handle._cursor)
        while some := list(islice(rows, ROWS_AT_ONCE)):
            yield as_batch(some)

    def list_for_reading(self, column: str) -> str:
        return f"to_json({column})"

    def _list_from_json(self, column: str, sql_type: str) -> str:
        return f"from_json({column}, '{sql_type}')"


class DatabricksTransfer(StagedTransfer):
    def _cursor(self) -> Any:
        return self._handle._conn.cursor()

    def _batches(self, query: str) -> Iterator[pa.Table]:
        with closing(self._cursor()) as cursor:
            cursor.execute(query)
            while len(batch := cursor.fetchmany_arrow(ROWS_AT_ONCE)):
                yield batch

    def _list_from_json(self, column: str, sql_type: str) -> str:
        return f"from_json({column}, '{sql_type}')"


class SnowflakeTransfer(StagedTransfer):
    infinity = "inf"

    def _list_from_json(self, column: str, sql_type: str) -> str:
        return f"cast(parse_json({column}) as array)"

    def _swap_in(
        self, table: TableName, typed: dict[str, str], types: dict[str, str], present: list[str]
    ) -> None:
        self._run(f"create or replace table {table.sql} copy grants as {_select(typed, table)}")


class RedshiftTransfer(StagedTransfer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Under a target's `autocommit: false`, a new table would go with the connection.
        self._handle.commit()
        self._handle.autocommit = True

    def _batches(self, query: str) -> Iterator[pa.Table]:
        # The driver would hold a whole result, and a single node fetches 1,000 rows at most.
        name = unique_name()  # it also remembers a statement's columns by its text
        with closing(self._cursor()) as cursor:
            cursor.execute("begin")
            cursor.execute(f"declare {name} cursor for {query}")
            while rows := cursor.execute(f"fetch forward 1000 from {name}").fetchall():
                yield as_batch(rows)
            cursor.execute("commit")

    def list_for_reading(self, column: str) -> str:
        return f"json_serialize({column})"

    def pull(self, query: str, table: str) -> None:
        """The driver gives bytes as their hexadecimal digits."""
        super().pull(query, table)
        to = self._scratch.table(table)
        for name in [
            n for n, kind in zip(to.columns, to.types, strict=True) if str(kind) == "BLOB"
        ]:
            self._scratch.execute(f"update {table} set {name} = unhex(decode({name}))")

    def _cell(self, content: str | bytes | None) -> str:
        if not isinstance(content, bytes):
            return super()._cell(content)
        pieces = (content[at : at + 30_000] for at in range(0, len(content), 30_000))
        return " || ".join(f"from_hex('{piece.hex()}')" for piece in pieces)

    def _list_from_json(self, column: str, sql_type: str) -> str:
        return f"json_parse({column})"

    def _swap_in(
        self, table: TableName, typed: dict[str, str], types: dict[str, str], present: list[str]
    ) -> None:
        if not present:
            return self._run(f"create table {table.sql} as {_select(typed, table)}")
        added = [name for name in types if name not in present]
        self._run(*(f"alter table {table.sql} add column {name} {types[name]}" for name in added))
        insert = f"insert into {table.sql} ({', '.join(typed)}) {_select(typed, table)}"
        try:
            return self._run("begin", f"delete from {table.sql}", insert, "commit")
        except BaseException:
            self._run("rollback")
            raise
