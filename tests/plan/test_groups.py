"""Rows that share their outcome set the folds, and an ID that only predicts it stays a feature."""

import numpy as np
import pandas as pd
import pytest

from bertsort_sql.plan import Folds, Role
from tests.plan.planning import plan_of

RANDOM, N = np.random.default_rng(0), 2400
ROW = np.arange(N)
FOUR, TWELVE, MANY = ROW // 4, ROW // 12, ROW // 120
COIN, EFFECT, NOISE = RANDOM.random(N) < 0.4, RANDOM.normal(size=N), RANDOM.normal(size=N)
NEARLY = COIN[FOUR] & (RANDOM.random(N) < 0.85)
SHUFFLED = RANDOM.permutation(N)
DAYS = (pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(300, size=N), "D")).to_numpy()


def planned(y, order=ROW, fold_key=None, time=None, **columns):
    rows = pd.DataFrame(columns | {"shop_id": ROW * 7 % 31, "x": NOISE[::-1], "y": y})
    return plan_of(rows.iloc[order], target="y", fold_key=fold_key, time=time)


GROUPS = {
    "one missing": (np.where(ROW == 5, np.nan, FOUR), COIN[FOUR]),
    "one blank": (np.where(ROW == 5, "", FOUR.astype(str)), COIN[FOUR]),
    "many missing": (np.where(FOUR % 5 < 2, np.nan, FOUR), COIN[FOUR]),
    "0 for none": (np.where(FOUR % 5, FOUR, 0), EFFECT[FOUR]),
    "two words for none": (
        np.choose(np.minimum(FOUR % 9, 2), ["", "?", FOUR.astype(str)]),
        COIN[FOUR],
    ),
    "large": (MANY, COIN[MANY]),
    "nearly, in runs": (FOUR, NEARLY),
    "nearly, in runs with gaps": (np.where(FOUR % 5, FOUR, 0), NEARLY),
    "a part of an amount, in runs": (FOUR, 1.5 * EFFECT[FOUR] + NOISE),
}


@pytest.mark.parametrize("case", GROUPS)
def test_rows_that_share_their_outcome_set_the_folds(case, caplog):
    column, y = GROUPS[case]
    plan = planned(y, lot_id=column)
    assert (plan.folds, plan.having(Role.GIVEAWAY)) == (Folds(group="lot_id"), ["lot_id"])
    is_whole = case in ("large", "nearly, in runs", "a part of an amount, in runs")
    assert ("count as one group" not in caplog.text) == is_whole


def test_shuffled_rows_belong_together_by_their_time_or_their_name(caplog):
    assert planned(NEARLY, SHUFFLED, order_id=FOUR).folds == Folds(group="order_id")
    at_once = planned(NEARLY, SHUFFLED, time=False, lot_id=FOUR, day=DAYS[FOUR])
    assert at_once.folds == Folds(group="lot_id")
    assert planned(NEARLY, SHUFFLED, lot_id=FOUR).folds == Folds()
    assert "'lot_id' is kept, though it explains" in caplog.text


def test_a_group_is_found_where_a_sample_holds_few_of_its_pairs():
    n = np.arange(300_000)
    lot = n // 2
    is_fraud = (np.random.default_rng(0).random(len(n)) < 0.01)[lot]
    rows = pd.DataFrame({"lot_id": np.where(lot % 5, lot, 0), "x": np.sin(n), "y": is_fraud})
    assert plan_of(rows, target="y").folds == Folds(group="lot_id")


@pytest.mark.parametrize("fold_key", [None, "visit_id"])
def test_the_folds_go_by_the_group_that_holds_the_others(fold_key, caplog):
    plan = planned(COIN[TWELVE], fold_key=fold_key, visit_id=FOUR, patient_id=TWELVE)
    assert plan.folds == Folds(group="patient_id")
    assert plan.having(Role.GIVEAWAY) == ["visit_id", "patient_id"]
    assert "may see each other" not in caplog.text


def test_a_fold_key_that_splits_a_group_holds_with_a_warning(caplog):
    assert planned(COIN[FOUR], fold_key="till", lot_id=FOUR, till=ROW % 7).folds == Folds(
        key="till"
    )
    assert "one 'lot_id' share their outcome, but the folds go by 'till'" in caplog.text


@pytest.mark.parametrize(
    ("column", "y"),
    [
        (np.where(COIN, ROW % 40, np.nan), COIN),
        (np.where(ROW % 9, ROW % 41 + 1, 0), ROW % 9 > 0),
        (np.where(ROW % 5, ROW, np.nan), (ROW % 5 > 0) * EFFECT),
    ],
)
def test_the_folds_never_go_by_an_id_that_one_outcome_lacks(column, y):
    plan = planned(y, agent_id=column)
    assert (plan.folds, plan.having(Role.GIVEAWAY)) == (Folds(), ["agent_id"])


STRONG, PRICE = 5 * EFFECT[FOUR] + NOISE, np.exp(EFFECT[TWELVE]) * np.where(ROW % 7, 1, 0.9)


@pytest.mark.parametrize(
    ("y", "order", "columns", "is_kept"),
    [
        (STRONG, SHUFFLED, {"customer_id": FOUR}, True),
        (STRONG, ROW, {"lot_id": FOUR, "day": DAYS}, True),
        (PRICE, SHUFFLED, {"product_id": TWELVE}, True),
        (EFFECT[TWELVE], SHUFFLED, {"sku": TWELVE}, True),
        (STRONG, ROW, {"customer_id": FOUR}, False),
        (STRONG, SHUFFLED, {"lot_id": FOUR}, False),
        (EFFECT[FOUR], SHUFFLED, {"customer_id": FOUR, "day": DAYS}, False),
    ],
)
def test_a_strong_id_stays_only_where_it_can_be_told_from_an_order(
    y, order, columns, is_kept, caplog
):
    name, plan = next(iter(columns)), planned(y, order, **columns)
    assert plan.choices[name].role is (Role.ID if is_kept else Role.GIVEAWAY)
    assert plan.folds.group == (None if is_kept else name)
    assert (f"'{name}' is kept, though" in caplog.text) == is_kept
