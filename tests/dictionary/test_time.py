"""Folds by time, drift and row weights."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from bertsort_sql import DictionaryEncoder
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.time import spans
from bertsort_sql.dictionary.time.clock import time_number
from bertsort_sql.errors import BertsortWarning, DataError, SettingsError
from tests.dictionary.fitting import NETWORK, Warehouse, correlation, sales
from tests.dictionary.orders import START, added, bursty, encoder, orders

PLAIN = {"ids": ["buyer"], "crosses": None, "shrinkage": 1, "least_gain": 0}


@pytest.mark.parametrize(
    "spelling", ["moment", "timezone('UTC', moment)", "replace(moment::text, ' ', 'T') || 'Z'"]
)
def test_a_time_is_the_same_number_under_every_type(spelling):
    milliseconds = np.random.default_rng(0).integers(-5e12, 7e12, 500) // 10 ** (np.arange(500) % 6)
    session = duckdb.connect()
    session.execute("set TimeZone = 'Asia/Kolkata'")
    session.register("given", pd.DataFrame({"moment": pd.to_datetime(milliseconds, unit="ms")}))
    number = time_number(DUCKDB, DUCKDB.id_text("spelled"))
    found = session.sql(f"select {number} from (select {spelling} as spelled from given)")
    np.testing.assert_allclose(np.ravel(found.fetchall()), milliseconds / 1000, atol=1e-5, rtol=0)


@given(
    st.lists(st.lists(st.integers(0, 60), min_size=1, max_size=30), min_size=1, max_size=8),
    st.integers(2, 6),
    st.booleans(),
    st.integers(0, 60),
)
def test_later_runs_never_show_a_row_its_own_fold_or_its_future(runs, n_folds, look_ahead, met_by):
    timeline = spans.Timeline(is_calendar=False, latest=spans.EARLIEST, fold_latest=[])
    learned = np.empty(0)
    for night, batch in enumerate(runs):
        times, counts = np.unique(np.array(batch) + 20.0 * night, return_counts=True)
        before = spans.folds_of(timeline.spans, learned) if night else []
        met_by = spans.LATEST if night or look_ahead else met_by
        timeline.spans = spans.extended(
            timeline.spans, timeline.latest, times, counts, n_folds, met_by
        )
        held = [[fold] for fold in range(n_folds)]
        if look_ahead:
            spans.join_emptiest_folds(timeline.spans, n_folds)
        else:
            held = spans.merge_into_folds(timeline.spans, n_folds)
            assert [span.fold for span in timeline.spans] == list(range(len(timeline.spans)))
        after = spans.folds_of(timeline.spans, learned)
        assert all(old in held[new] for old, new in zip(before, after, strict=True))
        learned = np.append(learned, times)
        timeline.latest = learned.max()
    assert sum(span.n_rows for span in timeline.spans) == sum(map(len, runs))


@pytest.mark.filterwarnings("error:.*bursts")
def test_random_folds_flatter_bursts_and_warn_where_spans_do_not():
    rows = bursty()
    with pytest.warns(BertsortWarning, match="rows come in bursts.*`time: at`"):
        by_chance = encoder(**PLAIN).fit_transform(rows)
    assert correlation(by_chance["buyer_weight"], rows["quantity"]) > 0.3
    by_time = encoder(**PLAIN, time="at").fit_transform(rows)
    assert abs(correlation(by_time["buyer_weight"], rows["quantity"])) < 0.1
    encoder(**PLAIN, fold_key="order").fit(rows)
    encoder(**PLAIN, warn_of_bursts=False).fit(rows)
    encoder(**PLAIN).fit(orders())  # whose buyers meet within a day, but only by chance


@pytest.mark.parametrize("look_ahead", [True, False])
@pytest.mark.parametrize("half_life", [None, 3])
def test_after_online_runs_each_copy_has_counted_just_the_rows_it_may_see(look_ahead, half_life):
    rows = sales(1500).assign(day=lambda each: each["sale_id"] // 30, loaded=lambda e: e["sale_id"])
    rows.loc[rows.index % 50 == 49, "day"] //= 2  # some arrive long after their day
    settings = {"time": "day", "fold_key": None, "watermark": "loaded", "least_gain": 0}
    warehouse = Warehouse(rows, **settings, look_ahead=look_ahead, half_life=half_life, folds=4)
    for arrived in (100, 250, 300, 700, 1500):
        warehouse.fit(f"loaded < {arrived}")
    found = warehouse.session.sql("""
        select customer, day, span.step as fold, own.fold_counts from sales
        join weights as span on span.kind = 'span' and day >= span.value and day < span.span_end
        join weights as own on own.id = customer""").df()
    assert len(found) == len(rows)
    assert found["fold"].value_counts().max() < 0.45 * len(rows)
    for fold, own in found.groupby("fold"):
        seen = found[found["fold"] != fold if look_ahead else found["fold"] < fold]
        faded = 0.5 ** ((seen["day"].max() - seen["day"]) / (half_life or np.inf))
        whole = (0.5 ** ((found["day"].max() - found["day"]) / (half_life or np.inf))).sum()
        parts = faded.groupby(seen["customer"]).sum() / faded.sum()
        expected = whole * own["customer"].map(parts).fillna(0)
        np.testing.assert_allclose(np.stack(own["fold_counts"])[:, fold], expected, atol=1e-9)


def test_by_default_no_later_target_moves_a_weight_even_outside_where():
    rows = orders(1000)
    settings = PLAIN | {"time": "at", "where": "line % 10 > 0"}
    before = added(encoder(**settings).fit_transform(rows), rows)
    rows.loc[600:, "quantity"] = rows["quantity"][600:].to_numpy()[::-1]
    after = added(encoder(**settings).fit_transform(rows), rows)
    assert_frame_equal(before[:750], after[:750], atol=1e-9)
    assert not before[:100].to_numpy().any()
    assert (before["buyer_weight"] != after["buyer_weight"])[800:].mean() > 0.9


def readings():
    """Twenty sensors are read every hour, by crews that come and go."""
    hour, sensor = np.divmod(np.arange(2000), 20)
    level = np.random.default_rng(0).normal(size=2000)
    rows = {"hour": hour, "sensor": sensor, "crew": hour // 2, "level": sensor + level}
    return pd.DataFrame(rows | {"week": hour // 7})


def span_starts(fitted):
    return np.ceil(fitted.table_.to_pandas().query("kind == 'span'")["value"][1:]).tolist()


@pytest.mark.parametrize(
    ("settings", "starts"),
    [
        ({"ids": ["sensor"]}, [1, 9, 39, 70]),
        ({"ids": ["crew", "sensor"]}, [1, 9, 39, 70]),
        ({"ids": ["sensor"], "fold_key": "week"}, [7, 30, 54, 77]),
        ({"ids": ["sensor"], "label_delay": 20}, [21, 29, 53, 76]),
        ({"ids": ["sensor"], "folds": 2}, [13]),
        ({"ids": ["sensor"], "look_ahead": True}, [20, 40, 60, 80]),
        ({"ids": ["crew"]}, [20, 40, 60, 80]),
    ],
)
def test_the_first_span_ends_once_most_ids_have_been_met(settings, starts):
    fitted = DictionaryEncoder(target="level", time="hour", shrinkage=1, **settings)
    fitted.fit(readings())
    assert span_starts(fitted) == pytest.approx(starts, abs=1)


def test_after_a_short_first_span_rows_have_weights_and_later_runs_go_on():
    rows = readings()
    unknown = rows[:400].assign(hour=np.nan)  # which neither meet an ID nor use up a span
    fitted = DictionaryEncoder(["sensor"], target="level", time="hour")
    with pytest.warns(BertsortWarning, match="'hour' is NULL"):
        weights = fitted.fit_transform(pd.concat([rows, unknown]))["sensor_weight"][:2000]
    assert not weights[:20].any()
    assert correlation(weights[20:], rows["sensor"][20:]) > 0.98
    assert span_starts(fitted) == [1, 9, 39, 70]
    fitted.partial_fit(rows[:200].assign(hour=rows["hour"] + 100))
    assert span_starts(fitted) == [9, 39, 70, 100]


def test_dates_numbers_and_their_texts_give_the_same_folds():
    rows = orders(1000).assign(
        at=lambda each: each["at"].dt.floor("D") + each["line"] // 50 * pd.Timedelta(days=5)
    )
    days = (rows["at"] - START).dt.days
    expected = added(encoder(**PLAIN, time="at", half_life=9).fit_transform(rows), rows)
    for times in (rows["at"].dt.date, rows["at"].astype(str), days, days.astype(float).astype(str)):
        found = encoder(**PLAIN, time="at", half_life=9).fit_transform(rows.assign(at=times))
        assert_frame_equal(added(found, rows), expected)


@pytest.mark.parametrize("network", [{}, NETWORK])
def test_under_a_half_life_weights_follow_a_change(network):
    rows = sales(3000)
    rows["margin"] -= 2 * rows["customer_effect"] * (rows["day"] >= 6)

    def likeness(**drift):
        warehouse = Warehouse(rows, watermark="day", **network, **drift)
        for arrived in ("day < 6", "day < 8", "true"):
            warehouse.fit(arrived)
        return correlation(warehouse.encoded(), -rows["customer_effect"])

    assert likeness() < 0.2 < 0.6 < likeness(half_life=1)


def test_idle_ids_and_their_pairs_leave_the_table_and_start_afresh():
    rows = orders(2000)
    rows.loc[(rows["buyer"] == "b1") & rows["line"].between(500, 1899), "buyer"] = "b2"
    rows.loc[1990, "buyer"] = "b1"
    fitted = encoder(time="at", expire_after="72 hours", least_gain=0)

    def rows_of_b1():
        return fitted.table_.to_pandas().query("id == 'b1'")

    fitted.partial_fit(rows[:1000])
    assert set(rows_of_b1()["kind"]) >= {"weight", "vector"}
    fitted.partial_fit(rows[1000:1900])
    assert rows_of_b1().empty
    assert fitted.table_.to_pandas().query("metric == 'expired'")["value"].sum() == 1
    assert fitted.transform(rows[1990:1991])["buyer_weight"].item() == 0
    fitted.partial_fit(rows[1900:])
    returned = (rows["buyer"][1900:] == "b1").sum()
    assert rows_of_b1().query("kind == 'weight'")["n_rows"].item() == returned


@pytest.mark.parametrize("target", ["quantity", "is_large"])
def test_a_row_weight_counts_as_that_many_rows(target):
    rows = orders(900).assign(exposure=lambda each: each["line"] % 3)
    repeated = rows.loc[rows.index.repeat(rows["exposure"])]
    weighted = encoder(target, **PLAIN, row_weight="exposure").fit(
        rows.assign(exposure=rows["exposure"] * 1e6)
    )
    expected = encoder(target, **PLAIN).fit(repeated).transform(rows)
    assert_frame_equal(weighted.transform(rows), expected, atol=5e-3)


def test_whether_an_id_has_expired_tells_no_training_row_of_its_future():
    rows = orders(2000)
    rows = rows[(rows["buyer"] != "b1") | (rows["line"] < 900)]
    found = added(
        encoder(time="at", expire_after="90 hours", least_gain=0).fit_transform(rows), rows
    )
    assert not found[rows["line"] < 1100].to_numpy().any()
    assert found["buyer_count"][rows["line"] >= 1100].all()


def test_a_row_of_unknown_time_sees_no_row_and_is_seen_only_by_new_ones():
    rows = orders(600)
    rows.loc[595, "at"] = None
    moved = rows.assign(quantity=rows["quantity"] + 50 * (rows["line"] == 595))
    first, second = encoder(**PLAIN, time="at"), encoder(**PLAIN, time="at")
    with pytest.warns(BertsortWarning, match="'at' is NULL in 1 training rows"):
        before, after = first.fit_transform(rows), second.fit_transform(moved)
    assert_frame_equal(added(before, rows), added(after, rows), atol=1e-9)
    assert not added(before, rows).loc[595].any()
    old, new = (each.transform(rows[595:596])["buyer_weight"].item() for each in (first, second))
    assert new > old + 2


def test_with_look_ahead_a_null_time_is_the_oldest():
    rows = orders(600)
    rows.loc[595, "at"] = None
    with pytest.warns(BertsortWarning, match="count as the oldest"):
        found = encoder(**PLAIN, time="at", look_ahead=True).fit_transform(rows)
    is_first = (rows["buyer"] == rows["buyer"][595]) & (rows["line"] < 110)
    assert set(found["buyer_weight"][is_first]) == {found["buyer_weight"][595]}


@pytest.mark.parametrize(
    ("settings", "at", "error", "message"),
    [
        ({"look_ahead": False}, None, SettingsError, "needs 'time'"),
        ({"half_life": 3}, None, SettingsError, "need 'time' or 'watermark'"),
        ({"time": "at", "half_life": "3 moons"}, None, SettingsError, "one of second, minute"),
        ({"time": "at", "expire_after": 0}, None, SettingsError, "above 0"),
        ({"time": "line", "half_life": "3 days"}, None, SettingsError, "holds plain numbers"),
        ({"time": "at"}, ["1/2/2024", "2/2/2024"], DataError, "holds '1/2/2024'"),
        ({"time": "at"}, ["2024-01-01", "7"], DataError, "both numbers and dates"),
        ({"time": "at"}, ["2024-01-01 09:00+02:00", "2024-01-02"], DataError, "in UTC"),
        ({"time": "at"}, ["2024-13-45", "2024-01-02"], DataError, "'at' holds '2024-13-45'"),
        ({"time": "at"}, [1, 1], DataError, "Give time a column with more distinct"),
        ({"time": "at"}, [None, None], DataError, "cannot be placed in time"),
        ({"row_weight": "at"}, [1, -1], DataError, "NULL or negative in 150 rows"),
        ({"row_weight": "at"}, [0, 0], DataError, "zero in every row"),
    ],
)
def test_bad_times_and_weights_are_refused(settings, at, error, message):
    rows = orders(300) if at is None else orders(300).assign(at=at * 150)
    with pytest.raises(error, match=message):
        encoder(**settings).fit(rows)


def test_a_later_run_refuses_what_its_earlier_rows_cannot_follow():
    rows = orders(600)
    fitted = encoder(**PLAIN, time="at").fit(rows[:300])
    with pytest.raises(DataError, match="held dates in earlier runs"):
        fitted.partial_fit(rows[300:].assign(at=rows["line"]))
    with pytest.raises(SettingsError, match="look_ahead was None and is now True"):
        DictionaryEncoder.from_table(fitted.table_, look_ahead=True).partial_fit(rows[300:])
    DictionaryEncoder.from_table(fitted.table_, look_ahead=False).partial_fit(rows[300:])
    ageless = encoder(**PLAIN, watermark="at").fit(rows[:300])
    with pytest.raises(SettingsError, match="half_life was None"):
        ageless.set_params(half_life=3).partial_fit(rows)


@pytest.mark.parametrize("watermark", [None, "sale_id"])
def test_a_fit_of_the_last_release_keeps_its_settings_until_it_is_refitted(watermark, caplog):
    settings = {"time": "day", "least_gain": 0, "watermark": watermark}
    warehouse = Warehouse(**settings).fit("day < 5", look_ahead=True, fold_key=None)
    # As format 2 stored these settings: the default of look_ahead spelt out, and no groups.
    earlier = {"began_in_format": None, "settings": {"fold_key": "sale_id"}}
    warehouse.session.execute(
        "update weights set format_version = 2, details = json_merge_patch(details, ?)",
        [json.dumps(earlier)],
    )
    stored = warehouse.learned()
    assert warehouse.fit("day < 5").learned() == stored
    assert "a training row sees later rows. Refit it" in caplog.text

    first_span_counts = [
        counts[0] for counts in warehouse.fit().weights(field="fold_counts").values()
    ]
    if watermark:  # it goes on: the first span sees the others, and its counts are not scaled
        assert min(first_span_counts) > 0
        assert all(count.is_integer() for count in first_span_counts)
    else:
        assert not any(first_span_counts)
