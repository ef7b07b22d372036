"""`crosses: auto`: which pairs of ID columns are worth a fit, by a quick trial of each on a sample.

A trial learns from the rows that one copy sees, and predicts what the weights leave in its fold.
"""

from itertools import combinations
from math import comb
from statistics import NormalDist

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.learn.vectors import dot_products

MOST_CROSSES = 4
_ROWS_IN_ALL_TRIALS = 20_000_000
_CHANCE_ON_NOISE = 0.01  # that any pair at all is proposed
_SHRINKAGE = 4
_SIZE = 4


def most_rows(n_columns: int) -> int:
    """So that the search costs no more for more columns."""
    return _ROWS_IN_ALL_TRIALS // comb(n_columns, 2)


class CrossSearch:
    def __init__(
        self, slope: np.ndarray, precision: np.ndarray, seen: np.ndarray, held_out: np.ndarray
    ) -> None:
        """The loss's (rows, outputs) parabolas, and each row's weight in the copy and its fold."""
        self._seen, self._held = np.flatnonzero(seen), np.flatnonzero(held_out)
        self._pull, self._precision = (
            (each * seen[:, None])[self._seen].T for each in (slope, precision)
        )
        self._held_pull, self._held_precision = (
            (each * held_out[:, None])[self._held].T for each in (slope, precision)
        )

    def best_pairs(self, ids: np.ndarray) -> list[tuple[int, int]]:
        """Positions among the (rows, columns) `ids`, the most promising first."""
        if not (len(self._seen) and len(self._held)):
            return []
        codes = [pd.factorize(each)[0] for each in ids.T]
        trials = self._by_pair, self._by_affinity
        evidence = {
            (first, second): max(self._z_score(e(codes[first], codes[second])) for e in trials)
            for first, second in combinations(range(len(codes)), 2)
        }
        bar = NormalDist().inv_cdf(1 - _CHANCE_ON_NOISE / (len(trials) * len(evidence)))
        passed = [pair for pair, z_score in evidence.items() if z_score > bar]
        return sorted(passed, key=lambda pair: -evidence[pair])[:MOST_CROSSES]

    def _by_pair(self, first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
        """For each output, what a held-out row's very pair has added."""
        pairs, distinct = pd.factorize(first * len(first) + second)
        seen, held = pairs[self._seen], pairs[self._held]
        return [
            np.bincount(seen, pull, len(distinct))[held]
            / (np.bincount(seen, precision, len(distinct))[held] + _SHRINKAGE)
            for pull, precision in zip(self._pull, self._precision, strict=True)
        ]

    def _by_affinity(self, first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
        """The same by a few singular vectors, which need no pair to recur."""
        # Slow to import, and only this needs them.
        from scipy.sparse import coo_array
        from sklearn.utils.extmath import randomized_svd

        seen, held = (
            (first[self._seen], second[self._seen]),
            (first[self._held], second[self._held]),
        )
        shape = first.max() + 1, second.max() + 1
        # Without these, the busiest IDs' noise would make the first vectors.
        counts = (np.bincount(ids, minlength=n) for ids, n in zip(seen, shape, strict=True))
        one, two = ((each + each.mean()) ** -0.5 for each in counts)
        found = []
        for pull in self._pull:
            cells = coo_array((pull * one[seen[0]] * two[seen[1]], seen), shape).tocsr()
            left, sizes, right = randomized_svd(
                cells, _SIZE, n_oversamples=2, n_iter=3, random_state=0
            )
            vectors = left * sizes * one[:, None], right.T * two[:, None]
            found.append(dot_products(np.column_stack(held), *vectors))
        return found

    def _z_score(self, predicted: list[np.ndarray]) -> float:
        agreement = (self._held_pull * predicted).sum(axis=0)
        # Its own scatter is too small where a class is rare, and the usual one where rows differ.
        usual = np.square(self._held_pull).sum() / self._held_precision.sum()
        expected = usual * (self._held_precision * np.square(predicted)).sum()
        return float(agreement.sum() / np.sqrt(max(agreement @ agreement, expected, 1e-300)))
