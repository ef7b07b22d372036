"""The target in the sample's rows, and which of those rows are copies, as after oversampling."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.rows.repeats import first_copies
from bertsort_sql.plan.facts import Facts
from bertsort_sql.support.sql_types import NUMBER_KINDS

_STRAY_COPIES = 0.002  # as a fraction of the rows


@dataclass(frozen=True)
class Outcomes:
    target: Facts
    values: pd.Series
    is_copy: np.ndarray  # of an earlier row

    @classmethod
    def of(cls, target: Facts, features: list[Facts]) -> Self:
        values = target.values
        numbered = (pd.factorize(each.values)[0] for each in features if not each.may_be_a_key)
        places = first_copies(numbered, pd.factorize(values)[0])
        return cls(target, values, places != np.arange(len(places)))

    @property
    def are_numbers(self) -> bool:
        return self.target.kind in NUMBER_KINDS

    @property
    def has_copies(self) -> bool:
        """More than a stray few."""
        # A sample holds both of two copies much less often than it holds one.
        fewest = _STRAY_COPIES * len(self.values) ** 2 / self.target.n_rows
        return bool(np.count_nonzero(self.is_copy) > fewest)

    def has_copies_across(self, group: str, features: list[Facts]) -> bool:
        """Whether rows that differ in this column are otherwise copies."""
        apart_from_it = self.of(self.target, [each for each in features if each.name != group])
        return replace(self, is_copy=apart_from_it.is_copy & ~self.is_copy).has_copies

    def beside(self, column: Facts, with_copies: bool) -> tuple[pd.Series, pd.Series]:
        """The column's values and the target's, where that is known."""
        is_kept = self.values.notna() & (with_copies | ~self.is_copy)
        return column.values[is_kept], self.values[is_kept]
