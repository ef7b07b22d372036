"""Finds the likeliest orders from judgements about pairs."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

CERTAIN = 1e3  # a logit that no sum of the head's can outweigh
_BEAM = 128  # enough to try every order of five values


def likeliest_orders(before: Array, adjacent: Array) -> tuple[list[list[int]], Array]:
    """The best orders and their scores, best first.

    An order scores log sigmoid(before[i, j]) for each i that it puts before j, plus
    adjacent[i, j] for each pair that it makes neighbours.
    """
    count = len(before)
    agreement = -np.logaddexp(0.0, -before)
    np.fill_diagonal(agreement, 0.0)
    orders = np.zeros((1, 0), dtype=int)
    unplaced = np.ones((1, count), dtype=bool)
    scores = np.zeros(1)
    # Placing a value settles its pairs with all that remain, so prefixes compare fairly.
    gains = agreement.sum(1)[None]
    for _ in range(count):
        extended = scores[:, None] + gains
        if orders.size:
            extended += adjacent[orders[:, -1]]
        prefix, value = np.nonzero(unplaced)
        kept = _largest(extended[prefix, value], _BEAM)
        prefix, value = prefix[kept], value[kept]
        scores = extended[prefix, value]
        orders = np.column_stack([orders[prefix], value])
        gains = gains[prefix] - agreement.T[value]
        unplaced = unplaced[prefix]
        unplaced[np.arange(len(value)), value] = False
    return orders.tolist(), scores


def _largest(scores: Array, count: int) -> NDArray[np.intp]:
    """Their positions, largest first, and of equals the earliest."""
    least = np.partition(scores, -min(count, len(scores)))[-min(count, len(scores))]
    positions = np.flatnonzero(scores >= least)
    return positions[np.argsort(-scores[positions], kind="stable")[:count]]


def score_of(order: list[int], before: Array, adjacent: Array) -> float:
    """What `likeliest_orders` would give this order."""
    agreement = -np.logaddexp(0.0, -before[np.ix_(order, order)])
    return float(np.triu(agreement, 1).sum() + adjacent[order[:-1], order[1:]].sum())


def ascending_signs(count: int) -> Array:
    """1 at [i, j] where i comes before j, and -1 where it comes after."""
    steps = np.arange(count, dtype=float)
    return np.sign(steps[None] - steps[:, None])


def sigmoid(logit: float) -> float:
    return float(np.exp(-np.logaddexp(0.0, -logit)))


def probabilities(scores: Array) -> Array:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
