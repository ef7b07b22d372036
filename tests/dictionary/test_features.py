"""Counts, spreads and crosses: what they learn, when they stay neutral, and that none leaks."""

import re
import warnings

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold, cross_val_score

from bertsort_sql import DictionaryEncoder, score_dictionary
from bertsort_sql.errors import SettingsError
from bertsort_sql.review.page import write_report
from tests.cli.command_line import refusal, run
from tests.dbt_project import REPOSITORY
from tests.dictionary.fitting import bucket, correlation
from tests.dictionary.orders import IDS, TARGETS, added, encoder, orders
from tests.stored_formats.shop import SALES

FOLDS = [{}, {"time": "at", "look_ahead": True}, {"time": "at"}]


def verdicts(fitted, metric="in_use"):
    found = duckdb.from_arrow(fitted.table_).filter(f"metric = '{metric}'").order("run")
    return dict(found.project("subject, value").fetchall())


def test_the_default_is_the_weight_alone_and_all_has_fixed_names():
    rows = orders(600)
    fitted = encoder(features="weight").fit(rows)
    assert list(added(fitted.transform(rows), rows)) == ["buyer_weight", "item_weight"]
    everything = DictionaryEncoder.from_table(fitted.table_, features="all", suffix="_q")
    assert list(everything.transform(rows[IDS])) == [
        *(f"{name}{block}_q" for name in IDS for block in ("", "_count", "_spread")),
        "weight_sum_q",
        *(f"buyer_item{block}_q" for block in ("_affinity", "", "_count", "_sum")),
    ]
    assert list(everything.get_feature_names_out()) == list(everything.transform(rows[IDS]))


def test_a_pair_that_never_occurred_gets_its_affinity():
    rows = orders(5000)
    is_hidden = (rows["buyer"].str[1:].astype(int) + rows["item"]) % 5 == 0
    found = encoder(least_gain=0).fit(rows[~is_hidden]).transform(rows[is_hidden])
    assert correlation(found["buyer_item_affinity"], found["taste"]) > 0.9
    assert not found[["buyer_item_weight", "buyer_item_count"]].to_numpy().any()
    parts = ["buyer_weight", "item_weight", "buyer_item_affinity"]
    np.testing.assert_allclose(found["buyer_item_sum"], found[parts].sum(axis=1))


def test_a_pair_with_a_habit_of_its_own_gets_a_weight():
    rows = orders(5000, n_buyers=40, n_items=40)
    habit = np.random.default_rng(1).normal(size=1600)[rows.groupby(IDS).ngroup()]
    rows["quantity"] += 2 * habit - rows["taste"]
    found = encoder(vector_size=1).fit_transform(rows)
    assert correlation(found["buyer_item_weight"], habit) > 0.7


@pytest.mark.parametrize("target", TARGETS)
def test_crosses_cut_the_loss_of_scoring(target):
    rows = orders(4000)
    old, new = rows[:3000], rows[3000:]

    def loss(**settings):
        table = encoder(target, **settings).fit(old).table_
        with duckdb.connect() as session:
            scored = score_dictionary(session, new, table).df()
        if target == "quantity":
            return mean_squared_error(new[target], scored["prediction"])
        chances = scored.filter(like="prediction_") if target == "size" else scored["prediction"]
        return log_loss(new[target], chances)

    assert loss() < 0.85 * loss(crosses=None)


def test_counts_and_spreads_say_what_they_name():
    rows = orders()
    fitted = encoder(least_gain=0)
    crossed, full = fitted.fit_transform(rows), fitted.transform(rows)
    folds = rows["line"].map(lambda line: bucket(str(line), 5))
    for name, keys in (("buyer", ["buyer"]), ("buyer_item", IDS)):
        counts = rows.groupby(keys)["line"].transform("size")
        own = rows.assign(fold=folds).groupby([*keys, "fold"])["line"].transform("size")
        assert (full[f"{name}_count"] == counts).all()
        seen = 1 - folds.map(folds.value_counts(normalize=True))
        np.testing.assert_allclose(crossed[f"{name}_count"], (counts - own) / seen)
    assert correlation(crossed["buyer_spread"], rows["is_wild"]) > 0.5
    unseen = fitted.transform(rows[:1].assign(buyer="new", item=-1))
    assert not added(unseen, rows).to_numpy().any()


