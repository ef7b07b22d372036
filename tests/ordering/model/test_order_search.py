from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.ordering.model.order_search import likeliest_orders


@given(st.integers(2, 5), st.integers(0, 1000))
def test_small_sets_get_the_best_of_all_orders(size, seed):
    before, adjacent = np.random.default_rng(seed).normal(size=(2, size, size))
    before, adjacent = before - before.T, adjacent + adjacent.T

    def score(order):
        agreement = sum(-np.log1p(np.exp(-before[pair])) for pair in combinations(order, 2))
        return agreement + sum(adjacent[pair] for pair in pairwise(order))

    orders, scores = likeliest_orders(before, adjacent)
    best = max(permutations(range(size)), key=score)
    assert tuple(orders[0]) == best
    assert scores[0] == pytest.approx(score(best))


def test_a_long_set_follows_judgements_that_agree():
    heights = np.random.default_rng(0).permutation(60).astype(float)
    orders, _ = likeliest_orders(heights[None] - heights[:, None], np.zeros((60, 60)))
    assert orders[0] == heights.argsort().tolist()
