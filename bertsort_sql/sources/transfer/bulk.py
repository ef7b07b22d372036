"""The warehouses whose drivers load a file or Arrow."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any

import duckdb
import pyarrow as pa

from bertsort_sql.errors import SettingsError
from bertsort_sql.sources.transfer.base import ROWS_AT_ONCE, TableName, Transfer, declared
from bertsort_sql.support.files import exact_glob
from bertsort_sql.support.sql_text import literal


class DuckDbTransfer(Transfer):
    has_transactions = True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._cursor().execute("begin")
        try:
            yield
        except BaseException:
            self._cursor().execute("rollback")
            raise
        self._cursor().execute("commit")

    def _batches(self, query: str) -> Iterator[pa.RecordBatch]:
        yield from self._cursor().sql(query).arrow(ROWS_AT_ONCE)

    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        cursor = self._cursor()
        cursor.register("bertsort_weights", rows.arrow(ROWS_AT_ONCE))
        cursor.execute(f"create or replace table {table.sql} as from bertsort_weights")
        cursor.unregister("bertsort_weights")


class PostgresTransfer(Transfer):
    has_transactions = True

    def transaction(self) -> AbstractContextManager[object]:
        return self._handle

    def list_for_reading(self, column: str) -> str:
        return f"translate({column}::text, '{{}}', '[]')"

    def pull(self, query: str, table: str) -> None:
        path = self._folder / "pulled.csv"
        with self._handle, self._cursor() as cursor, path.open("wb") as file:
            cursor.execute(
                "set local client_encoding = 'UTF8'; set local datestyle = 'ISO'; "
                "set local extra_float_digits = 1; set local bytea_output = 'hex'"
            )
            cursor.copy_expert(f"copy ({query}) to stdout (format csv)", file)
        if not path.stat().st_size:
            return
        types = dict(zip((to := self._scratch.table(table)).columns, to.types, strict=True))
        texts = ", ".join(f"cell_{n}: 'varchar'" for n in range(len(types)))
        cells = ", ".join(
            f"unhex(cell_{n}[3:])" if str(kind) == "BLOB" else f"cell_{n}"
            for n, kind in enumerate(types.values())
        )
        self._scratch.execute(f"""
            insert into {table} select {cells} from read_csv(
                {literal(exact_glob(path))}, columns = {{{texts}}}, auto_detect = false,
                header = false, quote = '"', escape = '"', new_line = '\\n',
                allow_quoted_nulls = false, max_line_size = 67108864, buffer_size = 67108864
            )""")
        path.unlink()

    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        """In place, which keeps its grants and the views on it."""
        path, types = self._folder / "weights.csv", self._typed_columns(rows)
        cells = map(_as_postgres_reads, rows.columns, map(str, rows.types))
        rows.project(", ".join(cells)).write_csv(str(path), header=False)
        with self._cursor() as cursor, path.open("rb") as file:
            cursor.execute("set local client_encoding = 'UTF8'")
            if not present:
                cursor.execute(f"create table {table.sql} ({declared(types)})")
            for name in [name for name in types if present and name not in present]:
                cursor.execute(f"alter table {table.sql} add column {name} {types[name]}")
            cursor.execute(f"delete from {table.sql}")
            cursor.copy_expert(f"copy {table.sql} ({', '.join(types)}) from stdin csv", file)


def _as_postgres_reads(column: str, sql_type: str) -> str:
    if sql_type.endswith("[]"):
        return f"translate({column}::varchar, '[]', '{{}}')"
    return f"'\\x' || hex({column})" if sql_type == "BLOB" else column


class ClickHouseTransfer(Transfer):
    @property
    def _client(self) -> Any:
        if not hasattr(self._handle._client, "raw_insert"):
            raise SettingsError("On ClickHouse, this needs a target with `driver: http`.")
        return self._handle._client

    def _run(self, *statements: str) -> None:
        for statement in statements:
            self._client.command(statement)

    def _batches(self, query: str) -> Iterator[pa.RecordBatch]:
        with self._client.query_arrow_stream(query, use_strings=False) as batches:
            yield from batches

    def pull(self, query: str, table: str) -> None:
        """Text comes as bytes, since a String may hold either."""
        are_texts = [str(kind) != "BLOB" for kind in self._scratch.table(table).types]
        for batch in self._batches(self.engine.whole_query(query)):
            cells = {
                f"cell_{n}": cell.cast(pa.string())
                if is_text and cell.type == pa.binary()
                else cell
                for n, (cell, is_text) in enumerate(zip(batch.columns, are_texts, strict=True))
            }
            self._scratch.from_arrow(pa.table(cells)).insert_into(table)

    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        columns = declared(self._typed_columns(rows))
        self._run(
            f"drop table if exists {table.draft}",
            f"create table {table.draft} ({columns}) engine = MergeTree order by tuple()",
        )
        try:
            for batch in rows.arrow(ROWS_AT_ONCE):
                self._client.insert_arrow(table.draft, pa.Table.from_batches([batch]))
            swap = "exchange tables {} and {}" if present else "rename table {} to {}"
            self._run(swap.format(table.draft, table.sql))
        finally:
            self._clear_away(table.draft)


class BigQueryTransfer(Transfer):
    def _batches(self, query: str) -> Iterator[pa.RecordBatch]:
        # Through dbt, which applies the target's limits on bytes billed and on time.
        _, rows = self._manager.raw_execute(query)
        yield from rows.to_arrow_iterable()

    def replace(self, table: TableName, rows: duckdb.DuckDBPyRelation, present: list[str]) -> None:
        """A load job replaces a table in one step."""
        bigquery = import_module("google.cloud.bigquery")
        path, lists = self._folder / "weights.parquet", bigquery.ParquetOptions()
        rows.write_parquet(str(path))
        lists.enable_list_inference = True
        job = bigquery.LoadJobConfig(source_format="PARQUET", write_disposition="WRITE_TRUNCATE")
        job.parquet_options = lists
        job.schema = [
            bigquery.SchemaField(
                name,
                self.engine.sql_type(kind.removesuffix("[]")),
                "REPEATED" if kind.endswith("[]") else "NULLABLE",
            )
            for name, kind in zip(rows.columns, map(str, rows.types), strict=True)
        ]
        with path.open("rb") as file:
            name = table.sql.replace("`", "")
            self._handle.load_table_from_file(file, name, job_config=job).result()
