"""The table to look at, under plain names, and how the new models will read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb
from sqlglot import exp

from bertsort_sql.dbt.init.names import column_names, past_jinja
from bertsort_sql.dbt.init.project import Project
from bertsort_sql.dbt.init.seed_copy import (
    columns_to_mark,
    load_copy,
    seed_properties,
    unmarked,
    write_copy,
)
from bertsort_sql.dbt.init.texts import as_yaml, write
from bertsort_sql.dbt.seed_fit import DbtValues
from bertsort_sql.dbt.session import DbtSession
from bertsort_sql.dialects import DUCKDB, Engine
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.typed_file import ParquetFile
from bertsort_sql.files.seed_fit import Renamed, ValueSource
from bertsort_sql.lookup import Scan
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import identifier

_MOST_ROWS_OF_A_QUICK_SEED = 100_000


class Source(ABC):
    engine: Engine  # of `query`
    shuffling: str  # an ORDER BY for it
    reference: str  # for a model's FROM
    is_slow_to_read = False

    def __init__(self, values: ValueSource, project: Project, limits: Scan) -> None:
        self._values, self._project = values, project
        self._own_types = values.column_types(limits)
        plain = column_names(list(self._own_types), project.engine.name)
        self.originals = dict(zip(plain, self._own_types, strict=True))  # by plain name
        self.types = {name: self._own_types[own] for name, own in self.originals.items()}

    @abstractmethod
    def query(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        """A select from the table, whose columns have their plain names."""

    def select_item(self, name: str) -> str:
        """The SQL that gives a column its plain name."""
        adapter, original = self._project.engine.name, self.originals[name]
        unquoted = name.upper() if adapter == "snowflake" else name
        return name if original == unquoted else f"{identifier(original, adapter)} as {name}"

    def write_own_files(self, drafts: Path) -> None:  # noqa: B027
        """Those that bring the table into the warehouse."""

    def values(self, name: str) -> ValueSource:
        """For a fit that takes the columns to come from the model `name`."""
        return Renamed(self._values, name, self.originals)


class DbtSource(Source):
    """A model, a seed or a source of the project."""

    def __init__(self, session: DbtSession, name: str, project: Project, limits: Scan) -> None:
        super().__init__(DbtValues(session, name), project, limits)
        self.engine, self._session = project.engine, session
        self.shuffling = exp.Rand().sql(project.engine.name)
        arguments = session.reference_to(name)
        macro = "source" if len(arguments) == 2 else "ref"
        self.reference = f"{{{{ {macro}({', '.join(map(repr, arguments))}) }}}}"

    def query(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        named = ", ".join(f"{item} as bertsort_{place}" for place, item in enumerate(items))
        columns = past_jinja(", ".join(map(self.select_item, self.types)))
        rows = f"(select {columns} from {self.reference}) as bertsort_rows"
        return self._session.rows_of(f"select {named} from {rows} {rest}")


class _FileSource(Source):
    engine, shuffling = DUCKDB, "hash(row_number() over ())"
    _connection: duckdb.DuckDBPyConnection  # which has the view `copied`

    def query(self, items: Iterable[str], rest: str = "") -> list[tuple[Any, ...]]:
        return self._connection.execute(f"select {', '.join(items)} from copied {rest}").fetchall()


class ParquetSource(_FileSource):
    """DuckDB reads it where it lies."""

    is_slow_to_read = True

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        file: ParquetFile,
        project: Project,
        limits: Scan,
    ) -> None:
        super().__init__(file, project, limits)
        self._connection, self.reference = connection, past_jinja(file.relation)
        columns = ", ".join(map(self.select_item, self.types))
        connection.execute(f"create view copied as select {columns} from {file.relation}")


class SeedSource(_FileSource):
    """Any other file is copied to a seed."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        file: TableFile,
        project: Project,
        limits: Scan,
        seed: Path,
    ) -> None:
        super().__init__(file, project, limits)
        self._connection, self.seed = connection, seed
        self.reference = f"{{{{ ref('{seed.stem}') }}}}"
        names = {original: name for name, original in self.originals.items()}
        self.types = load_copy(connection, file, self._own_types, names, limits)
        self._marked = columns_to_mark(connection, "copied", self.types)

    def select_item(self, name: str) -> str:
        return f"{unmarked(name)} as {name}" if name in self._marked else name

    def write_own_files(self, drafts: Path) -> None:
        types = {name: self._project.engine.sql_type(own) for name, own in self.types.items()}
        write(
            drafts / self.seed.with_suffix(".yml"),
            as_yaml(seed_properties(self.seed.stem, types)),
        )
        n_rows = write_copy(self._connection, drafts / self.seed, self.types, self._marked)
        if n_rows > _MOST_ROWS_OF_A_QUICK_SEED:
            warn(
                f"dbt will be slow to load a seed of {n_rows:,} rows. It is quicker to load the "
                "file yourself, and run init on it as a source"
            )
