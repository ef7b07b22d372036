"""One column's fitted levels, and the ways by which a value finds one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.lookup.level_key import LevelKey, occurs

# A code has a row for each level, and then these two.
MISSING, UNKNOWN = -2, -1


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

    @cached_property
    def key(self) -> LevelKey:
        return LevelKey.among(pa.array(self.texts, pa.string()), self.is_id)

    def keys_of(self, texts: list[str]) -> list[str]:
        return self.key.of(pa.array(texts, pa.string())).to_pylist()

    @cached_property
    def has_long_ids(self) -> bool:
        """Whether a float could round another ID to one of these. Such a float is an error."""
        return self.is_id and occurs("^-?[0-9]{8,}$", pa.array(self.texts, pa.string()))
