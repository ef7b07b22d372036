"""TableEncoder: its plan and its features."""

import pickle
import warnings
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
from tests.api.orders import encoder, orders, roles_of
from tests.api.shop import KINDS, as_pandas

ROWS, MARGIN = orders()
PLAIN = ROWS[["order_id", "customer_id", "price"]]
LATER, LATER_MARGIN = orders(300, seed=1)
RANDOM = np.random.default_rng(0)


@pytest.fixture(scope="module")
def fitted():
    with warnings.catch_warnings(action="error"):
        return encoder().fit(ROWS, MARGIN)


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
