"""Groups that take several columns to name, and rows that were loaded twice."""

import warnings

import numpy as np
import pandas as pd
import pytest

from bertsort_sql import TableEncoder, evaluate
from bertsort_sql.plan import Folds
from tests.plan.planning import plan_of


def households(n_rows=2400, agreement=1.0, number="household_no", is_shuffled=True):
    """Each area numbers its own. Nothing predicts a new one's outcome."""
    rng, own = np.random.default_rng(0), np.arange(n_rows) // 4
    outcome = np.where(rng.random(n_rows) < agreement, rng.random(n_rows)[own], rng.random(n_rows))
    n_areas = int(n_rows**0.5 / 2)
    rows = pd.DataFrame({"area_id": own % n_areas, number: own // n_areas, "y": outcome < 0.4})
    rows["age"] = rng.integers(90, size=n_rows)
    return rows.sample(frac=1, random_state=0, ignore_index=True) if is_shuffled else rows


def reloaded(**marks):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"shop_id": rng.integers(500, size=2400), "kg": rng.random(2400).round(2)})
    rows["y"] = rng.random(2400) < 0.4
    loads = pd.concat([rows.assign(load=0), rows[:900].assign(load=1)], ignore_index=True)
    return loads.assign(**marks)


def reloaded_answers():
    """No two columns tell its rows apart."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({name: rng.integers(5, size=2400) for name in "abcde"})
    rows = rows.assign(area_id=rng.integers(100, size=2400), y=rng.random(2400) < 0.4)
    return pd.concat([rows.assign(load_id=0), rows[:900].assign(load_id=1)], ignore_index=True)


@pytest.mark.parametrize(
    ("rows", "pair"),
    [
        (households(), {"area_id", "household_no"}),
        (households(60_000), {"area_id", "household_no"}),  # of which a sample has few whole
        (households(number="door"), {"area_id", "door"}),
        (households(agreement=0.7, number="receipt_no"), {"area_id", "receipt_no"}),
        (households(agreement=0.9, number="home_id", is_shuffled=False), {"area_id", "home_id"}),
        (reloaded_answers(), {"area_id", *"abcde"}),
        (households(agreement=0.9, number="episode_no"), {"area_id", "episode_no"}),
        (reloaded(kg=lambda it: it["kg"].where(it["kg"] > 0.6)), {"shop_id", "kg"}),
        (reloaded_answers().drop(columns=[*"cde"]), {"area_id", *"ab"}),
        (reloaded(), {"shop_id", "kg"}),
        (reloaded(row_id=range(3300), file=lambda it: it["load"] * 7), {"shop_id", "kg"}),
    ],
)
def test_rows_that_share_some_values_and_their_outcome_never_see_each_other(rows, pair):
    with warnings.catch_warnings(action="ignore"):
        features = (encoder := TableEncoder(target="y")).fit_transform(rows)
    reasons = encoder.plan_.set_index("column")["reason"]
    assert set(reasons.index[reasons.str.contains("never see each other")]) == pair
    weights = features.filter(regex="weight|sum|affinity")
    of_each_outcome = weights.groupby(rows["y"]).mean()
    assert (of_each_outcome.diff().iloc[1].abs() <= 0.2 * weights.std()).all()


def test_evaluate_holds_such_groups_out_whole():
    with pytest.warns(UserWarning, match="If new rows will have the same pairs, give a fold key"):
        found = evaluate(households(), target="y")
    assert "'household_no' together" in found.method or "'area_id' together" in found.method
    assert "helps" not in found["verdict"].tolist()


def test_the_pair_holds_beside_a_clock_and_yields_to_a_fold_key():
    rows = reloaded(loaded_at=pd.Timestamp(0) + pd.to_timedelta(range(3300), "s"), n=range(3300))
    assert plan_of(rows, target="y").folds == Folds("loaded_at", joint=("shop_id", "kg"))
    assert plan_of(rows, target="y", fold_key="n").folds == Folds("loaded_at", key="n")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("effect", ["none", "rare", "of one", "of the pair"])
def test_ids_that_only_predict_the_outcome_make_no_group(effect, seed):
    rng, n = np.random.default_rng(seed), 3000
    rows = pd.DataFrame({f"{name}_id": rng.integers(30, size=n) for name in "abcde"})
    rows["y"] = {
        "none": rng.random(n) < 0.5,
        "rare": rng.random(n) < 0.01,
        "of one": rng.normal(size=30)[rows["a_id"]] + rng.normal(0, 0.3, n) > 0,
        "of the pair": rng.normal(size=(30, 30))[rows["a_id"], rows["b_id"]]
        + rng.normal(0, 0.3, n),
    }[effect]
    assert plan_of(rows, target="y").folds == Folds()


@pytest.mark.parametrize("seed", range(4))
def test_a_shop_and_a_product_may_all_but_settle_the_outcome(seed):
    rng = np.random.default_rng(seed)
    shop, product = rng.integers(30, size=(2, 4000))
    y = (rng.random((30, 30)) < 0.5)[shop, product] ^ (rng.random(4000) < 0.02)
    rows = pd.DataFrame({"shop_id": shop, "product_id": product, "y": y})
    assert plan_of(rows, target="y").folds == Folds()


def test_copies_under_new_ids_of_their_group_draw_a_warning(caplog):
    rng, order = np.random.default_rng(0), np.arange(1800) // 3
    rows = pd.DataFrame({"order_id": order, "shop_id": order * 7 % 90, "kg": rng.random(1800)})
    rows["y"] = (rng.random(600) < 0.4)[order]
    assert plan_of(pd.concat([rows, rows[:600]]), target="y").folds == Folds(group="order_id")
    assert "copies" not in caplog.text
    plan_of(pd.concat([rows, rows[:600].assign(order_id=order[:600] + 600)]), target="y")
    assert "copies of others under another 'order_id'" in caplog.text
