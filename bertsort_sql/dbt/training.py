"""Trains a weights table through a dbt target, and stores it there."""

import duckdb

from bertsort_sql.dbt.meta import settings_in_meta
from bertsort_sql.dbt.session import DbtOptions, DbtSession, DbtTable
from bertsort_sql.dbt.warehouse import BASE_BYTES, as_read, name_of, replacement, transferring
from bertsort_sql.dictionary.rows.source import RowSource
from bertsort_sql.dictionary.run import train
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError
from bertsort_sql.sources.transfer import Transfer
from bertsort_sql.sources.warehouse_rows import WarehouseRows
from bertsort_sql.sources.warehouse_tables import pull_fitted, replace_together
from bertsort_sql.support.progress import report
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.tables.kinds import TableKind, kind_of_table

_BYTES_FOR_AN_ID = 1024
_FAILURE = (
    "Training failed, and the weights table is as it was: {}\n"
    "Check 'where', the types of the columns, and that the target may write there."
)


def train_through_dbt(rows: str, weights: str, options: DbtOptions, refit: bool) -> bool:
    """Whether there was anything to learn. `weights` names the node that holds the settings."""
    options.require_project()
    dbt = DbtSession(options)
    settings = settings_in_meta(dbt.meta_of(weights), weights)
    source, target = dbt.built_table(rows), dbt.table(weights)
    if target.types is None:
        dbt.create_schema_for(weights)

    with transferring(dbt, _FAILURE) as (transfer, session):
        if target.types is None and transfer.recover(name_of(target)):
            raise DataError(f"An earlier run was cut off. {weights} is back now: run this again.")
        previous = _previous(transfer, session, target, weights)

        def open_source(scratch: Scratch, after: str | None) -> RowSource:
            warehouse = WarehouseRows(transfer, as_read(source), settings, after, target.sql)
            pulled = warehouse.pull(session)
            report(f"{weights}: read {len(pulled):,} rows of {rows}")
            _allow_memory(session, pulled, previous, settings)
            return warehouse.source(pulled, scratch)

        fitted = train(session, open_source, settings, previous, name=weights, refit=refit)
        if fitted is not None:
            replace_together(transfer, session, [replacement(target, session.from_arrow(fitted))])
        return fitted is not None


def _previous(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, target: DbtTable, name: str
) -> duckdb.DuckDBPyRelation | None:
    if target.types is None:
        return None
    if kind_of_table(target.types) is not TableKind.WEIGHTS:
        raise DataError(
            f"{name} exists and is not a weights table, so it was left alone. Name another with "
            "--into, or drop it."
        )
    return pull_fitted(transfer, session, as_read(target))


def _allow_memory(
    session: duckdb.DuckDBPyConnection,
    pulled: duckdb.DuckDBPyRelation,
    previous: duckdb.DuckDBPyRelation | None,
    settings: DictionarySettings,
) -> None:
    counts = " + ".join(f"approx_count_distinct({identifier(name)})" for name in settings.ids)
    ((n_ids,),) = pulled.aggregate(counts).fetchall()
    n_ids += 0 if previous is None else len(previous)
    session.execute(f"set memory_limit = '{BASE_BYTES + _BYTES_FOR_AN_ID * n_ids}B'")
