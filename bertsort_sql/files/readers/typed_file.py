"""A Parquet file, or a table of a DuckDB database. DuckDB finds their distinct values."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.base import Batch, TableFile
from bertsort_sql.files.readers.database import find_table, list_tables, reading
from bertsort_sql.files.readers.options import check_width
from bertsort_sql.lookup import Observed, Scan
from bertsort_sql.sources.duckdb_values import MOST_OWN_PASSES, observation_sql, read_observed
from bertsort_sql.support.files import exact_glob
from bertsort_sql.support.sql_text import identifier, literal

_CELLS_AT_ONCE = 500_000


class _TypedFile(TableFile):
    _is_columnar = True

    def __init__(self, path: Path, relation: str, is_database: bool) -> None:
        super().__init__(path)
        self.relation, self._reading = relation, partial(reading, path, is_database)
        with self._reading() as connection:
            described = connection.execute(f"describe select * from {relation}").fetchall()
        check_width(len(described), path)
        self._types = {row[0]: row[1] for row in described}
        self.headings = self.names = list(self._types)
        self._rows_at_once = _CELLS_AT_ONCE // max(len(self.names), 10)

    def column_types(self, limits: Scan) -> dict[str, str]:
        return self._types

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        wanted, observed = list(scans.items()), dict[str, Observed]()
        with self._reading() as connection:
            for start in range(0, len(wanted), MOST_OWN_PASSES):
                some = dict(wanted[start : start + MOST_OWN_PASSES])
                narrow = f"(select {', '.join(map(identifier, some))} from {self.relation})"
                query = observation_sql(narrow, some, self._is_columnar)
                observed |= read_observed(connection.execute(query).fetchall()[0][0])
        return observed


class ParquetFile(_TypedFile):
    def __init__(self, path: Path) -> None:
        file = literal(exact_glob(path))
        super().__init__(path, f"read_parquet({file}, hive_partitioning=false)", is_database=False)
        self.headings = next(self.batches()).data.schema.names

    def batches(self) -> Iterator[Batch]:
        """Through Arrow, which keeps each type and name exactly."""
        import pyarrow.parquet as pq  # slow to import

        try:
            with pq.ParquetFile(self.path, pre_buffer=False, buffer_size=2**16) as file:
                self.n_rows = file.metadata.num_rows
                yield Batch(pa.RecordBatch.from_pylist([], file.schema_arrow))
                for group in range(file.num_row_groups):  # or all that was read stays in memory
                    yield from map(Batch, file.iter_batches(self._rows_at_once, [group]))
        except (pa.ArrowException, OSError) as error:
            raise DataError(f"Cannot read {self.path}: {error}. Check the file.") from None


class DatabaseTable(_TypedFile):
    def __init__(self, path: Path, table: str | None) -> None:
        with reading(path) as connection:
            found = find_table(list_tables(connection), table, path, "With --table")
        super().__init__(path, found.sql, is_database=True)
        self.name, self._is_columnar = found.name, not found.is_view

    def batches(self) -> Iterator[Batch]:
        with self._reading() as connection:
            rows = connection.sql(f"select * from {self.relation}").arrow(self._rows_at_once)
            yield Batch(pa.RecordBatch.from_pylist([], rows.schema))
            yield from map(Batch, rows)
