"""A fit's record of the rows it has seen, by which a later run or query knows them again.

A row is known by a hash of its fold key and its IDs, which a reload leaves alone. Past a limit only
the rows whose hash is a multiple of `one_in` are kept, so the record stays small.
macros/internal/encoders/seen_rows.sql reads it, and keeps the same for `target_means`.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self


class Tallies(NamedTuple):
    """Today's rows, counted by their hash."""

    old: Counter[int]  # not past the watermark
    new: Counter[int]


class Changes(NamedTuple):
    """How today's rows differ from the record. From a sample, these are estimates."""

    late: int  # not past the watermark, and never seen
    vanished: int  # seen, and no longer at or before the watermark
    returned: int  # of those, the ones that are now past it
    returned_by_chance: float  # how many new rows may merely look the same


@dataclass(frozen=True)
class SeenRows:
    counts: dict[int, int] = field(default_factory=dict)
    one_in: int = 1

    @property
    def n_rows(self) -> int:
        return sum(self.counts.values()) * self.one_in

    def with_room_for(self, n_rows: int, most: int) -> Self:
        """`one_in` only doubles, so each sample lies within the one before."""
        one_in = self.one_in
        while n_rows > most * one_in:
            one_in *= 2
        return type(self)({h: n for h, n in self.counts.items() if h % one_in == 0}, one_in)

    def compare(self, today: Tallies) -> Changes:
        seen = Counter(self.counts)
        late, gone = today.old - seen, seen - today.old
        # Under a coarse fold key, different rows are often alike. The record shows how often.
        alike = (2 + sum(n * (n - 1) for n in seen.values())) / max(seen.total(), 2) ** 2
        return Changes(
            late=late.total() * self.one_in,
            vanished=gone.total() * self.one_in,
            returned=(gone & today.new).total() * self.one_in,
            returned_by_chance=alike * gone.total() * today.new.total() * self.one_in,
        )

    def adding(self, rows: Counter[int]) -> Self:
        counts = Counter(self.counts) | rows
        return type(self)({each: counts[each] for each in sorted(counts)}, self.one_in)
