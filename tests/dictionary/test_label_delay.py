"""Targets that are known some time after their rows."""

import re
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from bertsort_sql import DictionaryEncoder
from bertsort_sql.errors import BertsortWarning, DataError, SettingsError
from tests.dictionary.fitting import Warehouse, sales
from tests.dictionary.orders import IDS, TARGETS, added, encoder, orders
from tests.nights.nightly import VIEW, Pipeline, call, raw

HOUR = pd.Timedelta(hours=1)


def with_other_targets(rows, target, which, rng):
    """Shuffled among themselves, which leaves the units that all rows have in common."""
    changed = rows.copy()
    changed.loc[which, target] = rng.permutation(rows.loc[which, target].to_numpy())
    return changed


@pytest.mark.parametrize("seed", range(6))
def test_no_feature_uses_a_target_that_was_unknown_at_its_rows_time(pinned, seed):
    rng, target = np.random.default_rng(seed), TARGETS[seed % 3]
    rows = orders(1000, n_buyers=8, n_items=6, seed=seed)
    delay, moment = int(rng.integers(1, 25)) * HOUR, rows["at"][rng.integers(600, 900)]
    settings = pinned | {"time": "at", "label_delay": delay, "folds": int(rng.integers(3, 9))}
    settings |= {"half_life": 2, "fold_key": "basket"} if seed % 2 else {}
    rows["basket"] = (rows["line"] + rng.integers(60, size=len(rows))) // 4

    def features(given):
        return added(encoder(target, **settings).fit_transform(given), rows)

    # The first rows of a span come nearest to seeing too much.
    before = features(rows)
    moment = rows["at"][before.any(axis=1).idxmax()] if seed < 3 else moment
    known_at = rows.groupby("basket")["at"].transform("max") if seed % 2 else rows["at"]
    is_due = known_at + delay <= rows["at"].max()
    changed = with_other_targets(rows, target, is_due & (known_at + delay > moment), rng)
    changed = with_other_targets(changed, target, ~is_due, rng)
    after, is_earlier = features(changed), rows["at"] <= moment
    assert_frame_equal(before[is_earlier], after[is_earlier], atol=1e-6)
    assert seed >= 3 or not np.allclose(before, after)
    assert before[is_earlier].any().all()


def test_a_row_just_after_the_fit_sees_the_targets_that_are_due_and_no_others():
    rows = orders(2000)
    old, new = rows[:1900], rows[1900:]
    is_due = old["at"] + 30 * HOUR <= old["at"].max()

    def scored(quantity):
        fitted = encoder(time="at", label_delay="30 hours", numeric=["taste"], epochs=1)
        return fitted.fit(old.assign(quantity=quantity)).transform(new)

    expected = scored(old["quantity"])
    assert_frame_equal(scored(old["quantity"].where(is_due, 99)), expected)
    assert_frame_equal(scored(old["quantity"].where(is_due)), expected)
    is_last_due = old["at"] == old["at"][is_due].max()
    assert not scored(old["quantity"] + 9 * is_last_due).equals(expected)


@pytest.mark.parametrize("seed", range(4))
def test_online_each_target_is_learned_once_when_due_and_each_span_has_just_its_past(seed, caplog):
    rng = np.random.default_rng(seed)
    rows, delay = sales(1200, seed=seed), int(rng.integers(2, 9))
    rows["day"], rows["is_slow"] = rows["sale_id"] // 20, rng.random(len(rows)) < 0.1
    rows["loaded"] = rows["day"] + rows["is_slow"] * rng.integers(15, size=len(rows))
    settings = {"time": "day", "fold_key": None, "watermark": "loaded", "label_delay": delay}
    warehouse = Warehouse(rows, **settings, shrinkage=1, least_gain=0, folds=4)
    for night in sorted(rng.choice(range(28, 60), 6, replace=False)):
        there = rows[rows["loaded"] <= night]
        is_due = there["day"] + delay <= night
        # Until it is due, a target is missing, or else wrong.
        warehouse.load(there.assign(margin=there["margin"].where(is_due, [None, 0][seed % 2])))
        totals = warehouse.fit().weights(field="target_total")
        assert totals == pytest.approx(there[is_due].groupby("customer")["margin"].sum().to_dict())
        counts = pd.DataFrame(warehouse.weights(field="fold_counts")).T
        for fold, start in warehouse.query("select step, value from weights where kind = 'span'"):
            seen = there["customer"][is_due & (there["day"] + delay < start)]
            expected = seen.value_counts(normalize=True).reindex(counts.index, fill_value=0)
            np.testing.assert_allclose(counts[fold], expected * is_due.sum(), atol=1e-9)
    assert warehouse.query("select last_seen from weights where kind = 'model'") == [(night,)]
    assert not re.search("late|skipping|waiting", caplog.text)


