"""The dictionary embedding on a real Spark, against DuckDB's."""

from datetime import UTC, datetime, timedelta

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from bertsort_sql import DictionaryEncoder
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.sources import spark_executors
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from bertsort_sql.spark import train_dictionary
from tests.dictionary.fitting import NETWORK, SETTINGS, Warehouse, correlation, sales
from tests.dictionary.orders import IDS, bursty, orders
from tests.warehouses.engines import project_for
from tests.warehouses.orders import ODD_NAME

UTC_TIME = pa.timestamp("us", "UTC")


def stored(weights):
    """A Spark weights table, copied into DuckDB."""
    warehouse = Warehouse()
    warehouse.session.from_arrow(weights.toArrow()).create("weights")
    warehouse.is_fitted = True
    return warehouse


def by_id(table):
    rows = [row for row in table.to_pylist() if row["kind"] == "weight"]
    return {
        (row["id_column"], row["id"], row["class"]): [
            row["n_rows"],
            row["weight"],
            *row["fold_weights"],
        ]
        for row in rows
    }


def assert_same_weights(found, expected):
    assert found.column_names == expected.column_names
    found, expected = by_id(found), by_id(expected)
    assert found.keys() == expected.keys()
    for key, figures in expected.items():
        assert found[key] == pytest.approx(figures, abs=1e-9)


@pytest.mark.parametrize("target", ["margin", "returned", "tier"])
def test_without_a_network_the_weights_are_duckdbs(spark, engines, target):
    settings = {"target": target, "ids": [ODD_NAME, "SHOP"], "fold_key": "order_id"}
    settings |= {"where": "split = 'train'", "shrinkage": 5}
    rows = spark.table("raw.orders")
    found = train_dictionary(rows.repartition(3), settings).toArrow()
    with duckdb.connect() as session:
        source = session.from_arrow(rows.toArrow())
        expected = train_on_duckdb(
            session, source, DictionarySettings.parse(settings)
        ).to_arrow_table()
    assert_same_weights(found, expected)


@pytest.mark.parametrize("placement", ["bias", "input"])
def test_a_network_learns_on_spark_and_scores_on_duckdb(spark, placement):
    rows = sales()
    settings = SETTINGS | NETWORK | {"ids": ["customer", "product"], "placement": placement}
    warehouse = stored(train_dictionary(spark.createDataFrame(rows), settings))
    assert abs(correlation(warehouse.encoded(), rows.customer_effect)) > 0.9
    assert correlation(warehouse.score().prediction, rows.margin) > 0.93


@pytest.mark.parametrize(("target", "look_ahead"), [("quantity", False), ("size", True)])
def test_spans_crosses_and_drift_are_duckdbs_through_two_runs(spark, target, look_ahead):
    rows = orders(1500, n_buyers=20, n_items=10).assign(exposure=lambda each: 1 + each.line % 3)
    rows["order"] = rows["line"] // 8  # some lie across two hours
    settings = {"target": target, "ids": IDS, "crosses": [IDS], "vector_size": 2, "least_gain": 0}
    settings |= {"time": "at", "watermark": "line", "look_ahead": look_ahead, "shrinkage": 2}
    settings |= {"row_weight": "exposure", "half_life": "3 days"}
    settings |= {"expire_after": "2 days", "fold_key": "order"}
    weights, expected = None, DictionaryEncoder(**settings, features="all")
    for arrived in (rows[:1000], rows):
        given = pa.table(arrived).set_column(1, "at", pa.array(arrived["at"]).cast(UTC_TIME))
        weights = train_dictionary(spark.createDataFrame(given), settings, weights)
        expected.partial_fit(given)
    found = DictionaryEncoder.from_table(weights.toArrow(), features="all").transform(rows)
    assert_frame_equal(found, expected.transform(rows), atol=1e-6)
    assert found.filter(like="affinity").any().all()


def test_bursts_draw_the_warning_on_spark_too(spark):
    settings = {"target": "quantity", "ids": ["buyer"], "fold_key": "line"}
    with pytest.warns(UserWarning, match="rows come in bursts"):
        train_dictionary(spark.createDataFrame(bursty()), settings)


