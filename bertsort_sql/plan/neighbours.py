"""How much of the target one column explains.

Rows are sorted by the column, and each is compared with the next. Where the column settles the
target, neighbours agree; where it says nothing, they differ as much as any two rows do. No row's
own target takes part in guessing it, so a column of unique values scores nothing by being unique.
"""

import numpy as np
import pandas as pd

# With fewer expected disagreements than this, neighbours may all agree by luck.
LEAST_EVIDENCE = 6
NO_LUCK = 4  # standard errors


class Neighbours:
    def __init__(
        self, values: pd.Series, targets: pd.Series, has_order: bool, are_numbers: bool
    ) -> None:
        """Where the values have no order, only equal ones are neighbours."""
        # Rows of equal value must not stay in an order that follows the target.
        shuffled = np.random.default_rng(0).permutation(len(values))
        places, _ = pd.factorize(values.iloc[shuffled], sort=True, use_na_sentinel=False)
        order = np.argsort(places, kind="stable")
        targets, are_equal = targets.iloc[shuffled[order]], np.diff(places[order]) == 0
        differ, chance = np.diff(pd.factorize(targets)[0]) != 0, disagreement(targets)
        self.mostly_agree_exactly = 2 * int(np.sum(are_equal & ~differ)) > len(differ)

        are_pairs = are_equal | has_order
        self.evidence = np.count_nonzero(are_pairs) * chance
        self.say_too_little = self.evidence < LEAST_EVIDENCE
        # From about 0 to 1. To `settled`, a near miss is as bad as any other.
        self.explained = self.settled = 0.0
        if self.say_too_little:
            return
        self.explained = self.settled = 1 - differ[are_pairs].mean() / chance
        if are_numbers:
            ranks = targets.rank()  # so that a few huge values do not decide
            self.explained = 1 - (np.diff(ranks)[are_pairs] ** 2).mean() / (2 * ranks.var(ddof=0))

    def clearly_explain(self, fraction: float) -> bool:
        """So much or more, and not by luck."""
        return bool(self.explained >= max(fraction, NO_LUCK / np.sqrt(self.evidence or 1)))


def disagreement(values: pd.Series) -> float:
    """The chance that two rows differ."""
    return 1 - (values.value_counts(normalize=True) ** 2).sum()
