"""Side features as network inputs: standardised numbers, and flags for levels and for gaps."""

from typing import Self

import numpy as np
from pydantic import BaseModel, Field


class Features(BaseModel):
    means: list[float] = []
    deviations: list[float] = Field(default=[], alias="scales")
    # For each nominal feature, its levels in the order that they were met. None is NULL.
    levels: list[list[str | None]] = []
    # Flags are numbered as they are added, so that a later run only appends inputs.
    level_flags: list[list[int]] = []
    missing_flags: dict[int, int] = {}

    @classmethod
    def blank(cls, n_nominal: int) -> Self:
        return cls(
            levels=[[] for _ in range(n_nominal)], level_flags=[[] for _ in range(n_nominal)]
        )

    @property
    def n_flags(self) -> int:
        return sum(map(len, self.level_flags)) + len(self.missing_flags)

    @property
    def width(self) -> int:
        return len(self.means) + self.n_flags

    def add_levels(self, feature: int, commonest_first: list[str | None], limit: int) -> None:
        known = set(self.levels[feature])
        room = max(0, limit - len(known))
        for level in [level for level in commonest_first if level not in known][:room]:
            self.levels[feature].append(level)
            self.level_flags[feature].append(self.n_flags)

    def flag_missing(self, feature: int) -> None:
        self.missing_flags.setdefault(feature, self.n_flags)

    def inputs(self, numeric: np.ndarray, nominal: np.ndarray) -> np.ndarray:
        inputs = np.zeros((len(numeric), self.width), dtype=np.float32)
        numbers, flags = inputs[:, : len(self.means)], inputs[:, len(self.means) :]
        standard = np.nan_to_num((numeric - self.means) / self.deviations)
        # Nearly the identity within two deviations; beyond, one outlier cannot swamp a batch.
        numbers[:] = 3 * np.tanh(standard / 3)
        for feature, flag in self.missing_flags.items():
            flags[:, flag] = np.isnan(numeric[:, feature])
        for feature, level_flags in enumerate(self.level_flags):
            (known,) = np.nonzero(nominal[:, feature] >= 0)
            flags[known, np.array(level_flags, dtype=np.intp)[nominal[known, feature]]] = 1
        return inputs
