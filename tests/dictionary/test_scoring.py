"""The stored network's predictions for new rows."""

import numpy as np
import pytest

from bertsort_sql.errors import DataError, SettingsError
from tests.dictionary.fitting import NETWORK, Warehouse, sales

TRAINING = {**NETWORK, "ids": ["customer", "product"], "where": "day < 8"}
NEW = "from sales where day >= 8"


@pytest.fixture(scope="module")
def fitted():
    return Warehouse(**TRAINING).fit()


@pytest.mark.parametrize(
    ("settings", "limit"),
    [({}, 0.4), ({"placement": "input", "epochs": 10}, 0.6), ({"network": False}, 1.7)],
)
def test_predictions_come_close_to_the_noise(settings, limit):
    scored = Warehouse(**TRAINING).fit(**settings).score(NEW)
    assert np.square(scored["prediction"] - scored["margin"]).mean() < limit


def test_every_row_and_column_is_kept_in_order_across_chunks(fitted):
    query = "select sales.*, n from sales, range(10) t(n) order by price, n"
    scored = fitted.score(query)
    assert scored.drop(columns="prediction").equals(fitted.session.sql(query).df())
    assert scored.groupby("sale_id")["prediction"].std().max() < 1e-5


def test_a_prediction_moves_by_the_weight_and_an_unseen_id_has_none(fitted):
    scored = fitted.score("""select unnest(['c1', 'stranger']) as customer, 3.0 as product,
        null::double as price, 'pigeon' as channel""")
    known, unseen = scored["prediction"]
    assert known - unseen == pytest.approx(fitted.weights()["c1"], abs=1e-5)


def test_a_binary_prediction_is_the_probability_of_the_greater_class():
    scored = Warehouse(target="returned", **TRAINING).fit().score(NEW, column="risk")
    assert scored["risk"].between(0, 1).all()
    assert scored["risk"].mean() == pytest.approx(scored["returned"].mean(), abs=0.05)
    assert ((scored["risk"] > 0.5) == scored["returned"]).mean() > 0.72


def test_a_multiclass_prediction_is_the_likeliest_class():
    scored = Warehouse(target="tier", **TRAINING).fit().score(NEW)
    chances = scored[["prediction_low", "prediction_mid", "prediction_top"]]
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)
    assert (chances.idxmax(axis=1) == "prediction_" + scored["prediction"]).all()
    assert (scored["prediction"] == scored["tier"]).mean() > 0.55


def test_no_rows_give_no_rows(fitted):
    assert list(fitted.score("from sales limit 0")) == [*sales(), "prediction"]


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ("select * exclude (price) from sales", SettingsError, "'price'.*does not exist"),
        ("select *, 1 as prediction from sales", SettingsError, "Pass another 'column'"),
        ("select * replace ('inf'::double as price) from sales", DataError, "is infinite"),
    ],
)
def test_rows_that_cannot_be_scored_are_refused(fitted, query, error, message):
    with pytest.raises(error, match=message):
        fitted.score(query)


def test_scoring_names_a_column_of_unseen_ids(caplog):
    warehouse = Warehouse().fit()
    warehouse.score("from sales limit 300")
    assert "never saw" not in caplog.text
    warehouse.score("select * replace ('x' || customer as customer) from sales limit 300")
    assert "300 of 300 rows have an ID in 'customer'" in caplog.text
