"""The ridge regressions behind a cross's vectors, which run in single precision."""

import numpy as np
import pytest

from bertsort_sql.dictionary.learn.vectors import dot_products, factorise


def pairs(rng):
    """The first column's last ID has none."""
    return np.argwhere(rng.random((30, 20)) < 0.5)


@pytest.mark.parametrize("size", [1, 4, 16])
def test_the_last_step_is_an_exact_ridge_regression(size):
    rng = np.random.default_rng(size)
    ids = pairs(rng)
    precision = rng.integers(4, size=len(ids)).astype(float)
    pull = precision * rng.normal(size=len(ids))
    first, second = factorise(ids, pull, precision, 31, rng.normal(0, 0.1, (20, size)), 2.0)
    assert not first[30].any()
    for code, found in enumerate(second):
        own = ids[:, 1] == code
        others = first[ids[own, 0]].astype(float)
        curvature = others.T * precision[own] @ others + 2.0 * np.eye(size)
        assert found == pytest.approx(np.linalg.solve(curvature, pull[own] @ others), abs=1e-3)


@pytest.mark.parametrize("n_rows", [1e5, 1e9])
def test_a_few_pairs_with_very_many_rows_are_fitted_too(n_rows):
    rng = np.random.default_rng(0)
    ids = pairs(rng)
    is_busy, effects = rng.random(len(ids)) < 0.1, rng.normal(size=len(ids))
    precision = np.where(is_busy, n_rows, 1.0)
    found = factorise(ids, precision * effects, precision, 31, rng.normal(0, 0.1, (20, 16)), 0.2)
    assert dot_products(ids, *found)[is_busy] == pytest.approx(effects[is_busy], abs=0.03)
