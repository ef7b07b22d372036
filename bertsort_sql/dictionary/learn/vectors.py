"""A vector for each ID of two columns, whose dot product is what a pair adds beyond its weights.

They are fitted by alternating ridge regressions on the pairs' sums, with no pass over the rows.
The copies' vectors are not aligned with each other, but their dot products are comparable.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

SIZES = (4, 8, 16)
_ROUNDS = 8
_PENALTIES = 2.0 ** np.arange(6, -3, -1)
_WORTH_A_SIZE = 1.03
_PAIRS_AT_ONCE = 65_536


def factorise(
    ids: np.ndarray,
    pull: np.ndarray,
    precision: np.ndarray,
    n_first: int,
    second: np.ndarray,
    penalty: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Both columns' (IDs, size) vectors, from a start for the `second`'s. `ids` is (pairs, 2).

    An ID with no rows gets zeros.
    """
    # Slow to import, and only crosses need it.
    from scipy.sparse import csr_array

    is_seen = precision > 0
    places, shape = tuple(ids[is_seen].T), (n_first, len(second))
    pulls, precisions = (csr_array((each[is_seen], places), shape) for each in (pull, precision))
    size = second.shape[1]
    upper = np.triu_indices(size)
    mirrored = np.empty((size, size), dtype=np.intp)
    mirrored[upper] = mirrored[upper[::-1]] = np.arange(len(upper[0]))

    def ridge(pulls: csr_array, precisions: csr_array, others: np.ndarray) -> np.ndarray:
        curvature = (precisions @ (others[:, upper[0]] * others[:, upper[1]]))[:, mirrored]
        curvature += penalty * np.eye(size)
        return np.linalg.solve(curvature, (pulls @ others)[..., None])[..., 0]

    for _ in range(_ROUNDS):
        first = ridge(pulls, precisions, second)
        second = ridge(pulls.T, precisions.T, first)
    return first, second


def dot_products(ids: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each of the (pairs, 2) `ids`, over the vectors' last axis."""
    products = np.empty((len(ids), *first.shape[1:-1]))
    at_once = max(1, _PAIRS_AT_ONCE * first.shape[-1] // max(first[0].size, 1))
    for start in range(0, len(ids), at_once):
        own, other = ids[start : start + at_once].T
        products[start : start + at_once] = np.einsum("...s,...s->...", first[own], second[other])
    return products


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
    size = middle
    if gain(middle, penalty) > 0:
        best = max(gain(each, penalty) for each in sizes)
        size = next(each for each in sizes if gain(each, penalty) * _WORTH_A_SIZE >= best)
    return size, penalty, gain(size, penalty)
