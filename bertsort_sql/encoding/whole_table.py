"""What a saved fit does to a row: the features of all its columns."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np
import pyarrow as pa

from bertsort_sql.encoding.cells import Boxes, Moments, Numbers, Part
from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.flags import describe_flags
from bertsort_sql.encoding.ids import WEIGHT_SUFFIX, IdTable, stored_fit
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.ranks import RANK_SUFFIX, describe_ranks, ranked_columns
from bertsort_sql.errors import DataError
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.lookup import read_rows
from bertsort_sql.tables.manifest import FittedColumn, Role
from bertsort_sql.tables.saved_fit import SavedFit, damaged, refusing_damage

_ENCODING_KINDS = (TableKind.ORDERINGS, TableKind.COUNTS, TableKind.WEIGHTS, TableKind.MEANS)


def describe_fit(fit: SavedFit, with_folds: bool = False) -> list[Feature]:
    """In the order of their columns. `with_folds` gives the weights' codes their `copies`."""
    _refuse(why_no_features(fit))
    return _features_of(fit, with_folds)


def _refuse(fault: str | None) -> None:
    if fault:
        raise DataError(f"{fault} Save one table's fit, with `bertsort-sql save --select MODEL`.")


def _features_of(fit: SavedFit, with_folds: bool) -> list[Feature]:
    found = [feature for column in fit.manifest.columns for feature in _with_no_table(column)]
    for name in fit.tables:
        found += [each._replace(table=name) for each in _of_table(fit, name, with_folds)]
    places = {column.name: place for place, column in enumerate(fit.manifest.columns)}
    found.sort(key=lambda feature: places[feature.column])
    return list(_named_apart(found, set(map(str.lower, places))))


def describe_saved(fit: SavedFit, subject: str) -> list[Feature]:
    """Of a fit that was read from a file, whose tables must bear its manifest out."""
    with refusing_damage(subject, but_for=()):
        fault = why_no_features(fit)
        features = [] if fault else _features_of(fit, with_folds=False)
    _refuse(fault)
    if [feature.name for feature in features] != fit.manifest.features:
        raise damaged(subject, "its tables do not give the features that its manifest lists")
    if fit.manifest.unsaved:
        warn(
            f"{subject} gives the macros' default features, but the project has the arguments "
            f"{', '.join(fit.manifest.unsaved)}. So some features differ from dbt's. Take those "
            "arguments out, or export that table alone, with its options."
        )
    return features


def why_no_features(fit: SavedFit) -> str | None:
    """All of a dbt project's tables can be saved and restored, but need not make one encoding."""
    if len(fit.manifest.plans) > 1:
        return f"This fit is of several tables: {', '.join(fit.manifest.plans)}."
    for name in fit.of_kind(TableKind.HISTORY):
        return f"This fit has the history {name}, whose means only `point_in_time_encode` gives."
    for kind in _ENCODING_KINDS:
        holders: dict[str, str] = {}
        for name, table in fit.of_kind(kind).items():
            for column in fitted_columns(table):
                if (other := holders.setdefault(column.lower(), name)) != name:
                    return f"This fit has two tables for the column '{column}': {other} and {name}."
    return None


def fitted_columns(table: pa.Table) -> list[str]:
    """Those that a fitted table of any kind encodes."""
    if kind_of_table(table.column_names) is TableKind.ORDERINGS:
        return ranked_columns(read_rows(table.to_pylist(), "The table"))
    return stored_fit(table)["columns"]


def _of_table(fit: SavedFit, name: str, with_folds: bool) -> list[Feature]:
    table, manifest = fit.tables[name], fit.manifest
    if (kind := kind_of_table(table.column_names)) not in _ENCODING_KINDS:
        return []
    fitted = set(map(str.lower, fitted_columns(table)))
    columns = [column.name for column in manifest.columns if column.name.lower() in fitted]
    if kind is TableKind.ORDERINGS:
        suffix = manifest.suffixes.get(Role.SCALE, "") + RANK_SUFFIX
        return describe_ranks(read_rows(table.to_pylist(), "The table"), columns, suffix)
    if kind is TableKind.WEIGHTS:
        suffix = manifest.suffixes.get(Role.ID, "") + WEIGHT_SUFFIX
        return IdTable(table, with_folds).describe(columns, suffix, features="all")
    if kind is TableKind.COUNTS and name not in manifest.frequencies:
        return describe_flags(IdTable(table), columns, manifest.suffixes.get(Role.FLAGS, ""))
    return IdTable(table).describe(columns)


def names_by_column(features: list[Feature]) -> defaultdict[str, list[str]]:
    """A sum or a cross stands under each of its columns."""
    found = defaultdict(list)
    for feature in features:
        for column in feature.columns:
            found[column].append(feature.name)
    return found


def _with_no_table(column: FittedColumn) -> Iterator[Feature]:
    name = column.name
    if column.role is Role.NUMBER:
        yield Feature(name, name, [(Part(Numbers(name)),)], is_passed=True)
    elif column.role is Role.BOOLEAN:
        code = Code(Levels(name, ["false", "true"]), np.array([0, 1, np.nan, np.nan]))
        yield Feature(name, name, [(code,)], is_passed=True)
    elif column.role is Role.TIME:
        for part in column.parts:
            yield Feature(f"{name}_{part}", name, [(Part(Moments(name, column.zone), part),)])
    elif column.role is Role.TICK_BOXES:
        boxes = Boxes(name, tuple(column.choices), column.joints)
        for choice, key in zip(column.choices, boxes.keys_of(column.choices), strict=True):
            yield Feature(f"{name}_has_{choice}", name, [(Part(boxes, key),)])


def _named_apart(features: list[Feature], taken: set[str]) -> Iterator[Feature]:
    """Beside a column `sold_year`, the year of `sold` is `sold_year_2`."""
    for feature in features:
        name, numbers = feature.name, count(2)
        while name.lower() in taken and not feature.is_passed:
            name = f"{feature.name}_{next(numbers)}"
        taken.add(name.lower())
        yield feature._replace(name=name)
