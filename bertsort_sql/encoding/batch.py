"""The features of rows that are in memory, with no SQL."""

import re
from collections.abc import Mapping
from itertools import repeat

import numpy as np
import pyarrow as pa

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.encoding.cell_parts import parts_of
from bertsort_sql.encoding.cells import Cells, Part
from bertsort_sql.encoding.description import PAIR_BASE, Formula, Pairs, Term, evaluate
from bertsort_sql.encoding.levels import DOUBTS, MISSING, UNKNOWN, WORDS_FOR_NOTHING, Levels
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.level_key import occurs
from bertsort_sql.lookup.same_value import ROUNDED_IDS, value_key
from bertsort_sql.sources.arrow_values import Distinct, is_rounded, sql_type_of
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of

_FLOAT_AS_TEXT = "^-?[0-9]([.][0-9]+)?[eE][+][12][0-9]$"  # as in 1.23457E+17


class Batch:
    """Some rows, whose values have found their levels.

    >>> from bertsort_sql.encoding.description import Code
    >>> sizes = Levels("size", ["S", "M"], ranks=[0, 1])
    >>> rank = Code(sizes, np.array([0, 1, -1, -2.0]))
    >>> Batch({sizes: pa.array(["M", " s", None, "XL"])}).values([(rank,)])
    array([ 1.,  0., -1., -2.])
    """

    def __init__(
        self,
        columns: Mapping[Levels, pa.Array],
        folds: np.ndarray | None = None,
        takes_any_spelling: bool = False,
        cells: Mapping[Cells, pa.Array] = {},
    ) -> None:
        """Training rows come with `folds`, in which -1 stands for the full values."""
        self._copies = None if folds is None else folds + 1
        self.distinct = {
            levels: Distinct.of(array, levels.column, as_ids=levels.is_id)
            for levels, array in columns.items()
        }
        self.rows_of_values = {
            levels: find_levels(levels, distinct, takes_any_spelling)
            for levels, distinct in self.distinct.items()
        }
        for levels, rows in self.rows_of_values.items():
            if levels.is_id:  # a scale's new values are named anyway
                _warn_of_lookalikes(levels, self.distinct[levels], rows)
        self._parts = {own: parts_of(own, array) for own, array in cells.items()}
        self._n_rows = len(next(iter([*columns.values(), *cells.values()]), []))
        self._rows: dict[Levels | Pairs, np.ndarray] = {}

    def values(self, formula: Formula) -> np.ndarray:
        if list(map(len, formula)) == [1]:
            return self._value_of(formula[0][0])
        zeros = np.zeros(self._n_rows)
        return evaluate(formula, self._value_of, zeros) + zeros  # which turns -0.0 into 0.0

    def matrix(self, formulas: list[Formula]) -> np.ndarray:
        """A column for each."""
        return np.column_stack([np.empty((self._n_rows, 0)), *map(self.values, formulas)])

    def rows(self, table: Levels | Pairs) -> np.ndarray:
        """Each row's place in the table."""
        if table not in self._rows:
            self._rows[table] = (
                self._find_pairs(table)
                if isinstance(table, Pairs)
                else self.rows_of_values[table][self.distinct[table].places]
            )
        return self._rows[table]

    def _value_of(self, term: Term) -> np.ndarray:
        if isinstance(term, Part):
            return self._parts[term.cells][term.name]
        if self._copies is not None:
            assert term.copies is not None, "full values would show a training row its own target"
            return term.copies[self.rows(term.table), self._copies]
        if isinstance(term.table, Pairs) or term.table.is_id:
            return term.values[self.rows(term.table)]
        # One pass over the rows, where nothing else asks for their places.
        return term.values[self.rows_of_values[term.table]][self.distinct[term.table].places]

    def _find_pairs(self, pairs: Pairs) -> np.ndarray:
        first, second = (
            key.values[self.rows(key.table)].astype(np.int64) for key in (pairs.first, pairs.second)
        )
        wanted = first * PAIR_BASE + second
        if not len(pairs.numbers):
            return np.full(len(wanted), UNKNOWN)
        places = np.searchsorted(pairs.numbers, wanted)
        return np.where(pairs.numbers.take(places, mode="clip") == wanted, places, UNKNOWN)


def find_levels(levels: Levels, distinct: Distinct, takes_any_spelling: bool = False) -> np.ndarray:
    """The row for each distinct value, and then for a missing one.

    These are the ways of sql/matching.py and of the macro `_ways_to_a_code`. `takes_any_spelling`
    finds all that a fit would merge, which is more than SQL can.
    """
    kind = distinct.values.type
    if is_rounded(distinct.values) and levels.has_long_ids:
        raise DataError(f"'{levels.column}' {ROUNDED_IDS}")
    rows = np.array([*map(levels.rows_by_text.get, distinct.texts, repeat(UNKNOWN)), MISSING])
    ways = [_by_key] if levels.is_id else [_by_number, _by_key]
    # A warehouse writes a moment in its session's zone, and Python has no session.
    if not levels.is_id and (takes_any_spelling or getattr(kind, "tz", None)):
        ways.append(_as_a_fit_would)
    for way in ways:
        if len(missed := np.flatnonzero(rows == UNKNOWN)):
            rows[missed] = way(levels, [distinct.texts[at] for at in missed], sql_type_of(kind))
    return rows


def _by_number(levels: Levels, texts: list[str], sql_type: str) -> list[int]:
    is_number = kind_of(sql_type) in NUMBER_KINDS

    def row(text: str) -> int:
        counts = re.fullmatch(EXACT_NUMBER, text) and (is_number or not {*text} & {*".e"})
        return levels.rows_by_number.get(float(text), UNKNOWN) if counts else UNKNOWN

    return list(map(row, texts))


def _by_key(levels: Levels, texts: list[str], sql_type: str) -> list[int]:
    if levels.is_id and not levels.key.swaps:
        return [UNKNOWN] * len(texts)
    return list(map(levels.rows_by_key.get, levels.keys_of(texts), repeat(UNKNOWN)))


def _as_a_fit_would(levels: Levels, texts: list[str], sql_type: str) -> list[int]:
    keys = map(value_key(sql_type), texts)
    return list(map(levels.rows_as_a_fit_would(sql_type).get, keys, repeat(UNKNOWN)))


def _warn_of_lookalikes(levels: Levels, distinct: Distinct, rows: np.ndarray) -> None:
    """A new ID is no news, unless it seems to be a fitted one that was read in another way."""
    in_use = distinct.in_use() if UNKNOWN in rows else []
    new = [distinct.texts[at] for at in in_use if rows[at] == UNKNOWN]
    if words := [text for text in new if text in WORDS_FOR_NOTHING]:
        warn(f"'{levels.column}' {DOUBTS['nothing']} One is {words[0]!r}.")
    if padded := next(filter(levels.has_with_other_zeros, new), None):
        warn(f"'{levels.column}' {DOUBTS['zeros']} One is {padded!r}.")
    if levels.keeps_nan_apart and len(distinct.texts) in distinct.places:
        warn(f"'{levels.column}' {DOUBTS['nan']}")


def refuse_rounded_ids(array: pa.Array, name: str) -> None:
    """In a fit. Later, a float is refused only where it could be taken for a fitted ID."""
    distinct = Distinct.of(array, name, as_ids=True)
    is_text = distinct.sql_type == "VARCHAR"
    if is_rounded(distinct.values) or (is_text and occurs(_FLOAT_AS_TEXT, distinct.values)):
        raise DataError(f"'{name}' {ROUNDED_IDS}")
