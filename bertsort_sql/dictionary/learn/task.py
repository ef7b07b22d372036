"""Regression, binary and multiclass targets behind one set of formulas.

Scores have the outputs on their last axis: one, or one for each class of a multiclass target.
"""

from typing import Literal

import numpy as np
from pydantic import BaseModel

Kind = Literal["regression", "binary", "multiclass"]
FLAGS = (["0", "1"], ["false", "true"])


class Task(BaseModel):
    kind: Kind
    classes: list[str] = []
    # A regression target is learned as (value - mean) / scale.
    mean: float = 0.0
    scale: float = 1.0
    # The score of a row about which nothing is known.
    base: list[float] = [0.0]

    @property
    def n_outputs(self) -> int:
        return len(self.classes) if self.kind == "multiclass" else 1

    @property
    def is_a_number(self) -> bool:
        """Whether a chunk's target is the column's own value, with true as 1."""
        return self.kind == "regression" or (self.kind == "binary" and self.classes in FLAGS)

    def outcomes(self, target: np.ndarray) -> np.ndarray:
        """What `expected` should come close to, as (rows, outputs)."""
        if self.kind == "multiclass":
            return np.eye(self.n_outputs)[target.astype(np.intp)]
        return ((target - self.mean) / self.scale)[:, None]

    def expected(self, scores: np.ndarray) -> np.ndarray:
        if self.kind == "regression":
            return scores
        return np.exp(scores - self._log_partition(scores))

    def curvature(self, expected: np.ndarray) -> np.ndarray:
        """The loss's second derivative in each score."""
        if self.kind == "regression":
            return np.ones_like(expected)
        return np.maximum(expected * (1 - expected), 1e-6)

    def total_loss(
        self, scores: np.ndarray, outcomes: np.ndarray, shares: np.ndarray | float = 1.0
    ) -> float:
        """Summed squared error in the target's own units, or summed log loss."""
        if self.kind == "regression":
            losses = np.square(scores - outcomes)[:, 0] * self.scale**2
        else:
            losses = self._log_partition(scores)[:, 0] - (scores * outcomes).sum(axis=1)
        return float((losses * shares).sum())

    def in_score_units(self, total_loss: float) -> float:
        """The same loss on the scale whose second derivative is `curvature`."""
        return total_loss / (2 * self.scale**2) if self.kind == "regression" else total_loss

    def scores_for(self, expected: np.ndarray) -> np.ndarray:
        """The inverse of `expected`."""
        if self.kind == "regression":
            return expected
        share = np.clip(expected, 1e-6, 1 - 1e-6)
        return np.log(share) if self.kind == "multiclass" else np.log(share / (1 - share))

    def _log_partition(self, scores: np.ndarray) -> np.ndarray:
        if self.kind == "binary":
            return np.logaddexp(0, scores)
        top = scores.max(axis=-1, keepdims=True)
        return top + np.log(np.exp(scores - top).sum(axis=-1, keepdims=True))
