"""What gives the target away is told from what only predicts it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from bertsort_sql.plan import Role
from tests.plan.planning import plan_of

RANDOM, N = np.random.default_rng(0), 600
AMOUNT, NOISE = np.sort(RANDOM.lognormal(0, 2, N)), RANDOM.normal(size=N)
IS_LARGE, IS_SLIP = AMOUNT > 9, np.arange(N) % 150 == 0
SIZE, CUSTOMER, ORDER = RANDOM.integers(5, size=N), RANDOM.integers(40, size=N), np.arange(N) // 3
OF_AN_ID = RANDOM.normal(size=N)
IS_MOST = np.arange(N) % 10 < 7
DAYS = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(N) * 37 % N, "D"))
IRIS = load_iris()
OVERSAMPLED = np.arange(N).repeat(np.where(NOISE > 1.7, 40, 1))


def named(numbers):
    return [f"{each} kg" for each in numbers]


LEAKS = {
    "a recoding": (np.log(AMOUNT), AMOUNT),
    "what was recoded": (AMOUNT, IS_LARGE),
    "classes under other names, with slips": (named(IS_LARGE ^ IS_SLIP * 1), IS_LARGE),
    "two bands": (AMOUNT > 1, AMOUNT),
    "a rare band": (IS_LARGE, AMOUNT),
    "five bands": (named(pd.qcut(AMOUNT, 5, labels=False)), AMOUNT),
    "bands of a rating": (SIZE > 2, SIZE),
    "a multiple, give or take a tenth": ((9 + NOISE) * RANDOM.uniform(1.9, 2.1, N), 9 + NOISE),
    "a noisy multiple": (-3 * NOISE + 0.7 * OF_AN_ID, NOISE),
    "a later note": ([f"note {a}" if a > 9 else None for a in AMOUNT], IS_LARGE),
    "a later amount, with slips": ((IS_LARGE ^ IS_SLIP) * (9 + NOISE), IS_LARGE),
    "a refund for most cases": (IS_LARGE * IS_MOST * (9 + NOISE), IS_LARGE),
    "a reason for most cases": (np.where(IS_LARGE & IS_MOST, named(SIZE), "none"), IS_LARGE),
    "a date for most cases": (DAYS.where(IS_LARGE & IS_MOST), IS_LARGE),
    "a fee on most amounts": (IS_LARGE * IS_MOST * (9 + NOISE), IS_LARGE * AMOUNT),
    "a date for the usual case, with slips": (DAYS.where(~IS_LARGE ^ IS_SLIP), IS_LARGE),
    "a later kind": (np.where(IS_LARGE, SIZE + 1, 0), IS_LARGE * (99 + AMOUNT)),
    "an order": (ORDER, OF_AN_ID[ORDER]),
    "an order, nearly": (named(ORDER), OF_AN_ID[ORDER] + NOISE / 9),
    "a large order": (CUSTOMER, OF_AN_ID[CUSTOMER]),
}
STRONG = {
    "a size": (named(SIZE), 10 * SIZE + NOISE),
    "a size, as a number": (SIZE + 1, np.round(10 * SIZE + 10 + 2 * NOISE)),
    "a customer": (CUSTOMER, 9 * OF_AN_ID[CUSTOMER] + NOISE),
    "petal length": (IRIS.data[:, 2], IRIS.target),
    "petal width": (IRIS.data[:, 3], IRIS.target),
    "a curve": (np.log(AMOUNT) + 0.4 * NOISE, AMOUNT),
}
WEAK = {
    "a noisy measure": (np.log(AMOUNT) + 1.2 * NOISE, AMOUNT),
    "the same, of classes": (np.log(AMOUNT) + 1.2 * NOISE, IS_LARGE),
    "two sizes": (SIZE > 2, 20 * (SIZE > 2) + NOISE),
    "values that all differ": (named(RANDOM.permutation(N)), AMOUNT),
    "a constant": (np.ones(N), AMOUNT),
    "a rare class": (RANDOM.integers(300, size=N), np.arange(N) < 3),
    "a rare flag": (np.arange(N) == N - 1, AMOUNT),
    "oversampled rows": (OF_AN_ID[OVERSAMPLED], NOISE[OVERSAMPLED] > 1.7),
}


@pytest.mark.parametrize("case", [*LEAKS, *STRONG, *WEAK])
def test_a_leak_is_left_out_and_a_strong_cause_is_kept_with_a_warning(case, caplog):
    column, target = (LEAKS | STRONG | WEAK)[case]
    other = OF_AN_ID[::-1][OVERSAMPLED] if "oversampled" in case else RANDOM.random(len(target))
    plan = plan_of(pd.DataFrame({"other": other, "x": column, "y": target}), target="y")
    assert plan.having(Role.GIVEAWAY) == ["x"] * (case in LEAKS)
    assert ("'x' is kept, though it explains" in caplog.text) == (case in STRONG)


@pytest.mark.parametrize(
    "column",
    [IS_LARGE & IS_MOST, IS_LARGE * ~IS_MOST * (9 + NOISE), ~IS_LARGE * IS_MOST * (9 + NOISE)],
    ids=["a flag", "of a few cases", "of the usual case"],
)
def test_what_an_honest_sign_of_one_outcome_may_be_is_kept_with_a_warning(column, caplog):
    plan = plan_of(pd.DataFrame({"other": OF_AN_ID, "x": column, "y": IS_LARGE}), target="y")
    assert not plan.having(Role.GIVEAWAY)
    assert "'x' is kept, though it is empty, or all alike, except where 'y' is" in caplog.text


def test_a_column_that_is_left_out_is_not_said_to_be_kept(caplog):
    day = np.arange(N) % 100
    rows = pd.DataFrame({"other": AMOUNT, "x": DAYS[day].dt.strftime("%m/%d/%Y").to_numpy()})
    plan = plan_of(rows.assign(y=9 * OF_AN_ID[day] + NOISE), target="y")
    assert plan.choices["x"].role is Role.MISTYPED
    assert "is kept" not in caplog.text


def test_a_fold_key_that_gives_the_target_away_stays_with_a_warning(caplog):
    plan = plan_of("n as x, n / 2 as y", target="y", fold_key="x")
    assert plan.choices["x"].role is Role.FOLD_KEY
    assert "train no model on it" in caplog.text
