"""Opens a user's DuckDB database, for reading only."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.sql_text import identifier


class Table(NamedTuple):
    schema: str
    name: str
    is_view: bool
    columns: set[str]

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def sql(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"


@contextmanager
def reading(path: Path, is_database: bool = True) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection for reading `path`, on which DuckDB's errors become the package's."""
    try:
        with duckdb.connect(path if is_database else ":memory:", read_only=is_database) as opened:
            yield opened
    except duckdb.Error as error:
        reason = str(error).splitlines()[0]
        is_locked = "lock" in reason.split() or "being used" in reason
        fix = "Wait until dbt or another program has closed it." if is_locked else "Check the file."
        raise DataError(f"Cannot read {path}: {reason.rstrip('.')}. {fix}") from None


def list_tables(connection: duckdb.DuckDBPyConnection) -> list[Table]:
    found = connection.execute("""
        select table_schema, table_name, table_type = 'VIEW', list(column_name)
        from information_schema.tables
        join information_schema.columns using (table_catalog, table_schema, table_name)
        where table_catalog = current_database()
        group by all
        order by 1, 2
    """).fetchall()
    return [Table(schema, name, is_view, set(columns)) for schema, name, is_view, columns in found]


def find_table(
    tables: list[Table], wanted: str | None, path: Path, where: str = "After the file"
) -> Table:
    """`where` says how the command takes a table's name."""
    matches = [
        table
        for table in tables
        if wanted is None or wanted.lower() in (table.name.lower(), str(table).lower())
    ]
    if len(matches) == 1:
        return matches[0]
    if not tables:
        raise DataError(f"{path} has no tables. Run dbt first, or give another file.")
    problem = "has several tables that could be meant" if matches else f"has no table '{wanted}'"
    choices = ", ".join(map(str, matches or tables))
    raise SettingsError(f"{path} {problem}. {where}, name one of: {choices}.")
