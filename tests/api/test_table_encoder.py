"""TableEncoder: its plan, its features, and what it keeps from a training row."""

import pickle
import warnings
from datetime import timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from bertsort_sql import BertsortError, BertsortWarning, TableEncoder
from bertsort_sql.api.training_table import details_of
from tests.api.orders import encoder, orders
from tests.api.shop import KINDS, as_pandas

ROWS, MARGIN = orders()
LATER, LATER_MARGIN = orders(300, seed=1)
RANDOM = np.random.default_rng(0)


@pytest.fixture(scope="module")
def fitted():
    with warnings.catch_warnings(action="error"):
        return encoder().fit(ROWS, MARGIN)


def roles_of(fitted):
    return dict(fitted.plan_[["column", "role"]].to_numpy())


def settings_of(fitted):
    return details_of(fitted.fit_.tables["weights"])["settings"]


def test_each_column_gets_its_role_and_the_macros_names(fitted):
    roles = "key time id id scale flags tick_boxes number boolean unusable".split()
    assert roles_of(fitted) == dict(zip(ROWS, roles, strict=True))
    plan, features = fitted.plan_.set_index("column"), fitted.transform(LATER)
    assert plan.reason["size"] == "S < M < L < XL"
    assert "ordered_at_day" not in features
    assert "only from rows that are earlier" in plan.reason["ordered_at"]
    assert plan.features["extras"] == [
        f"extras_has_{each}"
        for each in ("1,000 points", "express", "gift wrap", "note (short, plain)")
    ]
    assert "customer_id_item_affinity" in {*plan.features["customer_id"]} & {*plan.features["item"]}
    assert list(features) == list(fitted.get_feature_names_out())
    assert set(features) == set(plan.features.sum())
    assert set(features.dtypes) == {np.dtype(float)}
    expected = {
        "size_ord": LATER["size"].map({"S": 0, "M": 1, "L": 2, "XL": 3}),
        "channel_is_Web": LATER.channel == "Web",
        "channel_is_null": LATER.channel == "null",
        "extras_has_express": LATER.extras.str.contains("express"),
        "extras_has_1,000 points": LATER.extras.str.contains("1,000"),
        "ordered_at_weekday": LATER.ordered_at.dt.isocalendar().day,
        "ordered_at_hour": LATER.ordered_at.dt.hour,
        "price": LATER.price,
        "is_member": LATER.is_member,
    }
    assert_frame_equal(features[list(expected)], pd.DataFrame(expected).astype(float))
    assert (features[plan.features["channel"]].sum(axis=1) == 1).all()


@pytest.mark.parametrize("kind", ["polars", "arrow"])
def test_a_frame_of_any_kind_gives_the_same(fitted, kind):
    rows = KINDS[kind](ROWS)
    other = encoder().fit(rows, MARGIN.to_numpy())
    features = other.transform(KINDS[kind](LATER))
    assert type(features) is type(rows)
    assert_frame_equal(as_pandas(features), fitted.transform(LATER))


def test_later_rows_may_have_other_types_columns_and_orders(fitted):
    expected = fitted.transform(LATER)
    retyped = LATER.astype(
        {"customer_id": float, "price": str, "is_member": int, "item": "category"}
    )
    as_text = LATER.astype({"customer_id": str, "ordered_at": str, "is_member": str})
    zoned = LATER.assign(ordered_at=LATER.ordered_at.dt.tz_localize("UTC"))
    shuffled = LATER.iloc[:, ::-1].drop(columns=["order_id", "note"]).assign(more=1)
    for rows in (retyped, as_text, zoned, shuffled.rename(columns=str.upper)):
        assert_frame_equal(fitted.transform(rows), expected)
    assert_frame_equal(fitted.transform(LATER[:0]), expected[:0])
    empty = fitted.transform(pd.DataFrame(np.nan, [0], ROWS.columns))
    assert empty[["price", "ordered_at_month", "size_ord", "is_member"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"price": "n/a"}, "'price' is encoded as numbers.*n/a"),
        ({"price": LATER.ordered_at}, "'price' is encoded as numbers"),
        ({"ordered_at": "31/01/2024"}, "'ordered_at' is encoded as times.*31/01/2024"),
        ({"ordered_at": "2024-13-45"}, "'ordered_at' is encoded as times"),
        ({"ordered_at": 1706659200}, "'ordered_at' is encoded as times"),
        ({"ordered_at": LATER.ordered_at.dt.tz_localize("Asia/Tokyo")}, "had no zone at the fit"),
        ({"size": None}, "X has no column 'size'"),
    ],
)
def test_later_rows_that_cannot_be_read_are_refused(fitted, change, cause):
    with pytest.raises(BertsortError, match=cause):
        fitted.transform(LATER.assign(**change).dropna(axis=1, how="all"))


