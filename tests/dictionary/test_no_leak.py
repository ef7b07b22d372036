"""A training row's encoding must not depend on its own target."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_score

from bertsort_sql import DictionaryEncoder
from bertsort_sql.dictionary.rows.repeats import first_copies
from bertsort_sql.errors import DataError
from tests.dictionary.fitting import NETWORK, Warehouse, correlation, sales

BOTH = ["customer", "product"]


@pytest.mark.parametrize("runs", [["true"], ["day < 3", "day < 6", "true"]])
def test_no_target_in_a_fold_reaches_that_folds_weights(runs):
    """With the shared parts pinned (no network, a fixed shrinkage), this holds exactly."""

    def fit(rows):
        warehouse = Warehouse(rows, ids=BOTH, shrinkage=2, watermark="day")
        for arrived in runs:
            warehouse.fit(arrived)
        return np.column_stack([warehouse.encoded(column) for column in BOTH])

    rows = sales()
    before = fit(rows)
    rows.loc[7, "margin"] += 30
    moved = np.abs(fit(rows) - before).max(axis=1)
    # Only the tolerance at which sweeps stop is shared.
    assert moved[7] < 1e-3
    assert np.median(moved[rows["customer"] == rows.loc[7, "customer"]]) > 0.5


@pytest.mark.parametrize("target", ["margin", "returned"])
def test_with_a_network_a_rows_own_target_barely_moves_its_weight(target):
    rows = sales(n_customers=400)
    before = Warehouse(rows, target=target, **NETWORK, shrinkage=1).fit()
    chosen = rows.drop_duplicates("customer").index[:40]
    rows.loc[chosen, "margin"] += 3
    rows.loc[chosen, "returned"] ^= True
    after = Warehouse(rows, target=target, **NETWORK, shrinkage=1).fit()
    crossed, full = (
        np.abs(after.encoded(out_of_fold=each) - before.encoded(out_of_fold=each))[chosen].mean()
        for each in (True, False)
    )
    assert crossed < full / 4


@pytest.mark.parametrize("settings", [{}, NETWORK, {**NETWORK, "shrinkage": 0, "init": "random"}])
def test_an_id_unique_to_each_row_is_encoded_as_zero(settings, capsys):
    warehouse = Warehouse(ids=["sale_id", "customer"], **settings).fit()
    assert not warehouse.encoded("sale_id").any()
    assert "no value of 'sale_id' occurs in two folds" in capsys.readouterr().err


def test_an_id_with_no_signal_teaches_a_booster_nothing_where_a_plain_join_would():
    rng = np.random.default_rng(0)
    rows = sales(3000, n_customers=1000).assign(margin=rng.normal(size=3000))
    warehouse = Warehouse(rows, shrinkage=1).fit()

    def explained(out_of_fold):
        encoded = warehouse.encoded(out_of_fold=out_of_fold)[:, None]
        booster = HistGradientBoostingRegressor(max_iter=20)
        return cross_val_score(booster, encoded, rows["margin"], cv=3).mean()

    assert explained(out_of_fold=True) < 0.01 < 0.2 < explained(out_of_fold=False)


def test_rows_that_share_a_fold_key_are_left_out_together():
    # Each basket is one customer's, and its two lines have one target.
    rng = np.random.default_rng(0)
    baskets = sales(1500, n_customers=500).assign(margin=rng.normal(size=1500))
    lines = baskets.loc[baskets.index.repeat(2)].rename(columns={"sale_id": "basket"})
    lines["sale_id"] = np.arange(3000)
    by_line = Warehouse(lines, shrinkage=1).fit()
    by_basket = Warehouse(lines, shrinkage=1, fold_key="basket").fit()
    assert correlation(by_line.encoded(), lines["margin"]) > 0.2
    assert abs(correlation(by_basket.encoded(), lines["margin"])) < 0.08


def visits():
    """A stay's three visits share a noise outcome, and may lie in different spans."""
    rng = np.random.default_rng(0)
    stay = np.arange(3000) // 3
    rows = pd.DataFrame({"stay": stay, "doctor": rng.integers(30, size=1000)[stay]})
    rows["day"] = stay + rng.integers(150, size=3000)
    return rows, rng.normal(size=1000)[stay]


