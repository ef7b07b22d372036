"""How much each row counts in each copy of a fit.

Everything is fitted once for each fold, and once more with every row. These are the "copies", the
full one last. A fold's copy never sees that fold, nor any group that has a row in a fold which it
may not see. This is the one place that says so.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bertsort_sql.dictionary.rows.batches import Chunk
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time.clock import length_of
from bertsort_sql.dictionary.time.spans import EARLIEST, Timeline


@dataclass(frozen=True)
class Copies:
    hidden: np.ndarray  # (copies,): a bit for each fold that it may not see
    now: np.ndarray  # (copies,): the latest time that each has seen, from which a row's age counts
    half_life: float | None
    usual_weight: float

    @classmethod
    def of(
        cls, settings: DictionarySettings, timeline: Timeline | None, usual_weight: float
    ) -> Self:
        folds, copies = np.ogrid[: settings.folds, : settings.folds + 1]
        sees = folds < copies if settings.is_past_only else folds != copies
        now, half_life = np.zeros(settings.folds + 1), None
        if timeline:
            now = np.where(sees, np.array(timeline.fold_latest)[:, None], EARLIEST).max(axis=0)
            if settings.half_life:
                half_life = length_of(settings.half_life, timeline.is_calendar)
        return cls((~sees * 2 ** folds.astype(np.int64)).sum(axis=0), now, half_life, usual_weight)

    def row_weights(self, chunk: Chunk) -> np.ndarray:
        """(rows, copies). A row's weight in the full copy is also its weight in any loss."""
        # Most rows are tied to their own fold alone, and looking those up is quick.
        own, folds = 2 ** np.arange(len(self.hidden) - 1, dtype=np.int64), chunk.folds.astype(int)
        weights = (own[:, None] & self.hidden == 0).astype(float).take(folds, axis=0)
        tied = np.flatnonzero(chunk.ties != own.take(folds))
        weights[tied] = chunk.ties[tied, None] & self.hidden == 0
        if (chunk.row_weight != self.usual_weight).any():
            weights *= chunk.row_weight[:, None] / self.usual_weight
        if self.half_life:
            weights *= self.fading(self.now - chunk.times[:, None])
        return weights

    def fading(self, ages: np.ndarray) -> np.ndarray:
        if not self.half_life:
            return np.ones_like(ages)
        return np.exp2(-np.clip(ages, 0, 1000 * self.half_life) / self.half_life)


class Handover(NamedTuple):
    """How the copies of one run become those of the next. Arrays are (anything, copies, ...)."""

    origins: np.ndarray  # (copies,): the earlier copy that each starts from
    held: list[list[int]]  # for each fold, the earlier folds that it holds
    fading: np.ndarray  # (copies,): what is left of an earlier row

    @classmethod
    def between(cls, earlier: Copies, later: Copies, held: list[list[int]]) -> Self:
        full = len(held)
        origins = np.array([*(folds[0] if folds else full for folds in held), full])
        return cls(origins, held, later.fading(later.now - earlier.now[origins]))

    @property
    def changes_anything(self) -> bool:
        return self.held != [[fold] for fold in range(len(self.held))] or self.fading.min() < 1

    def of_values(self, values: np.ndarray) -> None:
        values[:] = values[:, self.origins]

    def of_sums(self, sums: np.ndarray) -> None:
        self.of_values(sums)
        sums *= self.fading.reshape(-1, *[1] * (sums.ndim - 2))

    def of_held_out_sums(self, sums: np.ndarray) -> None:
        merged = np.stack([sums[:, folds].sum(axis=1) for folds in self.held], axis=1)
        sums[:, :-1] = merged * self.fading[-1]
