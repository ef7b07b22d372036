"""A vector for each ID of two columns, whose dot product is what a pair adds beyond its weights.

They are fitted by alternating ridge regressions on the pairs' sums, with no pass over the rows.
Rough ones, which are quick, come near; exact ones finish.
The copies' vectors are not aligned with each other, but their dot products are comparable.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

SIZES = (4, 8, 16)
_ROUGH_ROUNDS, _EXACT_ROUNDS = 5, 2
_ROUNDS_IN_A_LATER_RUN = 8  # all exact, since rough ones would spoil a good start
_PENALTIES = 2.0 ** np.arange(6, -3, -1)
_WORTH_A_SIZE = 1.03
_PAIRS_AT_ONCE = 8_192
# Of a curvature. It outweighs rounding, which could make a busy ID's system unsolvable.
_ROUNDING = 1e-4


def factorise(
    ids: np.ndarray,
    pull: np.ndarray,
    precision: np.ndarray,
    n_first: int,
    second: np.ndarray,
    penalty: float,
    carries_on: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Both columns' (IDs, size) vectors, from a start for the `second`'s.

    `ids` is (pairs, 2), and sorted. An ID with no rows gets zeros.
    """
    # Slow to import, and only crosses need it.
    from scipy.sparse import csr_array

    seen = np.flatnonzero(precision > 0)
    own, other = ids.take(seen, axis=0).T
    places, shape = (other, np.searchsorted(own, np.arange(n_first + 1))), (n_first, len(second))
    # Single precision halves the time, which goes on reading memory.
    pulls, precisions = (
        csr_array((each[seen].astype(np.float32), *places), shape) for each in (pull, precision)
    )
    turned, second = (pulls.T, precisions.T), second.astype(np.float32)
    n_rough, n_exact = (0, _ROUNDS_IN_A_LATER_RUN) if carries_on else (_ROUGH_ROUNDS, _EXACT_ROUNDS)
    of_first, of_second = precisions.sum(axis=1), precisions.sum(axis=0)
    for _ in range(n_rough):
        first = _rough_ridge(pulls, precisions, second, of_second, penalty)
        second = _rough_ridge(*turned, first, of_first, penalty)
    for _ in range(n_exact):
        first = _exact_ridge(pulls, precisions, second, penalty)
        second = _exact_ridge(*turned, first, penalty)
    return first, second


def _rough_ridge(
    pulls: Any, precisions: Any, others: np.ndarray, of_others: np.ndarray, penalty: float
) -> np.ndarray:
    """One axis at a time, along the axes on which the `others` are uncorrelated over all pairs."""
    _, axes = np.linalg.eigh(others.T * of_others @ others)
    turned = others @ axes
    return (pulls @ turned) / (precisions @ np.square(turned) + penalty) @ axes.T


def _exact_ridge(pulls: Any, precisions: Any, others: np.ndarray, penalty: float) -> np.ndarray:
    """By Cholesky's method, for all IDs at once: LAPACK is slow on many small systems."""
    size = others.shape[1]
    # (rows, columns, IDs): a lower triangle, with the right-hand side as one more row.
    lower = np.empty((size + 1, size, pulls.shape[0]), np.float32)
    lower[size] = (pulls @ others).T
    rows, columns = np.tril_indices(size)
    lower[rows, columns] = (precisions @ (others.take(rows, 1) * others.take(columns, 1))).T
    for at in range(size):
        lower[at, at] += penalty + _ROUNDING * lower[at, at]
        lower[at:, at] -= np.einsum("rci,ci->ri", lower[at:, :at], lower[at, :at])
        lower[at:, at] /= np.sqrt(lower[at, at])
    solved = lower[size]
    for at in reversed(range(size)):
        solved[at] /= lower[at, at]
        solved[:at] -= lower[at, :at] * solved[at]
    return solved.T.copy()


def dot_products(ids: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each of the (pairs, 2) `ids`."""
    parts = np.array_split(ids, 1 + len(ids) // _PAIRS_AT_ONCE)
    vectors = ((first.take(part[:, 0], 0), second.take(part[:, 1], 0)) for part in parts)
    return np.concatenate([np.einsum("ps,ps->p", *each) for each in vectors])


def tune(
    gain_of: Callable[[int, float], float], sizes: tuple[int, ...]
) -> tuple[int, float, float]:
    """The size and the penalty of most gain on held-out rows, and that gain."""
    gain = cache(gain_of)
    middle, penalty = sizes[len(sizes) // 2], float(_PENALTIES[0])
    for weaker in map(float, _PENALTIES[1:]):
        # Under a strong penalty all vectors are about 0, and the gains differ by rounding.
        if gain(middle, weaker) < gain(middle, penalty) - 1e-4:
            break
        penalty = max(penalty, weaker, key=lambda each: gain(middle, each))
    penalty = max(penalty, penalty * 2**0.5, penalty / 2**0.5, key=lambda each: gain(middle, each))
    if gain(middle, penalty) <= 0:
        return middle, penalty, gain(middle, penalty)
    # A longer vector has more room for noise.
    trials = [(size, penalty * max(1, size / middle) ** 0.5) for size in sizes]
    best = max(gain(*each) for each in trials)
    size, penalty = next(each for each in trials if gain(*each) * _WORTH_A_SIZE >= best)
    return size, penalty, gain(size, penalty)
