"""What the sorter needs of a model with a trained head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from bertsort_sql.ordering.model.order_search import Array

MAX_VALUES_A_PASS = 12
_PLAINLY_NOMINAL = -2.2  # log odds of one in ten


@dataclass(frozen=True)
class Logits:
    """What a head says of one list, as log odds. The axes run over its values."""

    before: Array  # [i, j]: i is less than j
    adjacent: Array  # [i, j]: nothing in the list lies between them
    non_answer: Array
    ordinal: float

    @property
    def is_plainly_nominal(self) -> bool:
        return self.ordinal < _PLAINLY_NOMINAL


@dataclass(frozen=True)
class Calibration:
    """How much each output counts, fitted on sets that the head was not trained on."""

    before: float = 1.0
    adjacent: float = 1.0


class Head(Protocol):
    calibration: Calibration

    def read(self, texts: Sequence[str], hint: str | None) -> Logits:
        """One pass over MAX_VALUES_A_PASS texts at most. Threads may call this at once."""