def test_a_count_is_taken_up_where_it_predicts():
    rng = np.random.default_rng(0)
    sizes = rng.choice([1, 2, 4], 1500)
    rows = pd.DataFrame({"id": np.repeat(np.arange(1500), sizes)})
    y = np.repeat(sizes, sizes) + 3 * rng.normal(size=len(rows))
    assert verdicts(DictionaryEncoder(["id"]).fit(rows, y))["count of id"]


@pytest.mark.parametrize("target", ["quantity", "is_large"])
def test_on_a_noise_target_every_feature_is_neutral_and_says_so(target):
    rows = orders()
    rows[target] = np.random.default_rng(0).permutation(rows[target])
    fitted = encoder(target)
    with pytest.warns(UserWarning, match="does not help") as said:
        assert not added(fitted.fit_transform(rows), rows).to_numpy().any()
    assert len(verdicts(fitted)) == 9
    assert not any(verdicts(fitted).values())
    assert any("crossing 'buyer' and 'item'" in str(each.message) for each in said)


def test_the_report_gives_each_gain_and_says_in_words_what_is_switched_off(tmp_path):
    rows = orders(1500).assign(till=lambda each: each["line"] % 7)
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.from_arrow(encoder(ids=[*IDS, "till"]).fit(rows).table_).create("weights")
    write_report(tmp_path / "shop.duckdb", tmp_path / "report.html")
    text = " ".join(re.sub("<[^>]*>", " ", (tmp_path / "report.html").read_text()).split())
    assert re.search(r"affinity of buyer x item what the two [^%]* \d\d\.\d\d% in use", text)
    assert re.search(r"weight of till what the ID adds [^%]*% switched off", text)
    assert "till 7 IDs This column was switched off" in text
    assert text.count("highest weight rows") == 2


def test_the_bar_is_higher_where_side_features_give_the_id_away():
    rng = np.random.default_rng(0)
    route = rng.integers(100, size=30_000)
    y = rng.normal(scale=0.13, size=100)[route] + rng.normal(size=len(route))
    rows = pd.DataFrame({"route": route, "length": rng.normal(size=100)[route]})
    rows["load"] = rng.normal(size=len(route))

    def is_used(side):
        fitted = DictionaryEncoder(["route"], [side], hidden=[], epochs=1).fit(rows, y)
        return verdicts(fitted)["weight of route"]

    assert is_used("load")
    assert not is_used("length")


@pytest.mark.parametrize("target", TARGETS)
def test_with_no_network_an_id_that_side_features_explain_can_be_dropped_and_stays_so(target):
    rows = orders().assign(aisle=lambda each: each["item"] % 3, load=np.sin(np.arange(3000)))
    buyer = rows["buyer"].str[1:].astype(int)
    quantity = (1 + rows["aisle"]) / 2 + buyer % 2 + np.random.default_rng(0).normal(size=len(rows))
    rows[target] = {"quantity": quantity, "is_large": quantity > 2}.get(
        target, np.select([quantity < 1, quantity < 2], ["small", "mid"], "large")
    )
    settings = {"numeric": ["load"], "nominal": ["aisle"], "network": False, "crosses": "auto"}
    kept = encoder(target, **settings).fit(rows[:2900]).transform(rows)
    assert kept.filter(like="item_weight").any().all()

    fitted = encoder(target, **settings, drop_redundant=True)
    with warnings.catch_warnings(action="error"):
        found = fitted.fit(rows[:2900]).transform(rows)
    assert_frame_equal(found.filter(like="buyer_weight"), kept.filter(like="buyer_weight"))
    later = fitted.partial_fit(rows[2900:2901]).partial_fit(rows[2901:]).transform(rows)
    for each in (found, later):
        assert not each.filter(like="item_weight").to_numpy().any()


