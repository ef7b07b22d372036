"""Gives each cell of a column its level in a profile, at the fit and later alike."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from bertsort_sql.encoding.batch import find_levels
from bertsort_sql.encoding.cell_parts import TIME_TEXT, UTC_TIME_TEXT, parts_of
from bertsort_sql.encoding.cells import Boxes, Moments, Numbers
from bertsort_sql.encoding.levels import UNKNOWN, Levels
from bertsort_sql.lookup.same_value import EDGE
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of
from bertsort_sql.tables.drift import FAR_RANGES, ROUNDING
from bertsort_sql.tables.manifest import FittedColumn, Role
from bertsort_sql.tables.profile import N_BINS, Kind, Level, Usual

_MISSING = Level(Kind.MISSING)


class Tally(NamedTuple):
    """Row `rows[i]` has the level `levels[places[i]]`. Only a row of tick boxes can have several.

    A level of any other kind than LEVEL has the value at fault as its `id`.
    """

    levels: list[Level]
    places: np.ndarray
    rows: np.ndarray
    amounts: np.ndarray | None = None  # by row: its number, or its year

    @classmethod
    def of(cls, levels: list[Level], places: np.ndarray, amounts: np.ndarray | None) -> "Tally":
        return cls(levels, places, np.arange(len(places)), amounts)

    def merged(self, rename: Callable[[Level], Level]) -> "Tally":
        numbers: dict[Level, int] = {}
        moves = [numbers.setdefault(rename(level), len(numbers)) for level in self.levels]
        return self._replace(levels=list(numbers), places=np.array(moves)[self.places])

    def counts(self) -> Counter[Level]:
        counts = np.bincount(self.places, minlength=len(self.levels)).tolist()
        found = Counter[Level]()
        for level, count in zip(self.levels, counts, strict=True):
            found[level] += count
        return +found


def tally(column: FittedColumn, array: pa.Array, fitted: Mapping[Level, Usual] | None) -> Tally:
    """`fitted` is None at the fit. Texts are yet to be looked up."""
    if column.role is Role.NUMBER:
        return _of_numbers(column, decoded(array), fitted)
    if column.role is Role.TIME:
        return _of_times(column, decoded(array), fitted)
    distinct = Distinct.of(array, column.name, as_ids=column.role is not Role.SCALE)
    if column.role is Role.TICK_BOXES:
        return _of_boxes(Boxes(column.name, tuple(column.choices), column.joints), distinct)
    texts = distinct.texts
    if column.role is Role.BOOLEAN:
        both = Levels(column.name, ["false", "true"])
        found = zip(texts, find_levels(both, distinct), strict=False)
        texts = [text if row == UNKNOWN else both.texts[row] for text, row in found]
    return Tally.of([*(Level(Kind.LEVEL, it) for it in texts), _MISSING], distinct.places, None)


def _of_numbers(
    column: FittedColumn, array: pa.Array, fitted: Mapping[Level, Usual] | None
) -> Tally:
    if sql_type_of(array.type) == "VARCHAR":
        texts = pd.Series(array.to_pylist(), dtype=object).str.strip()
        numbers = np.array(pd.to_numeric(texts, errors="coerce"), float)
    else:
        numbers = parts_of(Numbers(column.name), array)[""]
    numbers[np.isinf(numbers)] = np.nan
    bins = _first_bins(numbers) if fitted is None else _bins_of(fitted)
    # Halfway between two bins, so that a number which another type has rounded keeps its own.
    edges = [(below.high + above.low) / 2 for below, above in pairwise(bins)]
    levels = [Level(Kind.LEVEL, each.id) for each in bins] or [Level(Kind.LEVEL, "0")]
    return _with_faults(column, array, levels, np.searchsorted(edges, numbers), numbers, fitted)


class _Bin(NamedTuple):
    low: float
    high: float
    id: str


def _first_bins(numbers: np.ndarray) -> list[_Bin]:
    """Each has about as many rows. A number goes by the middle of its own rows."""
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    places = N_BINS * (2 * counts.cumsum() - counts) // max(2 * counts.sum(), 1)
    inside = {place: values[places == place] for place in np.unique(places)}
    return [_Bin(own[0], own[-1], str(place)) for place, own in inside.items()]


def _bins_of(fitted: Mapping[Level, Usual]) -> list[_Bin]:
    return sorted(
        _Bin(usual.low, usual.high, level.id)
        for level, usual in fitted.items()
        if level.id is not None and usual.low is not None and usual.high is not None
    )


def usual_outside(fitted: Mapping[Level, Usual]) -> Usual:
    """No fitted number is outside the range. Those of a counter or a trend soon will be, which
    shows in how unevenly the first and the last bin were filled."""
    bins = _bins_of(fitted)
    if not bins:
        return Usual()
    first, last = (fitted[Level(Kind.LEVEL, bins[at].id)] for at in (0, -1))
    return Usual(0, first.low, last.high, list(map(max, first.clusterings, last.clusterings)))


def _of_times(column: FittedColumn, array: pa.Array, fitted: Mapping[Level, Usual] | None) -> Tally:
    readable = array
    if sql_type_of(array.type) not in ("DATE", "TIMESTAMP"):
        distinct = Distinct.of(array, column.name)
        given = [text or None for text in distinct.texts]
        array = pa.array([*given, None], pa.string()).take(distinct.places)
        pattern = TIME_TEXT if column.zone else UTC_TIME_TEXT
        moments = [text if re.fullmatch(pattern, text) else None for text in distinct.texts]
        readable = pa.array([*moments, None], pa.string()).take(distinct.places)
    parts = parts_of(Moments(column.name, column.zone), readable)
    levels = [Level(Kind.LEVEL, f"{hour:02}") for hour in range(24)]
    hours = np.nan_to_num(parts["hour"]).astype(np.intp)
    return _with_faults(column, array, levels, hours, parts["year"], fitted)


def _with_faults(
    column: FittedColumn,
    array: pa.Array,
    levels: list[Level],
    places: np.ndarray,
    amounts: np.ndarray,
    fitted: Mapping[Level, Usual] | None,
) -> Tally:
    """`places` hold for the cells that have an amount within the fit's range."""
    is_missing = array.is_null().to_numpy(zero_copy_only=False)
    faults = {Kind.UNREADABLE: np.isnan(amounts) & ~is_missing}
    if bins := _bins_of(fitted or {}):
        low, high = min(each.low for each in bins), max(each.high for each in bins)
        beyond, rounding = np.maximum(low - amounts, amounts - high), ROUNDING * max(-low, high)
        if column.role is Role.NUMBER:  # years go on
            faults[Kind.OUTSIDE] = beyond > rounding
        reach = FAR_RANGES * max(high - low, 1 if column.role is Role.TIME else rounding)
        faults[Kind.FAR] = beyond > reach
    places[is_missing], levels = len(levels), [*levels, _MISSING]
    for kind, is_at_fault in faults.items():
        if is_at_fault.any():
            distinct = Distinct.of(array.filter(is_at_fault), column.name)
            places[is_at_fault] = len(levels) + distinct.places
            levels += [Level(kind, text) for text in distinct.texts]
    return Tally.of(levels, places, amounts)


def _of_boxes(boxes: Boxes, distinct: Distinct) -> Tally:
    """A cell that ticks nothing counts as missing, since a file cannot tell the two apart."""
    choices = [key[1:-1] for key in boxes.keys_of(boxes.choices)]
    ticks = [set(key.split(EDGE)) - {""} for key in [*boxes.keys_of(distinct.texts), ""]]

    def rows_of(cells: Sequence[bool]) -> np.ndarray:
        return np.flatnonzero(np.array(cells)[distinct.places])

    levels = [*(Level(Kind.LEVEL, choice) for choice in boxes.choices), _MISSING]
    rows = [rows_of([choice in own for own in ticks]) for choice in choices]
    rows.append(rows_of([not own for own in ticks]))
    places = [np.full(len(own), place) for place, own in enumerate(rows)]
    rows.append(rows_of([bool(own.difference(choices)) for own in ticks]))
    places.append(len(levels) + distinct.places[rows[-1]])
    levels += [Level(Kind.NEW, text) for text in distinct.texts]
    return Tally(levels, np.concatenate(places), np.concatenate(rows))
