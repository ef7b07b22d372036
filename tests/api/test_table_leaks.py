"""What TableEncoder keeps from a training row: its own outcome, its group's, and later ones."""

import warnings
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from bertsort_sql import BertsortError, BertsortWarning, TableEncoder
from tests.api.orders import orders, roles_of, settings_of

ROWS, MARGIN = orders()
PLAIN = ROWS[["order_id", "customer_id", "price"]]
RANDOM = np.random.default_rng(0)


def test_the_target_is_left_out_in_any_form():
    rows = PLAIN.assign(copy=MARGIN, margin=MARGIN.round(), refund=-2 * MARGIN)
    is_high = rows.margin > 5
    with pytest.warns(BertsortWarning, match="gives the target away"):
        by_values, by_name = (
            TableEncoder().fit(rows, MARGIN.to_numpy()),
            TableEncoder().fit(rows, is_high),
        )
    assert list(roles_of(by_values).values())[3:] == ["target", "giveaway", "giveaway"]
    assert list(roles_of(by_name).values())[3:] == ["giveaway", "target", "giveaway"]
    named = TableEncoder(target="margin").fit(PLAIN.assign(margin=MARGIN))
    assert_frame_equal(named.transform(PLAIN[:9]), by_values.transform(PLAIN[:9]))


def test_a_giveaway_is_found_where_a_sample_is_too_thin_to_show_it():
    n = np.arange(200_000)
    is_fraud = n % 12_000 == 1
    rows = pd.DataFrame({"verdict": is_fraud * 7, "is_odd": n % 2})
    with pytest.warns(BertsortWarning, match="'verdict' gives the target away"):
        assert list(TableEncoder().fit(rows, is_fraud).get_feature_names_out()) == ["is_odd"]


def leak_of(fitted, rows, y, **beside):
    """How well the training rows' weights tell a target that is noise. They are forced on."""
    fitted.set_params(weights={"shrinkage": 1})
    with warnings.catch_warnings(action="ignore"):
        weights = fitted.fit_transform(rows, y, **beside)["customer_id_weight"]
    return np.corrcoef(weights, y)[0, 1]


def test_rows_that_share_an_outcome_do_not_see_each_other():
    basket = np.arange(1500) // 3
    lines = pd.DataFrame({"customer_id": basket % 250, "price": RANDOM.normal(size=1500)})
    y = RANDOM.normal(size=500)[basket]
    assert leak_of(TableEncoder(), lines, y) > 0.4  # with nothing to tell of the baskets
    assert leak_of(TableEncoder(), lines, y, groups=basket) < 0.15
    named = lines.assign(basket_id=basket)
    for arguments in ({}, {"roles": {"basket_id": "left_out"}}, {"fold_key": "basket_id"}):
        assert leak_of(TableEncoder(**arguments), named, y) < 0.15


@pytest.mark.parametrize("no_basket", [np.nan, 0])
def test_rows_with_no_group_do_not_see_each_other(no_basket):
    basket = np.arange(1500) // 3
    lines = pd.DataFrame({"basket_id": np.where(basket % 5, basket, no_basket)})
    lines = lines.assign(customer_id=basket % 250, price=ROWS.price)
    fitted = TableEncoder()
    assert leak_of(fitted, lines, np.random.default_rng(1).normal(size=500)[basket]) < 0.15
    assert fitted.plan_.reason[0].endswith("of 'y' alone; the folds go by it")


