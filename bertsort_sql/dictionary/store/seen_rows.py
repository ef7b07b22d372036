"""A fit's record of the rows it has seen, by which a later run or query knows them again.

A row is known by a hash of its fold key and its IDs, which a reload leaves alone. Past a limit only
the rows whose hash is a multiple of `one_in` are kept, so the record stays small.
macros/internal/encoders/seen_rows.sql reads it, and keeps the same for `target_means`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self


class Tally(NamedTuple):
    """Today's rows with one hash."""

    row_hash: int
    old: int  # not past the watermark
    new: int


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

    def compare(self, tallies: Iterable[Tally]) -> Changes:
        late, gone, returned, n_new = 0, dict(self.counts), 0, 0
        for row_hash, old, new in tallies:
            seen = gone.get(row_hash, 0)
            late += max(0, old - seen)
            gone[row_hash] = max(0, seen - old)
            returned += min(gone[row_hash], new)
            n_new += new
        # Under a coarse fold key, different rows are often alike. The record shows how often.
        n_seen, vanished = sum(self.counts.values()), sum(gone.values())
        alike = (2 + sum(n * (n - 1) for n in self.counts.values())) / max(n_seen, 2) ** 2
        by_chance = alike * vanished * n_new
        return Changes(
            late * self.one_in,
            vanished * self.one_in,
            returned * self.one_in,
            by_chance * self.one_in,
        )

    def adding(self, tallies: Iterable[Tally]) -> Self:
        counts = dict(self.counts)
        for row_hash, old, new in tallies:
            counts[row_hash] = max(counts.get(row_hash, 0), old + new)
        return type(self)(dict(sorted(counts.items())), self.one_in)
