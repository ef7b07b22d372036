"""One ID column's weights, the evidence behind them, and the choice of their shrinkage.

In each copy of a fit (see copies.py), an ID adds `centre + weight` to a row's score.
The centre is what the average row's ID adds, so 0 is the right weight for an unseen ID. (The
average ID would be wrong: most IDs are rare, and rare IDs are often unlike the rest.)

Near the current weights, the loss of an ID's rows is a parabola in what the ID adds, `e`:
`precision * e**2 / 2 - pull * e`. Those two sums over rows are all that must be remembered of
them. Later rows add to the sums, which is online learning. The same two sums over the fold that
a copy leaves out give its cross-validated loss under any shrinkage, with no pass over the rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bertsort_sql.dictionary.learn.copies import Handover

PULL, PRECISION, HELD_OUT_PULL, HELD_OUT_PRECISION = range(4)

# Strongest first, so that a tie goes to the more cautious fit.
SHRINKAGES = 2 ** np.arange(13, -4.5, -0.5)
_NEARBY = 4
_TUNING_CELLS = 500_000
_IDS_AT_ONCE = 65_536
_LEAST_SHRINKAGE = 1e-6
# An ID's spread starts from this many rows of the usual one.
_USUAL_ROWS = 3


@dataclass
class IdWeights:
    n_rows: np.ndarray  # (IDs,)
    totals: np.ndarray  # (IDs,): of the target. NaN where earlier runs did not keep it
    weights: np.ndarray  # (IDs, copies, outputs)
    evidence: np.ndarray  # (4, IDs, copies, outputs): PULL and the rest
    moments: np.ndarray  # (2, IDs, outputs): Adam's, from training beside the network
    tallies: np.ndarray  # (2, IDs, outputs): rows and summed outcomes, for the target encoding
    counts: np.ndarray  # (IDs, copies): rows, each by its weight
    squares: np.ndarray  # (IDs, copies): their squared errors
    centre: np.ndarray  # (copies, outputs)
    shrinkage: float = np.inf  # which makes every weight 0

    @classmethod
    def blank(cls, n_ids: int, n_folds: int, n_outputs: int) -> Self:
        shape = (n_ids, n_folds + 1, n_outputs)
        return cls(
            n_rows=np.zeros(n_ids, dtype=np.int64),
            totals=np.zeros(n_ids),
            weights=np.zeros(shape),
            evidence=np.zeros((4, *shape)),
            moments=np.zeros((2, n_ids, n_outputs)),
            tallies=np.zeros((2, n_ids, n_outputs)),
            counts=np.zeros(shape[:2]),
            squares=np.zeros(shape[:2]),
            centre=np.zeros(shape[1:]),
        )

    @property
    def n_ids(self) -> int:
        return len(self.n_rows)

    def effects(self) -> np.ndarray:
        """What each ID adds to a score."""
        return self.weights + self.centre

    def spreads(self, ids: np.ndarray | slice, copies: np.ndarray | slice) -> np.ndarray:
        """How much more widely an ID's rows scatter than is usual: 0.2 is a fifth more."""
        usual = np.maximum(self._usual_squares, 1e-300)[copies]
        squares = self.squares[ids, copies] / usual + _USUAL_ROWS
        return np.sqrt(squares / (self.counts[ids, copies] + _USUAL_ROWS)) - 1

    @cached_property
    def _usual_squares(self) -> np.ndarray:
        return _ratio(self.squares.sum(axis=0), self.counts.sum(axis=0))

    def forget_evidence(self) -> None:
        """Zeros take no memory until they are written to."""
        self.evidence = np.zeros(self.evidence.shape)

    def hand_over(self, handover: Handover) -> None:
        hand_over_evidence(self.evidence, handover)
        for sums in (self.counts, self.squares):
            handover.of_sums(sums)
        for values in (self.weights, self.centre[None]):
            handover.of_values(values)
        self.tallies *= handover.fading[-1]


def add_own_effects(evidence: np.ndarray, effects: np.ndarray) -> None:
    """Make sums of the loss's slope into pulls, given what each ID added when they were taken."""
    for pull, precision in ((PULL, PRECISION), (HELD_OUT_PULL, HELD_OUT_PRECISION)):
        evidence[pull] += evidence[precision] * effects


def hand_over_evidence(evidence: np.ndarray, handover: Handover) -> None:
    for seen, held_out in ((PULL, HELD_OUT_PULL), (PRECISION, HELD_OUT_PRECISION)):
        handover.of_sums(evidence[seen])
        handover.of_held_out_sums(evidence[held_out])


class Optimum:
    """The centre and weights of least loss, when each ID is drawn towards a typical one."""

    def __init__(self, evidence: np.ndarray, shrinkage: float) -> None:
        self._pull, self._precision = evidence[PULL], evidence[PRECISION]
        self._variance = 1 / max(shrinkage, _LEAST_SHRINKAGE)
        pull, precision = np.zeros((2, *evidence.shape[2:]))
        for part in parts_of(self._pull):
            discounts = self._discounts(part)
            pull += _summed(discounts, self._pull[part])
            precision += _summed(discounts, self._precision[part])
        self.centre = self._typical = _ratio(pull, precision)
        if self._variance:
            self.centre = _ratio(self._pull.sum(axis=0), self._precision.sum(axis=0))

    def weights(self, ids: slice) -> np.ndarray:
        precision, found = self._precision[ids], self._discounts(ids)
        found *= self._variance * (self._pull[ids] - precision * self._typical)
        found -= self.centre - self._typical
        found *= precision > 0
        return found

    def _discounts(self, ids: slice) -> np.ndarray:
        return 1 / (1 + self._variance * self._precision[ids])


def parts_of(values: np.ndarray) -> Iterator[slice]:
    """Some IDs at a time, so that millions of them need no large temporary arrays."""
    return (slice(start, start + _IDS_AT_ONCE) for start in range(0, len(values), _IDS_AT_ONCE))


def _summed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("i...,i...->...", first, second)


def _ratio(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators / np.maximum(denominators, 1e-300)


def tune_shrinkage(evidence: np.ndarray, near: float, fixed: float | None) -> tuple[float, float]:
    """The shrinkage with the least cross-validated loss, and the loss that it saves.

    A finite `near` confines the search, since a classifier's parabolas hold only close to where
    they were measured. The loss saved is for each unit of precision.
    """
    candidates = SHRINKAGES
    if fixed is not None:
        candidates = np.array([fixed])
    elif np.isfinite(near):
        place = int(np.count_nonzero(near < SHRINKAGES))
        candidates = SHRINKAGES[max(0, place - _NEARBY) : place + _NEARBY + 1]
    some = evidence[:, :: 1 + evidence[PULL].size // _TUNING_CELLS, :-1]
    # With the IDs side by side in memory, since the sums run over them.
    folds = np.moveaxis(np.moveaxis(some, 1, -1).copy(), -1, 1)
    losses = np.array([_held_out_loss(folds, shrinkage) for shrinkage in candidates])
    precision = folds[HELD_OUT_PRECISION].sum()
    best = np.argmax(losses <= losses.min() + 1e-9 * precision)
    saved = _held_out_loss(folds, np.inf) - losses[best]
    return float(candidates[best]), float(saved / max(precision, 1e-300))


def _held_out_loss(evidence: np.ndarray, shrinkage: float) -> float:
    optimum = Optimum(evidence, shrinkage)
    effects = optimum.centre + optimum.weights(np.s_[:])
    slope = evidence[HELD_OUT_PRECISION] * effects / 2 - evidence[HELD_OUT_PULL]
    return float((slope * effects).sum())