def test_a_strong_id_stays_though_a_linear_model_could_stand_in_for_it():
    rows = orders()
    embedding = np.random.default_rng(0).normal(size=(30, 40))[rows["item"]]
    sides = pd.DataFrame(embedding).add_prefix("side_")
    settings = {"numeric": list(sides), "network": False, "drop_redundant": True}
    fitted = DictionaryEncoder(["item"], **settings)
    found = fitted.fit_transform(rows.join(sides), rows["item"] / 5 + rows["taste"])
    assert verdicts(fitted)["weight of item"]
    assert correlation(found["item_weight"], rows["item"]) > 0.9


@pytest.mark.parametrize("ids", [["product", "category"], ["category", "product"]])
def test_a_category_keeps_its_effect_beside_its_products_so_a_new_product_gets_it(ids):
    rng = np.random.default_rng(0)
    product, effects = rng.integers(400, size=4000), rng.normal(size=30)
    rows = pd.DataFrame({"product": product, "category": product % 30})
    rows["kilos"] = rng.lognormal(size=400)[product]
    y = effects[product % 30] + rng.normal(0, 0.5, 400)[product] + rng.normal(0, 0.5, 4000)
    fitted = DictionaryEncoder(ids, ["kilos"], network=False, drop_redundant=True).fit(rows, y)
    new = fitted.transform(pd.DataFrame({"product": -1, "category": range(30), "kilos": 1.0}))
    assert np.std(new["category_weight"] - effects) < 0.25
    assert verdicts(fitted)["weight of product"]


@pytest.mark.parametrize(("varies", "factor"), [(False, 1), (False, 0.3), (True, 3)])
def test_only_the_ratios_of_row_weights_decide_which_features_are_in_use(varies, factor):
    rows = orders(1000)
    weights = 1.0 + varies * rows["line"] % 3
    plain = encoder().fit(rows, sample_weight=weights if varies else None)
    weighted = encoder().fit(rows, sample_weight=factor * weights)
    assert verdicts(weighted, "gain") == pytest.approx(verdicts(plain, "gain"), abs=1e-9)
    assert_frame_equal(weighted.transform(rows), plain.transform(rows))


@pytest.mark.parametrize("folds", FOLDS)
@pytest.mark.parametrize("target", TARGETS)
def test_no_target_reaches_any_feature_of_its_own_row(pinned, target, folds):
    rows = orders(1000, n_buyers=20, n_items=10).assign(exposure=lambda each: 1 + each.line % 3)
    settings = pinned | folds | {"row_weight": "exposure", "half_life": 20, "watermark": "at"}
    fitted = encoder(target, **settings)
    before, full = added(fitted.fit_transform(rows), rows), added(fitted.transform(rows), rows)
    other = rows.index[rows[target] != rows.loc[500, target]][0]
    rows.loc[500, target] = (
        rows.loc[other, target] + 3 if target == "quantity" else rows[target][other]
    )
    after = added(fitted.fit_transform(rows), rows)
    moved_in_full = (added(fitted.transform(rows), rows) - full).loc[500].abs()
    assert (after - before).loc[500].abs().max() < 1e-3 * moved_in_full.max()
    assert (before.loc[500] != 0).mean() > 0.8


@pytest.mark.parametrize("folds", FOLDS)
def test_features_kept_by_force_teach_a_booster_nothing_of_a_noise_target(folds):
    rows = orders(3000, n_buyers=500).assign(quantity=np.random.default_rng(0).normal(size=3000))
    fitted = encoder(shrinkage=1, least_gain=0, **folds)

    def explained(encoded):
        booster, parts = (
            HistGradientBoostingRegressor(max_iter=20),
            KFold(3, shuffle=True, random_state=0),
        )
        return cross_val_score(booster, added(encoded, rows), rows["quantity"], cv=parts).mean()

    assert explained(fitted.fit_transform(rows)) < 0.01 < 0.1 < explained(fitted.transform(rows))


