"""The rows that a plan is made for, wherever they lie."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import duckdb

from bertsort_sql.dialects import DUCKDB, Engine
from bertsort_sql.lookup import Source


class Table(ABC):
    engine: Engine
    columns: Mapping[str, str]  # by name, the SQL that gives it
    types: Mapping[str, str]
    values: Source  # of the same columns, for the search for scales
    categorical: Collection[str] = ()  # declared so, though their values are numbers
    shuffling: str  # an ORDER BY
    shuffles_alike = False  # in every query, so that a sample can be read a few columns at a time

    @abstractmethod
    def select(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        """`rest` follows the FROM clause."""


class DuckDbTable(Table):
    """`relation` is SQL for a table or a file, whose rows come in the same order each time."""

    engine, shuffling, shuffles_alike = DUCKDB, "hash(row_number() over ())", True

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        relation: str,
        columns: Mapping[str, str],
        values: Source,
    ) -> None:
        self._connection, self._relation = connection, relation
        self.columns, self.values = columns, values
        items = ", ".join(columns.values())
        described = connection.execute(f"describe select {items} from {relation}").fetchall()
        self.types = dict(zip(columns, (sql_type for _, sql_type, *_ in described), strict=True))

    def select(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        query = f"select {', '.join(items)} from {self._relation} {rest}"
        return self._connection.execute(query).fetchall()
