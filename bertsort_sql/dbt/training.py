"""Trains a weights table through a dbt target, and stores it there."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from bertsort_sql.dbt.context import connection_manager
from bertsort_sql.dbt.meta import settings_in_meta
from bertsort_sql.dbt.session import DbtOptions, DbtSession, DbtTable
from bertsort_sql.dialects import ENGINES
from bertsort_sql.dictionary.rows.source import RowSource
from bertsort_sql.dictionary.run import train
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import BertsortError, DataError, SettingsError
from bertsort_sql.sources.transfer import TRANSFERS, TableName, Transfer
from bertsort_sql.sources.warehouse_rows import WarehouseRows, WarehouseTable, pull_weights
from bertsort_sql.support.progress import report
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.tables.weights import has_its_columns

_BASE_BYTES, _BYTES_FOR_AN_ID = 512 * 2**20, 1024


def train_through_dbt(rows: str, weights: str, options: DbtOptions, refit: bool) -> bool:
    """Whether there was anything to learn. `weights` names the node that holds the settings."""
    options.require_project()
    dbt = DbtSession(options)
    if dbt.adapter not in TRANSFERS:
        raise SettingsError(
            f"Training has no way to move rows on the adapter '{dbt.adapter}'. It has one for "
            f"{', '.join(TRANSFERS)}. Train on one of those, and copy the weights table over."
        )
    settings = settings_in_meta(dbt.meta_of(weights), weights)
    source, target = dbt.built_table(rows), dbt.table(weights)
    if target.types is None:
        dbt.ask("_create_schema_for", name=dbt.reference_to(weights))
    name = TableName(target.sql, *target.beside)

    with _transfer(dbt) as (transfer, session):
        if target.types is None and transfer.recover(name):
            raise DataError(f"An earlier run was cut off. {weights} is back now: run this again.")
        previous = _previous(transfer, session, target, weights)

        def open_source(scratch: Scratch, after: str | None) -> RowSource:
            warehouse = WarehouseRows(transfer, _as_read(source), settings, after, target.sql)
            pulled = warehouse.pull(session)
            report(f"{weights}: read {len(pulled):,} rows of {rows}")
            _allow_memory(session, pulled, previous, settings)
            return warehouse.source(pulled, scratch)

        fitted = train(session, open_source, settings, previous, name=weights, refit=refit)
        if fitted is not None:
            present = [column.lower() for column in target.types or []]
            transfer.replace(name, session.from_arrow(fitted), present)
        return fitted is not None


@contextmanager
def _transfer(dbt: DbtSession) -> Iterator[tuple[Transfer, duckdb.DuckDBPyConnection]]:
    """The scratch space is on disk, so that the number of rows does not set the memory."""
    with (
        tempfile.TemporaryDirectory(prefix="bertsort_") as folder,
        duckdb.connect(Path(folder, "scratch.duckdb")) as session,
        connection_manager(dbt.adapter) as manager,
    ):
        session.execute(f"set TimeZone = 'UTC'; set memory_limit = '{_BASE_BYTES}B'")
        transfer = TRANSFERS[dbt.adapter](ENGINES[dbt.adapter], manager, session, Path(folder))
        try:
            yield transfer, session
        except BertsortError:
            raise
        except Exception as error:  # each driver has errors of its own
            raise DataError(
                f"Training failed, and the weights table is as it was: {str(error).strip()}\n"
                "Check 'where', the types of the columns, and that the target may write there."
            ) from error


def _as_read(table: DbtTable) -> WarehouseTable:
    return WarehouseTable(table.sql, table.types or {})


def _previous(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, target: DbtTable, name: str
) -> duckdb.DuckDBPyRelation | None:
    if target.types is None:
        return None
    if not has_its_columns(target.types):
        raise DataError(
            f"{name} exists and is not a weights table, so it was left alone. Name another with "
            "--into, or drop it."
        )
    return pull_weights(transfer, session, _as_read(target))


def _allow_memory(
    session: duckdb.DuckDBPyConnection,
    pulled: duckdb.DuckDBPyRelation,
    previous: duckdb.DuckDBPyRelation | None,
    settings: DictionarySettings,
) -> None:
    counts = " + ".join(f"approx_count_distinct({identifier(name)})" for name in settings.ids)
    ((n_ids,),) = pulled.aggregate(counts).fetchall()
    n_ids += 0 if previous is None else len(previous)
    session.execute(f"set memory_limit = '{_BASE_BYTES + _BYTES_FOR_AN_ID * n_ids}B'")
