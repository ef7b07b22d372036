"""How two ID columns act together: vectors for any pair, and a weight for each pair that occurred.

A pair keeps the same four sums as an ID does (see id_weights.py), so later runs add to them.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.learn import vectors
from bertsort_sql.dictionary.learn.copies import Handover
from bertsort_sql.dictionary.learn.id_weights import (
    HELD_OUT_PRECISION,
    HELD_OUT_PULL,
    PRECISION,
    PULL,
    SHRINKAGES,
    hand_over_evidence,
)
from bertsort_sql.dictionary.rows.batches import ROWS_CHANGED, Chunk
from bertsort_sql.errors import DataError

_TUNING_FOLDS = 2
_PAIRS_FOR_ONE_FOLD = 100_000  # from which one fold says enough


@dataclass
class Cross:
    columns: tuple[int, int]  # positions in settings.ids
    ids: np.ndarray  # (pairs, 2), sorted
    evidence: np.ndarray  # (4, pairs, copies, outputs), of all that the two IDs add together
    counts: np.ndarray  # (pairs, copies)
    weights: np.ndarray  # (pairs, copies, outputs)
    vectors: list[np.ndarray]  # for each column, (IDs, copies, outputs, size)

    @classmethod
    def blank(
        cls, columns: tuple[int, int], ids: np.ndarray, shapes: list[tuple[int, ...]]
    ) -> Self:
        """`shapes` are those of the two columns' weights."""
        shape = (len(ids), *shapes[0][1:])
        return cls(
            columns,
            ids,
            evidence=np.zeros((4, *shape)),
            counts=np.zeros(shape[:2]),
            weights=np.zeros(shape),
            vectors=[np.zeros((*each, 0)) for each in shapes],
        )

    @property
    def size(self) -> int:
        return self.vectors[0].shape[-1]

    def hand_over(self, handover: Handover) -> None:
        hand_over_evidence(self.evidence, handover)
        handover.of_sums(self.counts)
        for each in self.vectors:
            handover.of_values(each)


class PairIndex:
    """Finds a pair's place in its cross."""

    def __init__(self, cross: Cross) -> None:
        self._columns, self._keys = list(cross.columns), pd.Index(_keys(cross.ids))

    def of(self, ids: np.ndarray) -> np.ndarray:
        if ((places := self._keys.get_indexer(_keys(ids))) < 0).any():
            raise DataError(ROWS_CHANGED)
        return places

    def of_rows(self, chunk: Chunk) -> np.ndarray:
        return self.of(chunk.ids[:, self._columns])


def _keys(ids: np.ndarray) -> np.ndarray:
    return ids[:, 0].astype(np.int64) << 32 | ids[:, 1]


class CrossFit:
    """Fits a cross to what its evidence leaves. Gains are fractions of the held-out `loss`."""

    def __init__(self, cross: Cross, explained: np.ndarray, loss: float, seed: int) -> None:
        """`explained` is what each pair's two weights add. `loss` is for a unit of precision."""
        evidence, self._cross, self._seed = cross.evidence, cross, seed
        self._precision, self._held_precision = evidence[PRECISION], evidence[HELD_OUT_PRECISION]
        self._pull = evidence[PULL] - self._precision * explained
        self._held_pull = evidence[HELD_OUT_PULL] - self._held_precision * explained
        self._losses = np.maximum(loss * _by_copy(self._held_precision), 1e-300)
        self._found: dict[tuple[int, int, int, float], tuple[np.ndarray, np.ndarray]] = {}

    def tune_vectors(self, sizes: tuple[int, ...]) -> tuple[int, float, float]:
        """The size, the penalty and the gain, on the folds that say the most."""
        worth = _by_copy(self._precision) * _by_copy(self._held_precision)
        n_folds = _TUNING_FOLDS if len(self._pull) < _PAIRS_FOR_ONE_FOLD else 1
        folds = np.argsort(-worth[:-1], kind="stable")[:n_folds]
        held = {
            (fold, output): np.flatnonzero(self._held_precision[:, fold, output])
            for fold, output in product(folds, range(self._pull.shape[-1]))
        }

        def gain(size: int, penalty: float) -> float:
            saved = 0.0
            for (fold, output), pairs in held.items():
                found, cells = self._vectors(fold, output, size, penalty), (pairs, fold, output)
                effects = vectors.dot_products(self._cross.ids.take(pairs, axis=0), *found)
                saved += _saved(effects, self._held_pull[cells], self._held_precision[cells])
            return saved / self._losses[folds].sum()

        return vectors.tune(gain, sizes)

    def fit_vectors(self, size: int, penalty: float) -> tuple[list[np.ndarray], np.ndarray, float]:
        """Both columns' vectors, each pair's affinity, and their gain."""
        first, second = (np.empty((*each.shape[:3], size)) for each in self._cross.vectors)
        affinities = np.empty_like(self._pull)
        for copy, output in np.ndindex(self._pull.shape[1:]):
            found = self._vectors(copy, output, size, penalty)
            first[:, copy, output], second[:, copy, output] = found
            affinities[:, copy, output] = vectors.dot_products(self._cross.ids, *found)
        saved = _saved(affinities, self._held_pull, self._held_precision)
        return [first, second], affinities, saved / self._losses.sum()

    def fit_weights(self, beyond: np.ndarray) -> tuple[np.ndarray, float, float]:
        """The pairs' own weights, `beyond` their affinities; their shrinkage; and their gain."""
        self._pull -= self._precision * beyond
        self._held_pull -= self._held_precision * beyond
        # Only a pair that a copy has seen, and that recurs in its fold, can save any loss.
        cells = np.nonzero((self._precision > 0) & (self._held_precision > 0))
        pull, precision = self._pull[cells], self._precision[cells]
        held = self._held_pull[cells], self._held_precision[cells]
        saved = {each: _saved(pull / (precision + each), *held) for each in SHRINKAGES}
        shrinkage = float(max(saved, key=saved.__getitem__))
        gain = saved[shrinkage] / self._losses.sum()
        return self._pull / (self._precision + shrinkage), shrinkage, gain

    def _vectors(
        self, copy: int, output: int, size: int, penalty: float
    ) -> tuple[np.ndarray, np.ndarray]:
        if (key := (copy, output, size, penalty)) in self._found:
            return self._found[key]
        first, second = (each[:, copy, output] for each in self._cross.vectors)
        start = np.random.default_rng(self._seed).normal(0, 0.1, (len(second), size))
        if carries_on := self._cross.size == size:
            # From its own earlier vectors, so that they stay recognisable from run to run. Another
            # copy's would bring in the targets of this one's fold.
            start = np.where(second.any(axis=1, keepdims=True), second + start / 10, start)
        sums = self._pull[:, copy, output], self._precision[:, copy, output]
        self._found[key] = vectors.factorise(
            self._cross.ids, *sums, len(first), start, penalty, carries_on
        )
        return self._found[key]


def _saved(effects: np.ndarray, pull: np.ndarray, precision: np.ndarray) -> float:
    return float(((pull - precision * effects / 2) * effects).sum())


def _by_copy(sums: np.ndarray) -> np.ndarray:
    return np.einsum("pco->c", sums)
