"""Whole tables: out of a warehouse, with the types and the NULLs of DuckDB, and back in."""

from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from bertsort_sql.dialects import DUCKDB, Engine
from bertsort_sql.errors import DataError
from bertsort_sql.sources.transfer import TableName, Transfer
from bertsort_sql.support.scratch import unique_name
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.support.sql_types import Kind, kind_of, kind_to_read
from bertsort_sql.tables.kinds import kind_of_table, stored_type

SCRATCH_TYPES: Mapping[Kind, str] = {
    "integer": "BIGINT",
    "decimal": "DOUBLE",
    "float": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "zoned": "TIMESTAMP WITH TIME ZONE",
}


class WarehouseTable(NamedTuple):
    sql: str
    types: Mapping[str, str]  # as the warehouse names them


class Replacement(NamedTuple):
    name: TableName
    types: Mapping[str, str]  # of the table as it stands. Empty, if it does not exist.
    rows: duckdb.DuckDBPyRelation


def replace_together(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, changes: list[Replacement]
) -> None:
    """After a failure every table is as it was. With no transactions, they are put back."""
    earlier = []
    for name, types, _ in [] if transfer.has_transactions else changes[:-1]:
        pull = pull_fitted if kind_of_table(types) else pull_rows  # a seed is of no kind
        earlier.append(pull(transfer, session, WarehouseTable(name.sql, types)) if types else None)
    done: list[Replacement] = []
    try:
        with transfer.transaction():
            for change in changes:
                transfer.replace(change.name, change.rows, list(map(str.lower, change.types)))
                done.append(change)
    except BaseException as error:
        for change, rows in zip(done, earlier, strict=False):
            _put_back(transfer, change, rows, error)
        raise


def _put_back(
    transfer: Transfer, change: Replacement, rows: duckdb.DuckDBPyRelation | None, cause: object
) -> None:
    try:
        if rows is None:
            transfer.drop(change.name)
        else:
            transfer.replace(change.name, rows, change.rows.columns)
    except Exception as error:  # each driver has errors of its own
        raise DataError(
            f"Only some tables were replaced ({cause}), and {change.name.sql} could not be put "
            f"back ({error}). Build nothing on them until you have run this again."
        ) from error


def pull_rows(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, table: WarehouseTable
) -> duckdb.DuckDBPyRelation:
    """A user's table, less its columns of lists, records and the like."""
    cells, types = [], {}
    for name, own in table.types.items():
        if kind_to_read(own) != "other":
            kind, cell = kind_of(own), transfer.identifier(name)
            types[identifier(name)] = sql_type = SCRATCH_TYPES.get(kind, "VARCHAR")
            cells.append(cell_for_reading(transfer.engine, cell, kind, sql_type))
    return pull_query(transfer, session, _select(cells, table), types)


def pull_fitted(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, table: WarehouseTable
) -> duckdb.DuckDBPyRelation:
    """A fitted table of any kind."""
    cells, types, restored = [], {}, []
    for own_name, own_type in table.types.items():
        cell, kind, name = transfer.identifier(own_name), kind_of(own_type), own_name.lower()
        sql_type = stored_type(name, table.types) or SCRATCH_TYPES.get(kind, "VARCHAR")
        if is_list := sql_type.endswith("[]"):
            cell = transfer.list_for_reading(cell)
        elif transfer.engine is DUCKDB and not stored_type(name, table.types):
            sql_type = own_type  # a history's times may have nanoseconds
        elif sql_type == "TIMESTAMP":  # which Spark has as a moment in the session's zone
            cell = transfer.engine.id_text(cell, "timestamp")
        elif not stored_type(name, table.types):
            cell = cell_for_reading(transfer.engine, cell, kind, sql_type)
        cells.append(cell)
        types[name := identifier(name)] = sql_type
        restored.append(f"if(len({name}) > 0, {name}, null) as {name}" if is_list else name)
    return pull_query(transfer, session, _select(cells, table), types).project(", ".join(restored))


def cell_for_reading(engine: Engine, column: str, kind: Kind, scratch_type: str) -> str:
    """All but numbers travel as text, which every driver leaves as it is."""
    if scratch_type == "DOUBLE":
        return column if kind == "float" else engine.column_as_double(column, kind)
    return (engine.moment_text if kind == "zoned" else engine.id_text)(column, kind)


def pull_query(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, query: str, types: Mapping[str, str]
) -> duckdb.DuckDBPyRelation:
    table = unique_name()
    session.execute(f"create table {table} ({', '.join(map(' '.join, types.items()))})")
    transfer.pull(query, table)
    return session.table(table)


def _select(cells: list[str], table: WarehouseTable) -> str:
    items = ", ".join(f"{cell} as cell_{place}" for place, cell in enumerate(cells))
    return f"select {items} from {table.sql}"
