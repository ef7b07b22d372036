from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from bertsort_sql import DictionaryEncoder
from bertsort_sql.errors import BertsortWarning
from tests.api.shop import KINDS, as_pandas, shop
from tests.dictionary.fitting import correlation

ROWS, MARGIN = shop()


def encoder(**settings):
    return DictionaryEncoder(["customer"], shrinkage=1, **settings)


def weights(frame):
    return as_pandas(frame)["customer_weight"].to_numpy()


def test_a_frame_comes_back_as_the_same_kind_with_weights_in_place():
    found = set()
    for kind in KINDS.values():
        given = kind(ROWS)
        encoded = encoder().fit_transform(given, kind(MARGIN.to_frame())["margin"])
        assert type(encoded) is type(given)
        assert as_pandas(encoded).columns.tolist() == ["size", "customer_weight", "price"]
        found.add(tuple(weights(encoded)))
    (same,) = found
    assert correlation(same, ROWS["customer"].str[1:].astype(int) % 5) > 0.9


def test_fit_transform_leaks_no_noise_where_transform_does():
    rng = np.random.default_rng(0)
    rows, noise = pd.DataFrame({"customer": rng.integers(700, size=2000)}), rng.normal(size=2000)
    fitted = encoder()
    assert abs(correlation(weights(fitted.fit_transform(rows, noise)), noise)) < 0.08
    assert correlation(weights(fitted.transform(rows)), noise) > 0.4
    with pytest.warns(BertsortWarning, match="take them from fit_transform"):
        fitted.fit(rows, noise).transform(rows[::-1])


@pytest.mark.filterwarnings("error")
def test_a_batch_of_strangers_is_named_and_an_ordinary_one_is_not():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"customer": rng.integers(3000, size=3000)})
    fitted = encoder().fit(rows[:2000], rng.normal(size=2000))
    fitted.transform(rows[2000:])  # half of them unseen, as the fit could expect
    with pytest.warns(BertsortWarning, match=r"9\d\d of 1000 rows have an ID in 'customer'"):
        fitted.transform(rows[2000:] + 2900)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_the_target_is_no_feature_however_it_is_given(kind):
    rows = ROWS.assign(is_dear=(MARGIN > 3).astype(int))
    for fitted, y in (
        (DictionaryEncoder(target="is_dear"), None),
        (DictionaryEncoder(), rows["is_dear"].to_numpy()),
    ):
        names = ["size_weight", "customer_weight", "price"]
        assert as_pandas(fitted.fit_transform(kind(rows), y)).columns.tolist() == names
        assert fitted.get_feature_names_out().tolist() == names
        for new in (rows[:5], ROWS[:5]):
            assert as_pandas(fitted.transform(kind(new))).columns.tolist() == names


@pytest.mark.parametrize(
    "recode", [np.exp, lambda m: m.astype("float32"), lambda m: m > 3, lambda m: -m]
)
def test_the_column_that_y_was_recoded_from_is_no_feature(recode):
    rows = ROWS.assign(margin=MARGIN)
    fitted = encoder().fit(rows, recode(MARGIN)).partial_fit(rows, recode(MARGIN))
    assert "margin" not in fitted.transform(rows[:5])


def test_a_namesake_of_y_is_a_feature_unless_y_follows_from_it():
    rows = ROWS.assign(margin=MARGIN)
    assert "margin" in encoder().fit_transform(rows, MARGIN.shift(-1))  # today's is a feature
    labels = rows.assign(margin=np.array(["no", "yes", "unsure"])[np.arange(len(rows)) % 3])
    assert "margin_weight" not in DictionaryEncoder().fit_transform(
        labels, labels.margin == "unsure"
    )


def test_fractions_are_measurements_and_whole_numbers_are_ids():
    n = np.arange(400)
    rows = pd.DataFrame(
        {"shop": np.where(n % 9, n % 4, np.nan), "price": [Decimal(int(e)) / 4 for e in n]}
    )
    assert list(DictionaryEncoder().fit_transform(rows, n % 4)) == ["shop_weight", "price"]
    with pytest.raises(ValueError, match="taken for measurements"):
        DictionaryEncoder().fit(rows[["price"]], n % 4)


def test_sample_weight_is_a_row_weight():
    exposure = np.arange(len(ROWS)) % 3
    by_column = encoder(row_weight="exposure").fit_transform(ROWS.assign(exposure=exposure), MARGIN)
    fitted = encoder()
    beside = fitted.fit_transform(ROWS, MARGIN, sample_weight=exposure)
    assert weights(beside) == pytest.approx(weights(by_column))
    again = DictionaryEncoder.from_table(fitted.table_)
    with pytest.raises(ValueError, match="pass `sample_weight` again"):
        again.partial_fit(ROWS, MARGIN)
    assert again.partial_fit(ROWS, MARGIN, sample_weight=exposure).table_ != fitted.table_


