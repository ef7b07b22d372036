"""Everything that a fit learns."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bertsort_sql.dictionary.features import Features
from bertsort_sql.dictionary.id_weights import IdWeights
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.task import Task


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
