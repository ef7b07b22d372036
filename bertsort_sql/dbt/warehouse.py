"""Moves whole tables between a dbt target and a scratch DuckDB."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from bertsort_sql.dbt.context import connection_manager
from bertsort_sql.dbt.session import DbtOptions, DbtSession, DbtTable
from bertsort_sql.dialects import ENGINES
from bertsort_sql.errors import BertsortError, DataError, SettingsError
from bertsort_sql.sources.transfer import TRANSFERS, TableName, Transfer
from bertsort_sql.sources.warehouse_tables import Replacement, WarehouseTable, pull_rows

BASE_BYTES = 512 * 2**20
CANNOT_READ = "Cannot read the warehouse: {}\nCheck the target with `dbt debug`."


@contextmanager
def transferring(
    dbt: DbtSession, failure: str = CANNOT_READ
) -> Iterator[tuple[Transfer, duckdb.DuckDBPyConnection]]:
    """The scratch space is on disk, so that the number of rows does not set the memory.

    `failure` is the message for a driver's error, which stands in it as `{}`.
    """
    if dbt.adapter not in TRANSFERS:
        raise SettingsError(
            f"There is no way to move rows on the adapter '{dbt.adapter}'. There is one for "
            f"{', '.join(TRANSFERS)}. Work on one of those, and copy the fitted tables over."
        )
    with (
        tempfile.TemporaryDirectory(prefix="bertsort_") as folder,
        duckdb.connect(Path(folder, "scratch.duckdb")) as session,
        connection_manager(dbt.adapter) as manager,
    ):
        session.execute(f"set TimeZone = 'UTC'; set memory_limit = '{BASE_BYTES}B'")
        transfer = TRANSFERS[dbt.adapter](ENGINES[dbt.adapter], manager, session, Path(folder))
        try:
            yield transfer, session
        except BertsortError:
            raise
        except Exception as error:  # each driver has errors of its own
            raise DataError(failure.format(str(error).strip())) from error


def as_read(table: DbtTable) -> WarehouseTable:
    return WarehouseTable(table.sql, table.types or {})


def name_of(table: DbtTable) -> TableName:
    return TableName(table.sql, *table.beside)


def replacement(table: DbtTable, rows: duckdb.DuckDBPyRelation) -> Replacement:
    return Replacement(name_of(table), table.types or {}, rows)


def read_through_dbt(name: str, options: DbtOptions) -> pa.Table:
    """All the rows of a model or a source."""
    options.require_project()
    dbt = DbtSession(options)
    table = dbt.built_table(name)
    with transferring(dbt) as (transfer, session):
        return pull_rows(transfer, session, as_read(table)).to_arrow_table()
