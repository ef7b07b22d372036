"""The table to plan for, under plain names, and how the model `<name>_input` will read it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb
from sqlglot import exp

from bertsort_sql.dbt.init.names import column_names, past_jinja
from bertsort_sql.dbt.init.seed_copy import (
    columns_to_escape,
    seed_properties,
    unescaped,
    write_copy,
)
from bertsort_sql.dbt.init.texts import as_yaml, write
from bertsort_sql.dbt.seed_fit import DbtValues
from bertsort_sql.dbt.session import DbtSession
from bertsort_sql.dialects import Engine
from bertsort_sql.files.fit import Renamed, ValueSource
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.typed_file import ParquetFile
from bertsort_sql.files.typed_rows import TEXTS, booleans_in, load_copy
from bertsort_sql.lookup import Scan, Source
from bertsort_sql.lookup.scale import is_text
from bertsort_sql.plan import DuckDbTable, Table
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import identifier

_MOST_ROWS_OF_A_QUICK_SEED = 100_000


class Input:
    table: Table
    reference: str  # for a model's FROM
    is_slow_to_read = False

    def __init__(self, values: ValueSource, name: str, engine: Engine, limits: Scan) -> None:
        """`name` is what the models' names start with, and `engine` is the project's."""
        self.engine, own_types = engine, values.column_types(limits)
        plain = column_names(list(own_types), engine.name)
        # Each by the plain name, and as the source has it.
        self.originals = dict(zip(plain, own_types, strict=True))
        self.types = {new: own_types[own] for new, own in self.originals.items()}
        self.columns = {new: identifier(own, engine.name) for new, own in self.originals.items()}
        observe = Renamed(values, name, self.originals).observe
        self.values = Source(f"{name}_input", self.types, observe)

    def cell(self, name: str) -> str:
        """The SQL for a column in the input model's FROM."""
        unquoted = name.upper() if self.engine.name == "snowflake" else name
        return name if self.originals[name] == unquoted else self.columns[name]

    def retyped(self) -> list[str]:
        """Those that are text only in the file, as True is, or only in the table, as 007 is."""
        types = self.table.types
        return [name for name in types if is_text(types[name]) != is_text(self.types[name])]

    def write_own_files(self, drafts: Path) -> None:
        """Those that bring the table into the warehouse."""


class DbtInput(Input):
    """A model, a seed or a source of the project."""

    def __init__(
        self, session: DbtSession, node: str, name: str, engine: Engine, limits: Scan
    ) -> None:
        super().__init__(DbtValues(session, node), name, engine, limits)
        macro, names, version = session.reference_to(node).values()
        arguments = [*map(repr, names), *([] if version is None else [f"v={version!r}"])]
        self.reference = f"{{{{ {macro}({', '.join(arguments)}) }}}}"
        self.table = _TableInDbt(session, self)


class _TableInDbt(Table):
    def __init__(self, session: DbtSession, source: Input) -> None:
        self._session, self._reference = session, source.reference
        self.engine, self.columns, self.values = source.engine, source.columns, source.values
        self.types, self.shuffling = source.types, exp.Rand().sql(source.engine.name)

    def select(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        named = ", ".join(f"{item} as bertsort_{place}" for place, item in enumerate(items))
        return self._session.rows_of(f"select {past_jinja(named)} from {self._reference} {rest}")


class ParquetInput(Input):
    """DuckDB reads it where it lies."""

    is_slow_to_read = True

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        file: ParquetFile,
        name: str,
        engine: Engine,
        limits: Scan,
    ) -> None:
        super().__init__(file, name, engine, limits)
        self.table = DuckDbTable(connection, file.relation, self.columns, self.values)
        self.reference = past_jinja(file.relation)


class SeedInput(Input):
    """Any other file is copied to a seed, in the folder `seeds`."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        file: TableFile,
        name: str,
        engine: Engine,
        limits: Scan,
        seeds: Path,
    ) -> None:
        super().__init__(file, name, engine, limits)
        self._connection, self.seed = connection, seeds / f"{name}_rows.csv"
        self.reference = f"{{{{ ref('{self.seed.stem}') }}}}"
        booleans = booleans_in(file, limits)
        types = self.types | {
            new: "BOOLEAN" for new, own in self.originals.items() if own in booleans
        }
        cells = load_copy(connection, file, self.originals, types, limits)
        self.table = DuckDbTable(connection, TEXTS, cells, self.values)
        self._escaped = columns_to_escape(connection, TEXTS, self.table.types)

    def cell(self, name: str) -> str:
        return unescaped(name) if name in self._escaped else name

    def write_own_files(self, drafts: Path) -> None:
        types = {name: self.engine.sql_type(own) for name, own in self.table.types.items()}
        path = drafts / self.seed
        write(path.with_suffix(".yml"), as_yaml(seed_properties(path.stem, types)))
        n_rows = write_copy(self._connection, path, self.table.columns, self._escaped)
        if n_rows > _MOST_ROWS_OF_A_QUICK_SEED:
            warn(
                f"dbt will be slow to load a seed of {n_rows:,} rows. It is quicker to load the "
                "file yourself, and run init on it as a source"
            )
