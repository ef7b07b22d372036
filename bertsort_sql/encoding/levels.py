"""One column's fitted levels, and the ways by which a value finds one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.lookup.level_key import LevelKey, occurs
from bertsort_sql.lookup.same_value import value_key

# A code has a row for each level, and then these two.
MISSING, UNKNOWN = -2, -1

# What one reader of a CSV file takes for a missing value, and another for text.
WORDS_FOR_NOTHING = (
    *("", "NA", "N/A", "n/a", "#NA", "#N/A", "<NA>"),
    *("NULL", "null", "None", "NaN", "-NaN", "nan", "-nan"),
)
NAN_TEXTS = ("nan", "-nan")  # as a fit in SQL stores it
# What `transform` and the module say of an ID column, after its name.
DOUBTS = {
    "nothing": "has blank text or a word such as NULL, which counts as a new value and not as a "
    "missing one. If it means that there is no value, give None.",
    "zeros": "has values that differ from fitted ones only in leading zeros, and so count as new. "
    "Give the column as it was at the fit: as text if it had the zeros, and else as numbers.",
    "nan": "had NaN as a value of its own at the fit, but here NaN counts as missing, and gets "
    "other features. Make NaN NULL in the fit's rows, and refit.",
}


@dataclass(frozen=True, eq=False)
class Levels:
    """A value's row is that of its text, else of its number, else of its key, else UNKNOWN.

    The ways are worked out when first asked for, since most rows need only the first.
    """

    column: str
    texts: list[str]
    # None for IDs, which go by their canonical text, in which 2.0 is 2.
    ranks: list[float | None] | None = None

    @property
    def is_id(self) -> bool:
        return self.ranks is None

    @cached_property
    def rows_by_text(self) -> dict[str, int]:
        return dict(zip(self.texts, range(len(self.texts)), strict=True))

    @cached_property
    def rows_by_number(self) -> dict[float, int]:
        """To find a number under another type. One with two ranks is left out, as are IDs."""
        found: dict[float, dict[float | None, int]] = defaultdict(dict)
        for row, rank in enumerate(self.ranks or []):
            if re.fullmatch(EXACT_NUMBER, self.texts[row]):
                found[float(self.texts[row])][rank] = row
        return {number: min(rows.values()) for number, rows in found.items() if len(rows) == 1}

    @cached_property
    def rows_by_key(self) -> dict[str, int]:
        """Where a table ranks two spellings apart, a third is neither."""
        keys = self.keys_of(self.texts)
        rows = dict(zip(keys, range(len(keys)), strict=True))
        if (ranks := self.ranks) is None:
            return rows
        apart = {key for key, rank in zip(keys, ranks, strict=True) if rank != ranks[rows[key]]}
        return {key: row for key, row in rows.items() if key not in apart}

    def rows_as_a_fit_would(self, sql_type: str) -> dict[str, int]:
        """By `value_key`, for values of that type. A key with two ranks is left out."""
        key = value_key(sql_type)
        twins: dict[str, dict[float | None, int]] = defaultdict(dict)
        for row, rank in enumerate(self.ranks or []):
            twins[key(self.texts[row])].setdefault(rank, row)
        return {own: min(rows.values()) for own, rows in twins.items() if len(rows) == 1}

    @cached_property
    def key(self) -> LevelKey:
        return LevelKey.among(pa.array(self.texts, pa.string()), self.is_id)

    def keys_of(self, texts: list[str]) -> list[str]:
        return self.key.of(pa.array(texts, pa.string())).to_pylist()

    @cached_property
    def padded_lengths(self) -> list[int]:
        """Those to which a level may have been filled with zeros."""
        return sorted({1, *(len(text) for text in self.texts if text.startswith("0"))})

    def has_with_other_zeros(self, text: str) -> bool:
        """Whether it is a level, but for leading zeros.

        >>> zips = Levels("zip", ["01119", "42"])
        >>> [zips.has_with_other_zeros(text) for text in ("1119", "0042", "420", "")]
        [True, True, False, False]
        """
        if not text or text.strip("0123456789."):
            return False
        return any(text.lstrip("0").zfill(n) in self.rows_by_text for n in self.padded_lengths)

    @cached_property
    def may_be_floats(self) -> bool:
        """Whether a column of floats could hold these levels."""
        return occurs("^(-?[0-9]*[.]?[0-9]+|true|false)$", pa.array(self.texts, pa.string()))

    @cached_property
    def keeps_nan_apart(self) -> bool:
        """A fit in SQL does, where Python would have taken NaN for NULL."""
        return any(text in self.rows_by_text for text in NAN_TEXTS) and self.may_be_floats

    @cached_property
    def has_long_ids(self) -> bool:
        """Whether a float could round another ID to one of these. Such a float is an error."""
        return self.is_id and occurs("^-?[0-9]{8,}$", pa.array(self.texts, pa.string()))
