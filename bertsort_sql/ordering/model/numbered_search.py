"""Finds the likeliest order of numbered labels.

The numbers give the sequence and the words the direction. Words that plainly run another way
win, as when a codebook lists "the same" after "more" and "less".
"""

import math
from typing import NamedTuple

import numpy as np

from bertsort_sql.ordering.model.order_search import (
    CERTAIN,
    Array,
    ascending_signs,
    likeliest_orders,
    probabilities,
    score_of,
)

# How often a scale follows its numbers, follows them but for the first or the last, or does not.
_IN_SEQUENCE, _ONE_OUT_OF_PLACE, _UNRELATED = 0.9, 0.08, 0.02
_CANDIDATES_EACH = 16
_MOST_EVIDENCE = 2.5


class Found(NamedTuple):
    order: list[int]
    chance: float
    score: float
    evidence_of_a_scale: float  # log odds, from how well the model alone follows the numbers


def search_numbered(
    before: Array, adjacent: Array, sequence: list[int], upwards: float, is_fixed: bool
) -> Found:
    """`upwards` is the log odds that the numbers ascend. `is_fixed` allows no other sequence."""
    parts = [sequence] if is_fixed else [sequence, sequence[:-1], sequence[1:]]
    free = likeliest_orders(before, adjacent)[0][:_CANDIDATES_EACH]
    candidates = {*([] if is_fixed else map(tuple, free))}
    for part in parts:
        for direction in (1, -1):
            imposed = before.copy()
            imposed[np.ix_(part, part)] += direction * CERTAIN * ascending_signs(len(part))
            orders, scores = likeliest_orders(imposed, adjacent)
            possible = int((scores > scores[0] - CERTAIN / 2).sum())
            candidates |= {*map(tuple, orders[: min(possible, _CANDIDATES_EACH)])}

    orders = [list(order) for order in sorted(candidates)]
    scores = np.array([score_of(order, before, adjacent) for order in orders])
    chances = probabilities(scores + [_log_prior(order, sequence, upwards) for order in orders])
    best = int(chances.argmax())
    evidence = _evidence([i for i in free[0] if i in sequence], sequence)
    return Found(orders[best], float(chances[best]), float(scores[best]), evidence)


def _log_prior(order: list[int], sequence: list[int], upwards: float) -> float:
    count = len(sequence)
    for part, share in (
        (sequence, _IN_SEQUENCE / 2),
        (sequence[:-1], _ONE_OUT_OF_PLACE * 3 / 4 / (2 * max(count - 1, 1))),
        (sequence[1:], _ONE_OUT_OF_PLACE / 4 / (2 * max(count - 1, 1))),
    ):
        followed = [i for i in order if i in part]
        if followed in (part, part[::-1]):
            return math.log(share) + (upwards if followed == part else -upwards) / 2
    return math.log(_UNRELATED) - math.lgamma(count + 1)


def _evidence(order: list[int], sequence: list[int]) -> float:
    """A model's order of mere categories has nothing to do with their numbers."""
    count = len(sequence)
    if count < 3:
        return 0.0
    places = [order.index(i) for i in sequence]
    agreement = abs(float(np.corrcoef(places, range(count))[0, 1]))
    surprise = min(0.6 * (math.lgamma(count + 1) - math.log(2)), _MOST_EVIDENCE)
    return surprise if agreement > 0.9 else 0.0 if agreement > 0.6 or count == 3 else -surprise / 2