@pytest.mark.parametrize(("target", "size"), [("quantity", None), ("size", 4)])
def test_batches_come_close_to_one_fit(target, size):
    rows, settings = orders(), {"least_gain": 0, "vector_size": size}
    whole, online = encoder(target, **settings).fit(rows), encoder(target, **settings)
    for start in range(0, 3000, 1000):
        online.partial_fit(rows[start : start + 1000])
    one, many = (added(each.transform(rows), rows) for each in (whole, online))
    assert_frame_equal(one.filter(like="count"), many.filter(like="count"))
    for name in one.filter(regex="sum|affinity"):
        assert correlation(one[name], many[name]) > 0.9, name


def test_vectors_are_rows_that_give_the_affinity_and_last_through_a_later_run():
    rows = orders()
    fitted = encoder(vector_size=2).fit(rows[:2900])

    def vectors(column):
        found = fitted.table_.to_pandas().query("kind == 'vector' and subject == @column")
        return found.pivot(index="id", columns="step", values="weight")

    products = (
        vectors("buyer").loc[rows["buyer"]].to_numpy()
        * vectors("item").loc[rows["item"].astype(str)].to_numpy()
    )
    np.testing.assert_allclose(products.sum(axis=1), fitted.transform(rows)["buyer_item_affinity"])
    before = vectors("buyer").to_numpy().ravel()
    fitted.partial_fit(rows[2900:])
    assert correlation(before, vectors("buyer").to_numpy().ravel()) > 0.95


def test_pairs_whose_texts_run_together_and_null_ids_stay_apart():
    pairs = [("a|=b", "c"), ("a", "b|=c"), (None, "c"), ("", "c"), ("a", None), (None, None)]
    rows = pd.DataFrame(np.repeat(pairs, np.arange(10, 70, 10), axis=0), columns=IDS)
    rows = rows.assign(line=rows.index, quantity=np.sin(rows.index))
    found = encoder(least_gain=0).fit(rows).transform(rows.drop_duplicates(IDS))
    assert found["buyer_item_count"].tolist() == [10, 20, 30, 40, 50, 60]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"crosses": IDS}, "a list of pairs"),
        ({"crosses": [["buyer", "line"]]}, "'line', which is not in ids"),
        ({"crosses": [IDS, IDS[::-1]]}, "crosses repeats"),
        ({"crosses": None, "vector_size": 4}, "vector_size needs 'crosses'"),
        ({"features": "every"}, "'weight' or 'all'"),
        ({"max_memory_gb": 1e-4}, r"needs about 0\.00\d+ GB of memory, for 90 IDs and \d+ pairs"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(SettingsError, match=message):
        encoder(**settings).fit(orders(300))


@pytest.mark.parametrize("most_inline", [0, 100_000])
def test_the_export_command_gives_every_feature(tmp_path, most_inline):
    rows = orders(400, n_buyers=8, n_items=5)
    fitted = encoder("size", vector_size=2, least_gain=0).fit(rows[:350])
    pq.write_table(fitted.table_, table := tmp_path / "weights.parquet")
    export = ["export", table, "--dialect=duckdb", "--features=all"]
    run(*export, "-o", tmp_path / "query.sql", f"--max-inline={most_inline}")
    session = duckdb.connect()
    session.register("input_rows", rows)
    found = session.sql((tmp_path / "query.sql").read_text()).order("line").df()
    assert_frame_equal(added(found, rows), added(fitted.transform(rows), rows))
    assert "a bare CASE cannot" in refusal(*export, "--format=case")


def test_a_table_of_the_first_format_offers_its_weights_and_goes_on_learning():
    stored = REPOSITORY / "tests/stored_formats/v1/id_weights.parquet"
    rows = duckdb.sql(SALES.format(160)).df()
    with pytest.warns(UserWarning, match="has no counts or spreads: refit it"):
        fitted = DictionaryEncoder.from_table(stored, features="all").partial_fit(rows)
    assert list(added(fitted.transform(rows), rows)) == ["customer_weight"]
