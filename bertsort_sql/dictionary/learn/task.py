"""Regression, binary and multiclass targets behind one set of formulas.

Scores have the outputs on their last axis: one, or one for each class of a multiclass target.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

Kind = Literal["regression", "binary", "multiclass"]
FLAGS = (["0", "1"], ["false", "true"])


class Task(BaseModel):
    kind: Kind
    classes: list[str] = []
    # A regression target is learned as (value - mean) / unit.
    mean: float = 0.0
    unit: float = Field(default=1.0, alias="scale")
    # The score of a row about which nothing is known.
    base: list[float] = [0.0]

    @property
    def output_classes(self) -> Sequence[str | None]:
        """The stored `class` of each output."""
        if self.kind == "multiclass":
            return self.classes
        return [None]

    @property
    def n_outputs(self) -> int:
        return len(self.output_classes)

    @property
    def is_a_number(self) -> bool:
        """Whether a chunk's target is the column's own value, with true as 1."""
        return self.kind == "regression" or (self.kind == "binary" and self.classes in FLAGS)

    def outcomes(self, target: np.ndarray) -> np.ndarray:
        """What `expected` should come close to, as (rows, outputs)."""
        if self.kind == "multiclass":
            return np.eye(self.n_outputs)[target.astype(np.intp)]
        return ((target - self.mean) / self.unit)[:, None]

    def expected(self, scores: np.ndarray) -> np.ndarray:
        if self.kind == "regression":
            return scores
        if self.kind == "binary":
            return (1 + np.tanh(scores / 2)) / 2  # the logistic function, which cannot overflow
        return np.exp(scores - self._log_partition(scores))

    def curvature(self, expected: np.ndarray) -> np.ndarray:
        """The loss's second derivative in each score."""
        if self.kind == "regression":
            return np.ones_like(expected)
        return np.maximum(expected * (1 - expected), 1e-6)

    def total_loss(
        self, scores: np.ndarray, outcomes: np.ndarray, row_weights: np.ndarray | float = 1.0
    ) -> float:
        """Summed squared error in the target's own units, or summed log loss."""
        if self.kind == "regression":
            losses = np.square(scores - outcomes)[:, 0] * self.unit**2
        else:
            losses = self._log_partition(scores)[:, 0] - (scores * outcomes).sum(axis=1)
        return float((losses * row_weights).sum())

    def in_score_units(self, total_loss: float) -> float:
        """The same loss in the units whose second derivative is `curvature`."""
        return total_loss / (2 * self.unit**2) if self.kind == "regression" else total_loss

    def scores_for(self, expected: np.ndarray) -> np.ndarray:
        """The inverse of `expected`."""
        if self.kind == "regression":
            return expected
        chance = np.clip(expected, 1e-6, 1 - 1e-6)
        return np.log(chance if self.kind == "multiclass" else chance / (1 - chance))

    def _log_partition(self, scores: np.ndarray) -> np.ndarray:
        if self.kind == "binary":
            return np.logaddexp(0, scores)
        top = scores.max(axis=-1, keepdims=True)
        return top + np.log(np.exp(scores - top).sum(axis=-1, keepdims=True))