def test_beside_a_clock_the_folds_are_not_said_to_go_by_a_group():
    fitted = TableEncoder(fold_key="till", weights={"look_ahead": True})
    fitted.fit(PLAIN.assign(day=ROWS.ordered_at, till=ROWS.order_id // 3), MARGIN)
    assert [reason.partition("; ")[2] for reason in fitted.plan_.reason[-2:]] == [
        "the folds are spans of it",
        "a training row learns from no row that has its value",
    ]


@pytest.mark.parametrize(
    ("index", "words"),
    [(ROWS.ordered_at, "index holds times"), (ROWS.order_id.rename("cart") // 3, "index, 'cart'")],
)
def test_an_index_that_the_folds_may_need_draws_a_warning(index, words):
    with pytest.warns(BertsortWarning, match=words):
        TableEncoder().fit(PLAIN.set_index(index), MARGIN.to_numpy())


def test_lines_with_a_key_and_no_basket_draw_a_warning():
    basket = np.arange(1500) // 3
    lines = pd.DataFrame({"id": range(1500), "customer_id": basket % 125, "price": ROWS.price})
    with pytest.warns(BertsortWarning, match="they show it to each other"):
        TableEncoder(weights={"shrinkage": 1}).fit(lines, RANDOM.normal(size=500)[basket])


def test_copies_of_a_row_do_not_see_each_other_under_new_keys():
    drawn = np.arange(1500) % 500
    rows = pd.DataFrame({"customer_id": drawn % 125, "price": RANDOM.normal(size=500)[drawn]})
    rows = rows.assign(row_id=range(1500), line_no=RANDOM.permutation(1500))
    assert leak_of(TableEncoder(), rows, RANDOM.integers(2, size=500)[drawn]) < 0.15


@pytest.mark.parametrize(
    ("arguments", "days"),
    [({}, 0), ({"roles": {"day": "left_out"}}, 0), ({"label_delay": timedelta(60)}, 60)],
)
def test_a_training_row_sees_only_targets_that_were_known(arguments, days):
    rows = PLAIN.assign(day=ROWS.ordered_at.dt.strftime("%Y-%m-%d"))
    fitted = TableEncoder(weights={"shrinkage": 1, "least_gain": 0}, **arguments)
    counts = fitted.fit_transform(rows, MARGIN)["customer_id_count"]
    first_sight = ROWS.ordered_at[counts > 0].min()
    assert first_sight - ROWS.ordered_at[0] > timedelta(days + 10)
    assert (settings_of(fitted)["time"], bool(settings_of(fitted)["label_delay"])) == (
        "day",
        days > 0,
    )


@pytest.mark.parametrize("place", [700, 1200])
def test_under_the_plans_own_choices_no_unknown_target_moves_a_rows_features(place):
    rows = PLAIN.assign(item=ROWS["item"], day=ROWS.ordered_at.dt.floor("D"))
    known_at = rows.day + timedelta(30)
    is_unknown = (known_at > rows.day[place]) & (known_at <= rows.day.max())
    changed = MARGIN.mask(is_unknown, MARGIN + rows.customer_id % 3)
    tuned = {"shrinkage": 2, "least_gain": 0, "crosses": []}
    fitted = TableEncoder(label_delay="30 days", weights=tuned)
    before, after = (fitted.fit_transform(rows, y) for y in (MARGIN, changed))
    assert_frame_equal(before[: place + 1], after[: place + 1], atol=1e-3)
    assert before.customer_id_weight[place]
    assert not np.allclose(
        fitted.transform(rows[:99]), fitted.fit(rows, MARGIN).transform(rows[:99])
    )


@pytest.mark.parametrize("name", ["day", "rated_at"])
def test_rows_that_share_a_time_and_an_outcome_do_not_see_each_other(name):
    day = np.arange(1500) // 15
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    rows = pd.DataFrame({"customer_id": day * 3 + np.arange(1500) % 3, "price": ROWS.price})
    rows["customer_id"] %= 151
    rows[name] = times if name == "day" else 1_700_000_000 + day * 86_400
    assert leak_of(TableEncoder(), rows, RANDOM.normal(size=100)[day]) < 0.3


def test_a_date_that_follows_from_the_target_is_no_clock():
    rows = PLAIN.assign(paid=pd.Timestamp("2024-01-01") + pd.to_timedelta(MARGIN, "D"))
    assert settings_of(TableEncoder({"paid": "left_out"}).fit(rows, MARGIN))["time"] is None


def test_time_can_be_ruled_out():
    fitted = TableEncoder(time=False).fit(PLAIN.assign(born=ROWS.ordered_at), MARGIN)
    assert (settings_of(fitted)["time"], settings_of(fitted)["fold_key"]) == (None, "order_id")


def test_a_birthday_is_no_clock_and_an_id_that_does_not_help_draws_no_warning():
    born = pd.Timestamp("1970-01-01") + pd.to_timedelta(ROWS.customer_id * 99, "D")
    rows = PLAIN.assign(born=born, till_id=RANDOM.integers(30, size=len(ROWS)))
    with warnings.catch_warnings(action="error"):
        fitted = TableEncoder(label_delay=0).fit(rows, MARGIN)
    assert settings_of(fitted)["time"] is None
    assert ["do not help" in each for each in fitted.plan_.reason] == [False] * 4 + [True]
    with pytest.raises(BertsortError, match="label_delay needs `time`"):
        TableEncoder(label_delay=3).fit(rows, MARGIN)


def test_a_delay_cannot_be_added_to_dates_that_are_numbers():
    rows = PLAIN.assign(day=ROWS.ordered_at.dt.strftime("%Y%m%d").astype(int))
    with pytest.raises(BertsortError, match="Cast it to a date"):
        TableEncoder(label_delay=30).fit(rows, MARGIN)


@pytest.mark.parametrize(
    ("name", "values"), [("data set", ["train", "test"]), ("is_train", [True, False])]
)
def test_the_rows_for_tests_teach_nothing(name, values):
    is_test = ROWS.order_id % 4 == 0
    rows = PLAIN.assign(till_id=is_test * 5 + ROWS.order_id % 2)
    rows[name] = np.where(is_test, *reversed(values))
    with pytest.warns(BertsortWarning, match="'till_id' has values that the fit lacks"):
        first, second = (
            TableEncoder().fit_transform(rows, y) for y in (MARGIN, MARGIN.mask(is_test, -MARGIN))
        )
    assert_frame_equal(first, second)
    assert first.customer_id_weight.any()
    assert first.till_id_other.equals(is_test.astype(float))


def test_a_series_with_the_index_in_another_order_draws_a_warning():
    shuffled = ROWS[["customer_id", "price"]].sample(frac=1, random_state=0)
    with pytest.warns(BertsortWarning, match=r"y has X's index in another order.*y.loc"):
        TableEncoder().fit(shuffled, MARGIN)
    with warnings.catch_warnings(action="error"):
        TableEncoder().fit(shuffled, MARGIN.loc[shuffled.index])
        TableEncoder().fit(shuffled[:900], MARGIN[shuffled.index[:900]].reset_index(drop=True))