def test_the_driver_fetches_a_bounded_sample_whatever_the_row_order(spark, monkeypatch):
    fetched = []

    class Counted(spark_executors.SpooledRows):
        def __init__(self, chunks):
            chunks = list(chunks)
            fetched.append(np.concatenate([chunk.target for chunk in chunks]))
            super().__init__(chunks)

    monkeypatch.setattr(spark_executors, "SpooledRows", Counted)
    monkeypatch.setattr("bertsort_sql.dictionary.learn.fit.COMPARED_CELLS", 200)
    rows = sales()
    for order in (rows, rows[::-1]):
        weights = stored(train_dictionary(spark.createDataFrame(order), SETTINGS))
        assert sum(weights.weights(field="n_rows").values()) == len(rows)
    assert 150 < len(fetched[0]) < 250
    assert list(fetched[0]) == list(fetched[1])


def test_online_runs_may_move_between_spark_and_duckdb(spark):
    rows = sales()
    rows["at"] = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=day) for day in rows.day]
    settings = SETTINGS | {"watermark": "at"}
    frame = spark.createDataFrame(rows)
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    try:
        train_dictionary(frame.where("day < 3"), settings).write.saveAsTable("online_weights")
    finally:
        spark.conf.set("spark.sql.session.timeZone", "UTC")
    second = train_dictionary(frame.where("day < 6"), settings, spark.table("online_weights"))
    second.write.saveAsTable("online_weights", mode="overwrite")
    again = train_dictionary(frame.where("day < 6"), settings, spark.table("online_weights"))
    assert sorted(again.collect(), key=repr) == sorted(second.collect(), key=repr)

    moved = stored(second).load(rows).fit(watermark="at")
    at_home = Warehouse(rows, watermark="at").fit("day < 3").fit("day < 6").fit()
    assert_same_weights(
        *(each.session.table("weights").to_arrow_table() for each in (moved, at_home))
    )

    with pytest.raises(SettingsError, match=r"(?s)folds was 5.*a call without `previous`"):
        train_dictionary(frame, settings | {"folds": 3}, second)


def test_dbt_on_spark_encodes_out_of_fold_with_them(spark, engines, tmp_path):
    rows = sales(400)
    settings = SETTINGS | {"where": "day < 8"}
    spark.createDataFrame(rows).write.saveAsTable("raw.sales")
    weights = train_dictionary(spark.table("raw.sales"), settings)
    weights.write.saveAsTable("raw.sales_weights")
    project = project_for(tmp_path, [engines["spark"]], ["sales", "sales_weights"])
    project.write_models(
        sale_features="{{ bertsort_sql.dictionary_encode("
        "source('raw', 'sales'), 'customer', source('raw', 'sales_weights'), 'sale_id') }}"
    )
    assert engines["spark"].dbt(project, "run")["sale_features"][0] == "success"

    found = spark.table("built.sale_features").orderBy("sale_id").toArrow()["customer_weight"]
    warehouse = stored(weights).load(rows)
    expected = np.where(rows.day < 8, warehouse.encoded(), warehouse.encoded(out_of_fold=False))
    assert found.to_pylist() == list(expected)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"ids": ["custmer"]}, SettingsError, "Did you mean 'customer'"),
        ({"where": "nope = 1"}, SettingsError, "'where'.*is not a condition.*nope"),
        ({"where": "1 +"}, SettingsError, "'where'.*is not a condition.*Syntax"),
        ({"where": "sale_id < 0"}, DataError, "no rows to train on"),
        ({"target": "one"}, DataError, "'one' is constant"),
        ({"numeric": ["${far}"]}, DataError, "is infinite"),
        ({"numeric": ["customer_list"]}, DataError, "ARRAY<BIGINT>, where a number is needed"),
    ],
)
def test_bad_input_says_why_and_leaves_nothing_behind(spark, changes, error, message):
    rows = spark.range(40).selectExpr("id", "id % 3", "sin(id)", "1", "double('inf')", "array(id)")
    rows = rows.toDF("sale_id", "customer", "margin", "one", "${far}", "customer_list")
    with pytest.raises(error, match=message):
        train_dictionary(rows, SETTINGS | changes)
    assert spark.sql("show views like 'bertsort*'").collect() == []


def test_an_online_fit_knows_an_id_in_another_type(spark):
    def rows(n_rows, flag):
        return spark.sql(f"select id, {flag} as flag, sin(id) + id % 2 as y from range({n_rows})")

    settings = {"target": "y", "ids": ["flag"], "fold_key": "id", "watermark": "id"}
    settings |= {"network": False}
    first = train_dictionary(rows(60, "id % 2 = 0"), settings)
    second = train_dictionary(rows(100, "cast(1 - id % 2 as double)"), settings, previous=first)
    counts = {key[1]: figures[0] for key, figures in by_id(second.toArrow()).items()}
    assert counts == {"true": 50, "false": 50}
