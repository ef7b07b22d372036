"""Tells which kind of fitted table a stored one is, and describes it."""

import duckdb
import pyarrow as pa

from bertsort_sql.encoding.description import Feature
from bertsort_sql.encoding.flags import MOST_FLAGS, describe_flags
from bertsort_sql.encoding.ids import ID_TABLE_COLUMNS, IdTable
from bertsort_sql.encoding.ranks import RANK_SUFFIX, OrdinalOptions, describe_ranks, ranked_columns
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.request import find_name
from bertsort_sql.tables.formats import ENCODER, LOOKUP, Format
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.lookup import SQL_TYPES, LookupRow
from bertsort_sql.tables.seed import read_table
from bertsort_sql.tables.seed_v2 import has_its_columns

FittedTable = list[LookupRow] | IdTable

_OF_RANKS = ("column_name", "value", "rank", "method", "scale_min", "scale_max")


def fitted_table(stored: duckdb.DuckDBPyRelation) -> FittedTable:
    """It fetches nothing of any other table, which may be large."""
    present = set(stored.columns)
    if has_its_columns(present):
        return read_table(stored.to_arrow_table().to_pylist(), "the seed")
    if (kind := kind_of_table(present)) is TableKind.ORDERINGS:
        rows = _fetched(stored, {name: SQL_TYPES[name] for name in _OF_RANKS}, LOOKUP)
        return [LookupRow.model_construct(**row) for row in rows.to_pylist()]
    if kind in (TableKind.WEIGHTS, TableKind.MEANS, TableKind.COUNTS):
        return id_table(stored)
    raise DataError(
        "That table cannot be exported. Name a lookup table, a weights table, or the table "
        "of target_means or level_counts."
    )


def id_table(stored: duckdb.DuckDBPyRelation) -> IdTable:
    return IdTable(_fetched(stored, ID_TABLE_COLUMNS, ENCODER))


def describe(
    table: FittedTable,
    columns: list[str],
    suffix: str | None,
    features: str,
    ordinal: OrdinalOptions,
    max_levels: int | None = None,
) -> list[Feature]:
    """No `columns` means all that are fitted, and no `suffix` or `max_levels` the macro's."""
    figure = table.figure if isinstance(table, IdTable) else None
    if features not in ("weight", "all", "flags"):
        raise SettingsError(f"features is {features!r}. Give 'weight', 'all' or 'flags'.")
    if features == "all" and figure != "weight":
        raise SettingsError("Only a weights table has features='all'. Leave it out.")
    if features == "flags" and figure != "frequency":
        raise SettingsError("Only the table of level_counts has features='flags'. Leave it out.")
    if max_levels and features != "flags":
        raise SettingsError("Leave out max_levels: only features='flags' takes that.")
    if not isinstance(table, IdTable):
        suffix = RANK_SUFFIX if suffix is None else suffix
        return describe_ranks(table, _chosen(columns, ranked_columns(table)), suffix, ordinal)
    if given := [*(["scale"] if ordinal.scale else []), *ordinal.special_codes()]:
        raise SettingsError(f"Leave out {', '.join(given)}: only a lookup table takes that.")
    columns = _chosen(columns, table.columns)
    if features == "flags":
        return describe_flags(table, columns, suffix or "", max_levels or MOST_FLAGS)
    return table.describe(columns, suffix, features)


def _fetched(stored: duckdb.DuckDBPyRelation, types: dict[str, str], newest: Format) -> pa.Table:
    newest.check(stored.max("format_version").fetchall()[0][0], "The table")
    casts = [f'"{name}"::{types[name]} as "{name}"' for name in stored.columns if name in types]
    return stored.project(", ".join(casts)).to_arrow_table()


def _chosen(columns: list[str], fitted: list[str]) -> list[str]:
    if not fitted:
        raise DataError("The table holds no fit yet. Run its model on some rows first.")
    for name in columns:
        if not find_name(name, fitted):
            raise SettingsError(f"'{name}' is not fitted. Choose from: {', '.join(fitted)}.")
    return list({name.lower(): name for name in columns or fitted}.values())