def test_a_new_value_gets_a_safe_code_and_a_warning(fitted):
    row = LATER[:1].assign(size="XXL", channel="fax", extras="Express,balloon", customer_id=-1)
    with pytest.warns(BertsortWarning) as caught:
        found = fitted.transform(row).iloc[0]
    said = " ".join(str(each.message) for each in caught)
    assert all(value in said for value in ("'XXL'", "'fax'", "'balloon'"))
    assert np.isnan(found.size_ord)
    assert (found.channel_other, found.extras_has_express, found.customer_id_weight) == (1, 1, 0)
    assert found.filter(like="extras_").sum() == found.filter(like="channel_").sum() == 1


def test_it_is_a_scikit_learn_transformer(fitted):
    model = make_pipeline(clone(fitted), Ridge()).fit(ROWS, MARGIN)
    assert model.score(LATER, LATER_MARGIN) > 0.7  # which takes the cross
    again = pickle.loads(pickle.dumps(fitted))
    assert_frame_equal(again.transform(LATER), fitted.transform(LATER), check_exact=True)
    assert again.set_output(transform="polars").transform(LATER).columns[0] == "ordered_at_year"


def test_a_notebook_shows_the_plan_with_its_text_as_text():
    page = TableEncoder().fit(pd.DataFrame({"<b>x": ["S", "M", "L"]}))._repr_html_()
    assert "&lt;b&gt;x_ord" in page
    assert "S &lt; M &lt; L" in page
    assert "<b>x" not in page


def test_without_a_target_ids_get_flags_or_nothing():
    n = np.arange(600)
    fitted = TableEncoder().fit(pd.DataFrame({"ShopID": n % 50, "Customer ID": n % 200, "": n / 3}))
    assert list(roles_of(fitted).values()) == ["flags", "needs_target", "number"]
    assert len(fitted.get_feature_names_out()) == 20 + 1 + 1


def test_roles_and_declared_types_overrule_the_plan():
    n = np.arange(300)
    rows = pd.DataFrame(
        {
            "floor": n % 3,
            "grade": (n % 4).astype(str),
            "cost": [f"{each}.5" for each in n],
            "size": np.array(["S", "M"])[n % 2],
            "till": pd.Categorical(n % 2),
            "tier": pd.Categorical(np.array(["b", "a"])[n % 2], ["b", "a"], ordered=True),
            "tags": np.array(["a; b", "a"])[n % 2],
        }
    )
    roles = {"floor": "flags", "grade": "scale", "cost": "number", "size": "left_out"}
    found = TableEncoder(roles | {"tags": "tick_boxes"}).fit_transform(rows).iloc[1]
    assert found[found != 0].to_dict() == {
        **dict.fromkeys(["floor_is_1", "grade_ord", "till_is_1", "tier_ord", "tags_has_a"], 1),
        "cost": 1.5,
    }
    with pytest.warns(BertsortWarning, match="'cost' is left out, since it holds numbers as text"):
        TableEncoder().fit(rows[["floor", "cost"]])


def test_a_feature_never_takes_the_name_of_a_column():
    rows = pd.DataFrame({"size": ["S", "M", "L"], "Size_ord": [5.0, np.inf, 0]})
    assert TableEncoder().fit_transform(rows).iloc[1].to_dict() == {
        "size_ord_2": 1,
        "Size_ord": np.inf,
    }


