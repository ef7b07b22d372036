"""How two ID columns act together: vectors for any pair, and a weight for each pair that occurred.

A pair keeps the same four sums as an ID does (see id_weights.py), so later runs add to them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bertsort_sql.dictionary.learn import vectors
from bertsort_sql.dictionary.learn.copies import Handover
from bertsort_sql.dictionary.learn.id_weights import (
    HELD_OUT_PRECISION,
    HELD_OUT_PULL,
    PRECISION,
    PULL,
    SHRINKAGES,
    hand_over_evidence,
    tuning_stride,
)

_TUNING_FOLDS = 2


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

    def affinities(self) -> np.ndarray:
        return vectors.dot_products(self.ids, *self.vectors)

    def hand_over(self, handover: Handover) -> None:
        hand_over_evidence(self.evidence, handover)
        handover.of_sums(self.counts)
        for each in self.vectors:
            handover.of_values(each)


def pair_keys(ids: np.ndarray) -> np.ndarray:
    """One number for each of (pairs, 2) `ids`, in the same order."""
    return ids[:, 0].astype(np.int64) << 32 | ids[:, 1]


class CrossFit:
    """Fits a cross to what is left of its evidence. Gains are shares of the held-out `loss`."""

    def __init__(self, cross: Cross, explained: np.ndarray, loss: float, seed: int) -> None:
        """`explained` is what each pair's two weights add. `loss` is for a unit of precision."""
        self._cross, self._seed = cross, seed
        self._precision, self._held_precision = cross.evidence[[PRECISION, HELD_OUT_PRECISION]]
        self._pull = cross.evidence[PULL] - self._precision * explained
        self._held_pull = cross.evidence[HELD_OUT_PULL] - self._held_precision * explained
        self._losses = np.maximum(loss * self._held_precision.sum(axis=(0, 2)), 1e-300)

    def tune_vectors(self, sizes: tuple[int, ...]) -> tuple[int, float, float]:
        """The size, the penalty and the gain, on the folds that say the most."""
        worth = self._precision.sum(axis=(0, 2)) * self._held_precision.sum(axis=(0, 2))
        folds = np.argsort(-worth[:-1], kind="stable")[:_TUNING_FOLDS].tolist()

        def gain(size: int, penalty: float) -> float:
            effects = vectors.dot_products(self._cross.ids, *self._vectors(folds, size, penalty))
            return self._saved(effects, np.s_[:, folds]) / self._losses[folds].sum()

        return vectors.tune(gain, sizes)

    def fit_vectors(self, size: int, penalty: float) -> tuple[list[np.ndarray], float]:
        found = self._vectors(list(range(self._pull.shape[1])), size, penalty)
        effects = vectors.dot_products(self._cross.ids, *found)
        return found, self._saved(effects, np.s_[:]) / self._losses.sum()

    def fit_weights(self) -> tuple[np.ndarray, float, float]:
        """The pairs' own weights, beyond the cross's vectors; their shrinkage; and their gain."""
        affinities = self._cross.affinities()
        self._pull -= self._precision * affinities
        self._held_pull -= self._held_precision * affinities

        def weights(shrinkage: float, which: slice) -> np.ndarray:
            return self._pull[which] / (self._precision[which] + shrinkage)

        some = np.s_[:: tuning_stride(self._pull)]
        shrinkage = max(SHRINKAGES, key=lambda each: self._saved(weights(each, some), some))
        found = weights(shrinkage, np.s_[:])
        return found, float(shrinkage), self._saved(found, np.s_[:]) / self._losses.sum()

    def _saved(self, effects: np.ndarray, which: slice | tuple[slice, list[int]]) -> float:
        slope = self._held_pull[which] - self._held_precision[which] * effects / 2
        return float((slope * effects).sum())

    def _vectors(self, copies: list[int], size: int, penalty: float) -> list[np.ndarray]:
        cross, n_outputs = self._cross, self._pull.shape[-1]
        found = [np.empty((len(each), len(copies), n_outputs, size)) for each in cross.vectors]
        noise = np.random.default_rng(self._seed).normal(0, 0.1, (len(found[1]), size))
        for (place, copy), output in ((c, o) for c in enumerate(copies) for o in range(n_outputs)):
            # From its own earlier vectors, so that they stay recognisable from run to run. Another
            # copy's would bring in the targets of this one's fold.
            start = noise
            if cross.size == size:
                earlier = cross.vectors[1][:, copy, output]
                start = np.where(earlier.any(axis=1, keepdims=True), earlier + noise / 10, noise)
            found[0][:, place, output], found[1][:, place, output] = vectors.factorise(
                cross.ids,
                self._pull[:, copy, output],
                self._precision[:, copy, output],
                len(found[0]),
                start,
                penalty,
            )
        return found