def test_groups_keep_rows_that_share_an_outcome_in_one_fold():
    rng = np.random.default_rng(0)
    baskets = np.arange(3000) // 2
    rows = pd.DataFrame({"customer": rng.integers(500, size=1500)[baskets]}, baskets)
    rows["price"] = rng.random(3000)
    noise = rng.normal(size=1500)[baskets]
    assert correlation(weights(encoder().fit_transform(rows, noise)), noise) > 0.2
    assert abs(correlation(weights(encoder().fit_transform(rows, noise, baskets)), noise)) < 0.08


def test_a_filter_that_picks_other_rows_each_time_leaves_all_out_of_fold():
    fitted = encoder(where="random() < 0.9")
    out_of_fold = weights(fitted.fit_transform(ROWS, MARGIN))
    assert (out_of_fold != weights(fitted.transform(ROWS))).all()


def test_an_id_is_the_same_in_any_type_and_a_missing_one_is_a_level():
    ids = pd.array([1, 2, None] * 100, dtype="Int64")
    fitted = encoder().fit(pd.DataFrame({"customer": ids}), [0, 3, 9] * 100)
    for column in ([1.0, 2.0, np.nan, 7.0], ["1", 2.0, None, "x"], pd.Categorical([1, 2, None, 7])):
        found = weights(fitted.transform(pd.DataFrame({"customer": column})))
        assert found == pytest.approx([-4, -1, 5, 0], abs=0.1)


def test_each_class_gets_a_column_and_integer_labels_become_text():
    rows = ROWS.set_axis([0, 1, 2], axis=1)
    fitted = DictionaryEncoder([1], shrinkage={1: 2})
    encoded = fitted.fit_transform(rows, pd.cut(MARGIN, 3, labels=["low", "mid", "top"]))
    names = ["0", "1_weight_low", "1_weight_mid", "1_weight_top", "2"]
    assert encoded.columns.tolist() == fitted.get_feature_names_out().tolist() == names


def test_a_series_is_a_column_of_x_only_if_it_holds_the_same_values():
    rows = ROWS[["customer", "size"]].assign(margin=MARGIN)
    encoded = DictionaryEncoder().fit_transform(rows, MARGIN, groups=rows["size"])
    assert encoded.columns.tolist() == ["customer_weight", "size_weight"]
    namesake = DictionaryEncoder().fit_transform(ROWS[["customer"]], MARGIN.rename("customer"))
    assert correlation(weights(namesake), MARGIN) > 0.5


def test_side_features_reach_the_network():
    fitted = encoder(numeric=["price"], nominal=["size"], hidden=[4], epochs=2).fit(ROWS, MARGIN)
    assert fitted.table_["network_state"].drop_null()


def test_batches_add_up_to_one_fit():
    pieces = encoder().fit(ROWS[:200], MARGIN[:200])
    pieces = pieces.partial_fit(ROWS[200:400], MARGIN[200:400])
    pieces = DictionaryEncoder.from_table(pieces.table_).partial_fit(
        ROWS[400:], MARGIN[400:].values
    )
    whole = encoder().fit(ROWS, MARGIN)
    assert weights(pieces.transform(ROWS)) == pytest.approx(weights(whole.transform(ROWS)))


def test_a_failed_batch_leaves_the_encoder_as_it_was():
    fitted = encoder().fit(ROWS, MARGIN > 3)
    before = fitted.table_
    with pytest.raises(ValueError, match=r"new class.*To refit, call fit"):
        fitted.partial_fit(ROWS, ROWS["size"])
    assert fitted.table_ is before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DictionaryEncoder("custmer").fit(ROWS, MARGIN), "Did you mean 'customer'"),
        (lambda: encoder().fit(ROWS, MARGIN[1:]), "X has 600 rows and y has 599"),
        (lambda: encoder().fit(ROWS, MARGIN, groups=[1]), "groups has 1"),
        (lambda: encoder().fit(ROWS[:0], []), "X has no rows"),
        (lambda: encoder().fit(ROWS), "name a column of X as `target`"),
        (lambda: encoder().fit(ROWS, MARGIN * 0), "is constant"),
        (lambda: encoder(numeric="size").fit(ROWS, MARGIN), "where a number is needed"),
        (lambda: encoder(folds=1).fit(ROWS, MARGIN), "'folds' is 1"),
        (lambda: encoder(where="nope").fit_transform(ROWS, MARGIN), "is not a condition"),
        (lambda: encoder().fit_transform(ROWS.assign(customer_weight=1), MARGIN), "another suffix"),
        (lambda: encoder().fit(ROWS, MARGIN).transform(ROWS[["size"]]), "no column 'customer'"),
        (lambda: DictionaryEncoder.from_table(ROWS), "not a weights table"),
    ],
)
def test_a_mistake_is_a_value_error_in_pythons_terms(call, message):
    with pytest.raises(ValueError, match=message) as caught:
        call()
    assert "dbt" not in str(caught.value)
