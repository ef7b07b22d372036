"""Tells from a table's columns which kind of fitted table it is."""

from collections.abc import Iterable
from enum import StrEnum, auto

from bertsort_sql.tables import lookup, profile, weights


class TableKind(StrEnum):
    ORDERINGS = auto()
    WEIGHTS = auto()
    MEANS = auto()
    HISTORY = auto()
    COUNTS = auto()
    PROFILE = auto()


_OF_A_LOOKUP = {"column_name", "value", "rank", "method", "format_version"}
_OF_AN_ENCODER = {"id_column", "id", "kind", "details", "format_version"}
_TELLING = {
    TableKind.ORDERINGS: _OF_A_LOOKUP,
    TableKind.WEIGHTS: _OF_AN_ENCODER | {"weight"},
    TableKind.MEANS: _OF_AN_ENCODER | {"mean"},
    TableKind.HISTORY: _OF_AN_ENCODER | {"known_at"},
    TableKind.COUNTS: _OF_AN_ENCODER | {"frequency"},
    TableKind.PROFILE: _OF_AN_ENCODER | {*profile.CLUSTERINGS},
}
_ENCODER_TYPES = weights.SCHEMA | {
    **profile.SCHEMA,
    **dict.fromkeys(["mean", "frequency", "total"], "double"),
    "fold_means": "double[]",
}


def kind_of_table(columns: Iterable[str]) -> TableKind | None:
    """Of any version. A seed of format 2 has too few columns to count."""
    present = {column.lower() for column in columns}
    return next((kind for kind, telling in _TELLING.items() if telling <= present), None)


def stored_type(column: str, columns: Iterable[str]) -> str | None:
    """DuckDB's, in a fitted table that has `columns`. None where the user's rows decide it."""
    is_lookup = kind_of_table(columns) is TableKind.ORDERINGS
    return (lookup.SQL_TYPES if is_lookup else _ENCODER_TYPES).get(column, "").upper() or None
