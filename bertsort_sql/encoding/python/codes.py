"""One column's encoding in memory, for looking values up without SQL."""

import re
from collections import defaultdict
from itertools import repeat

import numpy as np
import pyarrow as pa

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.level_key import occurs
from bertsort_sql.lookup.same_value import ROUNDED_IDS, value_key
from bertsort_sql.sources.arrow_values import Distinct, is_rounded, sql_type_of
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of

UNKNOWN, MISSING = -1, -2  # the last two rows of `code_table`
_FLOAT_AS_TEXT = "^-?[0-9]([.][0-9]+)?[eE][+][12][0-9]$"  # as in 1.23457E+17


def code_table(encoding: Encoding) -> np.ndarray:
    """A row for each level, and a column for each output. No code is NaN."""
    known = np.column_stack([each.to_numpy() for each in encoding.levels.columns[1:]])
    return np.vstack([known, np.array([encoding.null_codes, encoding.unknown_codes], float)])


class Codes:
    def __init__(self, encoding: Encoding, takes_any_spelling: bool = False) -> None:
        """`takes_any_spelling` finds all that a fit would merge, which is more than SQL can."""
        self.encoding, self.table = encoding, code_table(encoding)
        texts = encoding.texts.to_pylist()
        self._rows = dict(zip(texts, range(len(texts)), strict=True))
        self._takes_any_spelling = takes_any_spelling

    def rows_of(self, distinct: Distinct) -> np.ndarray:
        """The row of `table` for each distinct value, and then for a missing one.

        These are the ways of export/matching.py and of the macro `_ways_to_a_code`.
        """
        if is_rounded(distinct.values) and self.encoding.has_long_ids:
            raise DataError(f"'{self.encoding.column}' {ROUNDED_IDS}")
        rows = np.array([*map(self._rows.get, distinct.texts, repeat(UNKNOWN)), MISSING])
        ways = [self._by_number, self._by_key, self._as_a_fit_would]
        for way in [self._by_key] if self.encoding.is_id else ways:
            if len(missed := np.flatnonzero(rows == UNKNOWN)):
                rows[missed] = way([distinct.texts[at] for at in missed], distinct.values.type)
        return rows

    def rows_of_ids(self, ids: pa.Array, name: str) -> np.ndarray:
        """The row of `table` for each of a column's IDs."""
        distinct = Distinct.of(ids, name, as_ids=True)
        return self.rows_of(distinct)[distinct.places]

    def _by_number(self, texts: list[str], kind: pa.DataType) -> list[int]:
        is_number = kind_of(sql_type_of(kind)) in NUMBER_KINDS
        spellings = self.encoding.spellings_of_numbers

        def row(text: str) -> int:
            counts = re.fullmatch(EXACT_NUMBER, text) and (is_number or not {*text} & {*".e"})
            return self._rows.get(spellings.get(float(text)), UNKNOWN) if counts else UNKNOWN

        return list(map(row, texts))

    def _by_key(self, texts: list[str], kind: pa.DataType) -> list[int]:
        if self.encoding.is_id and not self.encoding.key.swaps:
            return [UNKNOWN] * len(texts)
        keys = self.encoding.key.of(pa.array(texts, pa.string())).to_pylist()
        return list(map(self.encoding.rows_by_key.get, keys, repeat(UNKNOWN)))

    def _as_a_fit_would(self, texts: list[str], kind: pa.DataType) -> list[int]:
        """A warehouse writes a moment in its session's zone, and Python has no session."""
        if not (self._takes_any_spelling or getattr(kind, "tz", None)):
            return [UNKNOWN] * len(texts)
        key, twins = value_key(sql_type_of(kind)), defaultdict(list)
        for text, row in self._rows.items():
            twins[key(text)].append(row)
        found = (twins[key(text)] for text in texts)
        return [same[0] if len(np.unique(self.table[same])) == 1 else UNKNOWN for same in found]


def refuse_rounded_ids(array: pa.Array, name: str) -> None:
    distinct = Distinct.of(array, name, as_ids=True)
    is_text = distinct.sql_type == "VARCHAR"
    if is_rounded(distinct.values) or (is_text and occurs(_FLOAT_AS_TEXT, distinct.values)):
        raise DataError(f"'{name}' {ROUNDED_IDS}")