@pytest.mark.parametrize("look_ahead", [None, True])
def test_groups_hold_across_spans_and_other_groups_are_still_learned(look_ahead):
    rows, noise = visits()
    settings = {"time": "day", "look_ahead": look_ahead, "shrinkage": 1}
    leaky = DictionaryEncoder(["stay"], **settings).fit_transform(rows, noise)
    assert correlation(leaky["stay_weight"], noise) > 0.3
    held = DictionaryEncoder(["stay", "doctor"], **settings)
    found = held.fit_transform(rows, noise + rows["doctor"] % 3, groups=rows["stay"].to_numpy())
    assert not found["stay_weight"].any()
    assert correlation(found["doctor_weight"], rows["doctor"] % 3) > 0.7


def test_an_online_fit_takes_whole_groups_and_refuses_those_that_go_on():
    rows, noise = visits()
    fitted = DictionaryEncoder(["doctor"], time="day", fold_key="stay")
    fitted.partial_fit(rows[:1500], noise[:1500]).partial_fit(rows[1500:2400], noise[1500:2400])
    with pytest.raises(DataError, match="values of 'stay' were learned in earlier runs"):
        fitted.partial_fit(rows[2100:], noise[2100:])


@pytest.mark.parametrize(
    ("columns", "is_binary"),
    [
        (["customer", "price"], True),
        (["customer", "item"], True),
        (["customer"], False),
        (["customer"], True),
    ],
)
def test_oversampled_noise_does_not_leak(columns, is_binary):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"customer": rng.integers(1200, size=2000), "price": rng.random(2000)})
    rows["item"], noise = rng.integers(50, size=2000), rng.normal(size=2000)
    drawn = rng.permutation(np.repeat(rows.index, np.where(noise > 1, 6, 1)))
    rows, y = rows.loc[drawn, columns], (noise > 1 if is_binary else noise)[drawn]
    if (columns, is_binary) != (["customer"], True):  # whose copies only the index can show
        rows = rows.reset_index(drop=True).assign(new_key=range(len(y)))
    fitted = DictionaryEncoder(["customer"], shrinkage=1)
    assert abs(correlation(fitted.fit_transform(rows, y)["customer_weight"], y)) < 0.15
    apart = fitted.fit_transform(rows, y, groups=range(len(y)))
    assert correlation(apart["customer_weight"], y) > 0.5


@pytest.mark.parametrize("rate", [0.002, 0.05, 0.5])
@pytest.mark.parametrize("n_ids", [30, 3000])
def test_rows_that_are_equal_by_chance_are_no_copies(rate, n_ids):
    rng = np.random.default_rng(0)
    ids, sizes = rng.integers(n_ids, size=10_000), rng.integers(4, size=10_000)
    bought = rng.random(10_000) < rate
    for columns in ([ids], [ids, sizes]):
        for target in (bought, bought * rng.random(10_000)):
            assert (first_copies(columns, target) == np.arange(10_000)).all()


@pytest.mark.parametrize("time", [None, "load"])
def test_rows_that_were_loaded_twice_are_named(time):
    rows = sales(600, n_customers=300)
    twice = pd.concat([rows.assign(load=1), rows.assign(load=2)], ignore_index=True)
    with pytest.warns(UserWarning, match="50% of the rows have the 'customer' and the very target"):
        DictionaryEncoder(["customer"], time=time).fit(twice[["customer", "load"]], twice["margin"])


def test_an_id_that_fixes_its_target_tells_new_rows_alone():
    rows = pd.DataFrame({"shop": np.arange(1500) % 150})
    fitted = DictionaryEncoder()
    assert not fitted.fit_transform(rows, rows["shop"].to_numpy() / 2)["shop_weight"].any()
    found = fitted.transform(rows[:150])["shop_weight"]
    assert found.tolist() == pytest.approx((np.arange(150) - 74.5) / 2, rel=0.01)
