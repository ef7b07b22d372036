"""Everything that a fit learns."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bertsort_sql.dictionary.learn.copies import Copies
from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time.spans import Timeline


class Metric(NamedTuple):
    metric: str
    value: float
    subject: str | None = None
    step: int | None = None


@dataclass
class Model:
    settings: DictionarySettings
    task: Task
    features: Features
    columns: list[IdWeights]  # in the order of settings.ids
    # The network's parameters and its optimiser's state. Empty where there is no network.
    tensors: dict[str, np.ndarray] = field(default_factory=dict)
    # The network never trains on this fold, so losses measured on it are honest.
    validation_fold: int = 0
    runs: int = 0
    crosses: list[Cross] = field(default_factory=list)  # those named, in order, or those found
    timeline: Timeline | None = None
    usual_weight: float = 1.0  # the first run's mean `row_weight`, which counts as one row
    blocks: dict[str, bool] = field(default_factory=dict)  # by name, whether each is in use
    # False where earlier runs kept no sums for the blocks beyond the weights.
    has_blocks: bool = True
    has_count_factors: bool = True
    keeps_state: bool = True  # for a later run to build on

    def copies(self) -> Copies:
        return Copies.of(self.settings, self.timeline, self.usual_weight)

    def names_of(self, cross: Cross) -> tuple[str, str]:
        first, second = cross.columns
        return self.settings.ids[first], self.settings.ids[second]

    def count_factors(self, counts: np.ndarray) -> np.ndarray:
        """For each copy, what brings its (IDs, copies) counts to the size of the whole fit."""
        totals = counts.sum(axis=0)
        has_factor = (totals > 0) & self.has_count_factors
        return np.divide(totals[-1], totals, out=np.ones_like(totals), where=has_factor)