@pytest.mark.parametrize(
    ("arguments", "columns", "cause"),
    [
        ({"roles": {"price": "flag"}}, ["price"], "Did you mean 'flags'"),
        ({"roles": {"prize": "flags"}}, ["price"], "Did you mean 'price'"),
        ({"roles": {"price": "number"}, "target": "price"}, ["price", "size"], "is the target"),
        ({"weights": {"ids": ["price"]}}, ["price"], "'ids' is not a setting of weights"),
        ({"label_delay": "3 days"}, ["price"], "label_delay needs `time`"),
        ({"roles": {"size": "number"}}, ["size"], "'size' is encoded as numbers"),
        ({"roles": {"size": "time"}}, ["size"], "'size' is encoded as times"),
        ({"roles": {"customer_id": "boolean"}}, ["customer_id"], "the role 'boolean', but holds"),
        (
            {"roles": {"size": "flags"}, "orderings": {"overrides": {"size": ["M", "S"]}}},
            ["size"],
            "the order that `orderings` gives it would be ignored",
        ),
        ({}, ["order_id", "note"], "No column of X gives a feature"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, columns, cause):
    with pytest.raises(BertsortError, match=cause):
        TableEncoder(**arguments).fit(ROWS[columns], MARGIN)


# Leaks.

PLAIN = ROWS[["order_id", "customer_id", "price"]]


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


def test_the_rows_of_the_fit_draw_a_warning_and_weights_count(fitted):
    with pytest.warns(BertsortWarning, match="take them from fit_transform"):
        fitted.transform(ROWS)
    is_counted = ROWS.customer_id != 4
    features = TableEncoder().fit_transform(PLAIN, MARGIN, sample_weight=is_counted * 1.0)
    assert (
        features.customer_id_weight[~is_counted].abs().max()
        < 0.1
        < features.customer_id_weight.max()
    )


def test_a_target_with_a_declared_order_may_stay_in_x():
    rows = PLAIN.assign(tier=pd.qcut(MARGIN, 3, ["low", "middle", "high"]))
    assert roles_of(TableEncoder().fit(rows, rows.tier))["tier"] == "target"


def test_classes_and_a_duckdb_relation():
    rows = duckdb.from_df(PLAIN.assign(tier=np.array(list("abc"))[(MARGIN // 3 % 3).astype(int)]))
    features = TableEncoder(target="tier").fit_transform(rows)
    assert features.column_names[:3] == [f"customer_id_weight_{each}" for each in "abc"]


def test_columns_of_awkward_names_and_types():
    rows = pd.DataFrame(
        {
            "": ROWS.price,
            'the "buyer" id': ROWS.customer_id.astype("category"),
            "it's; --": np.where(ROWS.order_id % 5, "Train", "Test"),
            "pages": [[1]] * len(ROWS),
            "wait": pd.to_timedelta(ROWS.price, "h"),
            "cost": ROWS.price.map(lambda it: Decimal(f"{it:.2f}")),
            "most": ROWS.price.where(ROWS.price < 2, np.inf),
            "n_items": (ROWS.order_id % 3).astype("Int8").mask(ROWS.is_member),
            "seen": ROWS.ordered_at.dt.tz_localize("Asia/Tokyo"),
            "nothing": None,
        }
    )
    fitted = TableEncoder()
    features = fitted.fit_transform(rows, MARGIN)
    roles = "number id split unusable unusable number number number time unusable"
    assert fitted.plan_.role.tolist() == roles.split()
    assert features[""].tolist() == features["cost"].tolist() == ROWS.price.tolist()
    assert features["seen_hour"].tolist() == ((ROWS.ordered_at.dt.hour - 9) % 24).tolist()
    assert features['the "buyer" id_weight'].any()
    numbered = PLAIN.rename(columns={"order_id": ""})  # as polars reads a frame that pandas wrote
    assert TableEncoder().fit(numbered, MARGIN).plan_.role[0] == "key"


def test_many_values_whose_order_is_a_guess_are_an_id():
    agents = RANDOM.integers(60, size=2000)
    rows = pd.DataFrame({"handled_by": [f"ag{each}" for each in agents]})
    fitted = TableEncoder(orderings={"model": "small"}).fit(
        rows, agents % 7 + RANDOM.normal(size=2000)
    )
    assert fitted.plan_.role.tolist() == ["id"]


def test_an_empty_text_in_the_clock_is_a_missing_time():
    rows, margin = orders(600)
    days = rows.ordered_at.dt.strftime("%Y-%m-%d")
    blank, null = (
        TableEncoder().fit_transform(
            rows[["item"]].assign(sold=days.where(rows.index % 99 > 0, gap)), margin
        )
        for gap in ("", None)
    )
    assert blank.item_weight.any()
    pd.testing.assert_frame_equal(blank, null)