def test_the_macro_gives_what_python_does_to_rows_that_are_due_waiting_or_new(tmp_path):
    rows = orders(2000)[["line", "at", *IDS, "quantity"]]
    rows = rows.assign(quantity=rows["quantity"].where(rows["line"] < 1800))
    rows.to_parquet(tmp_path / "orders.parquet")
    settings = {"time": "at", "label_delay": "20 hours", "crosses": "auto", "where": "line < 1900"}
    pipeline = Pipeline(tmp_path)
    pipeline.write_weights("weights", "orders", target="quantity", ids=IDS, **settings)
    arguments = raw("orders"), IDS, "ref('weights')", "'at'", "features='all'"
    pipeline.project.write_models(encoded=VIEW + call("dictionary_encode", *arguments))
    pipeline.load(orders=f"from '{tmp_path}/orders.parquet'")
    found = pd.DataFrame(pipeline.night("run", read=["encoded"]).tables["encoded"])
    found = added(found.sort_values("line", ignore_index=True), rows)
    expected = added(encoder(**settings).fit_transform(rows), rows)
    assert expected["buyer_item_affinity"].any()
    assert_frame_equal(found, expected, atol=1e-4, check_like=True)


def n_learned(fitted):
    return fitted.table_.to_pandas().query("id_column == 'buyer'")["n_rows"].sum()


def test_batches_may_repeat_rows_and_must_repeat_those_that_wait():
    rows = orders(1000)
    fitted = encoder(time="at", label_delay=timedelta(hours=10), crosses=None).fit(rows[:500])
    assert n_learned(fitted) == 400
    assert n_learned(fitted.partial_fit(rows[:600]).partial_fit(rows[:600])) == 500
    fitted = DictionaryEncoder.from_table(fitted.table_)
    assert n_learned(fitted.partial_fit(rows[450:700])) == 600
    with pytest.warns(BertsortWarning, match="waiting for their targets are not among these"):
        assert n_learned(fitted.partial_fit(rows[700:])) == 800
    with pytest.raises(SettingsError, match="label_delay was"):
        fitted.set_params(label_delay=1).partial_fit(rows)


def test_a_target_that_is_missing_when_due_is_learned_when_it_comes_unless_later_ones_were():
    rows = orders(1000)
    fitted = encoder(time="at", label_delay="10 hours", crosses=None)
    is_in = (rows["line"] < 700) & (rows["line"] != 5)
    assert n_learned(fitted.fit(rows.assign(quantity=rows["quantity"].where(is_in)))) == 699
    with pytest.warns(BertsortWarning, match="1 late rows"):
        assert n_learned(fitted.partial_fit(rows)) == 899


@pytest.mark.parametrize("delay", [0, "0 days", timedelta(0)])
def test_a_delay_of_nothing_is_no_delay(delay):
    assert n_learned(encoder(time="at", label_delay=delay, crosses=None).fit(orders(300))) == 300


def test_a_group_waits_for_its_last_row():
    rows = orders(1000).assign(stay=lambda each: each["line"].replace(999, 5))
    settings = {"time": "at", "fold_key": "stay", "label_delay": "10 hours", "crosses": None}
    assert n_learned(encoder(**settings).fit(rows)) == 899


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"label_delay": 1}, SettingsError, "label_delay needs 'time'"),
        ({"time": "at", "label_delay": 1, "look_ahead": True}, SettingsError, "would undo"),
        ({"time": "at", "label_delay": -1}, SettingsError, "above 0"),
        ({"time": "line", "label_delay": "3 days"}, SettingsError, "holds plain numbers"),
        ({"time": "buyer", "label_delay": "3 days"}, DataError, "neither a number nor"),
        ({"time": "at", "label_delay": "3 days"}, DataError, "Give a longer history"),
        ({"time": "line", "label_delay": 200}, DataError, "at least three delays"),
    ],
)
def test_a_delay_that_cannot_be_kept_is_refused(settings, error, message):
    with pytest.raises(error, match=message):
        encoder(**settings).fit(orders(300))
