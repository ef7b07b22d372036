"""What a dbt Python model calls to fit a weights table, or to score rows with one."""

from collections.abc import Mapping
from typing import Any

import duckdb

from bertsort_sql.api.scoring import score
from bertsort_sql.dbt import context as dbt_context
from bertsort_sql.dbt.meta import settings_in_meta
from bertsort_sql.errors import SettingsError
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from bertsort_sql.support.console import warnings_to
from bertsort_sql.support.progress import python_warnings
from bertsort_sql.support.sql_text import identifier, literal
from bertsort_sql.tables.weights import ARROW_SCHEMA

# As the macros record a fit of `dbt run --sample`, which the next run replaces.
_AS_A_SAMPLE = """* replace (if(
    kind = 'model', json_merge_patch(details, '{"encoding": {"is_sample": true}}')::varchar, details
) as details)"""


def train_dictionary(
    dbt: Any,
    session: duckdb.DuckDBPyConnection,
    rows: duckdb.DuckDBPyRelation,
    meta: Mapping[str, Any] | None,
) -> duckdb.DuckDBPyRelation:
    """Learn one weight for each ID, and return the weights table for the model to store.

    `meta` is the model's `dbt.config.get("meta")`, with the settings under `bertsort`. The stored
    table is only read: dbt replaces it whole, so a run that fails leaves it as it was.
    This is the whole model, which dbt runs:

    >>> from bertsort_sql import train_dictionary
    >>> def model(dbt, session):
    ...     dbt.config(materialized="table")
    ...     return train_dictionary(dbt, session, dbt.ref("sales"), dbt.config.get("meta"))
    """
    if not hasattr(dbt, "this"):
        raise SettingsError(
            "train_dictionary runs inside a dbt Python model. Outside dbt, use "
            "bertsort_sql.DictionaryEncoder, whose `table_` is the same weights table."
        )
    name = dbt_context.model_name()
    settings = settings_in_meta(meta, name, ', and pass dbt.config.get("meta") to train_dictionary')
    if dbt.is_incremental:
        raise SettingsError(
            f"{name} is incremental, which would append one weights table to another. Use "
            "materialized='table'; the 'watermark' setting makes it learn from new rows only."
        )
    previous = _stored_table(dbt, session)
    if dbt_context.is_empty_run():
        return session.from_arrow(ARROW_SCHEMA.empty_table()) if previous is None else previous
    if previous is not None and not _has_lasting_fit(previous):
        previous = None
    is_sample = dbt_context.is_sample_run()
    if is_sample and previous is not None and (settings.freeze or settings.watermark):
        return previous
    with dbt_context.speaking_for(name):
        rows, refit = _as_relation(session, rows), dbt_context.wants_refit()
        weights = train_on_duckdb(session, rows, settings, previous, name=name, refit=refit)
    return weights.project(_AS_A_SAMPLE) if is_sample else weights


def score_dictionary(
    session: duckdb.DuckDBPyConnection,
    rows: duckdb.DuckDBPyRelation,
    weights: duckdb.DuckDBPyRelation,
    column: str = "prediction",
) -> duckdb.DuckDBPyRelation:
    """Every column of `rows`, plus what the network and the weights predict for the target.

    It is for new rows: it uses the full weights, which have seen a training row's own target.

    >>> import pandas as pd
    >>> from bertsort_sql import DictionaryEncoder
    >>> sales = pd.DataFrame({"customer": ["ann", "bob"] * 200})
    >>> weights = DictionaryEncoder().fit(sales, [1.0, 5.0] * 200).table_
    >>> session = duckdb.connect()
    >>> score_dictionary(session, sales[:2], weights).project("round(prediction)").fetchall()
    [(1.0,), (5.0,)]
    """
    rows, weights = _as_relation(session, rows), _as_relation(session, weights)
    if not dbt_context.is_in_a_model():
        with python_warnings():
            return score(session, rows, weights, column)
    with warnings_to(dbt_context.log_warning):
        return score(
            session, rows.limit(0) if dbt_context.is_empty_run() else rows, weights, column
        )


def _has_lasting_fit(stored: duckdb.DuckDBPyRelation) -> bool:
    """False after a first run under --empty or --sample. Training judges any other table."""
    if "details" not in stored.columns:
        return True
    is_sample = """details like '%"is_sample":true%'"""
    n_rows, n_samples = stored.aggregate(f"count(*), count_if({is_sample})").fetchall()[0]
    return bool(n_rows and not n_samples)


def _as_relation(session: duckdb.DuckDBPyConnection, rows: Any) -> duckdb.DuckDBPyRelation:
    """A model may have turned its ref into a pandas or Arrow table on the way."""
    return rows if isinstance(rows, duckdb.DuckDBPyRelation) else session.from_arrow(rows)


def _stored_table(dbt: Any, session: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation | None:
    # Asked of the catalogue, so that no other failure can pass for a first run.
    parts = (dbt.this.database, dbt.this.schema, dbt.this.identifier)
    wanted = ", ".join(f"lower({literal(part)})" for part in parts)
    exists = session.execute(f"""
        select 1 from information_schema.tables
        where (lower(table_catalog), lower(table_schema), lower(table_name)) = ({wanted})
    """).fetchall()
    return session.sql(f"from {'.'.join(map(identifier, parts))}") if exists else None
