"""What a saved fit does to a row: the features of all its columns."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from bertsort_sql.encoding.cells import Boxes, Moments, Numbers, Part
from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.flags import describe_flags
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.ranks import describe_ranks
from bertsort_sql.tables.lookup import read_rows
from bertsort_sql.tables.manifest import FittedColumn, Role
from bertsort_sql.tables.saved_fit import SavedFit, damaged


def describe_fit(fit: SavedFit, with_folds: bool = False) -> list[Feature]:
    """In the order of their columns. `with_folds` gives the IDs' codes their `copies`."""
    having, tables = fit.manifest.having, fit.tables
    found = [feature for column in fit.manifest.columns for feature in _with_no_table(column)]
    if scales := having(Role.SCALE):
        found += describe_ranks(read_rows(tables["orderings"].to_pylist(), "The table"), scales)
    if flagged := having(Role.FLAGS):
        found += describe_flags(IdTable(tables["counts"]), flagged)
    if ids := having(Role.ID):
        found += IdTable(tables["weights"], with_folds).describe(ids, features="all")
    places = {column.name: place for place, column in enumerate(fit.manifest.columns)}
    found.sort(key=lambda feature: places[feature.column])
    return list(_named_apart(found, set(map(str.lower, places))))


def describe_saved(fit: SavedFit, subject: str) -> list[Feature]:
    """Of a fit that was read from a file, whose tables must bear its manifest out."""
    try:
        features = describe_fit(fit)
    except Exception as error:  # of any kind, since the tables may hold anything
        raise damaged(subject, f"its tables cannot be read ({error!r})") from error
    if [feature.name for feature in features] != fit.manifest.features:
        raise damaged(subject, "its tables do not give the features that its manifest lists")
    return features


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
    """Beside a column `item_weight`, the weight of `item` is `item_weight_2`."""
    for feature in features:
        name, numbers = feature.name, count(2)
        while name.lower() in taken and not feature.is_passed:
            name = f"{feature.name}_{next(numbers)}"
        taken.add(name.lower())
        yield feature._replace(name=name)
