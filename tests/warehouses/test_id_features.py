"""Every ID feature, by the macro and by export on each engine, against the estimator's."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.dictionary.orders import IDS, added, encoder, orders
from tests.nights.nightly import call, raw
from tests.warehouses.engines import REAL, WITH_DBT, on, project_for

KEPT = {"least_gain": 0, "shrinkage": 2, "where": "line < 260 and part = 'train'", "folds": 3}
FITS = {
    "by_chance": {"vector_size": 2},
    "by_spans": {"time": "sold_at", "target": "size", "vector_size": 1},
    "by_the_past": {"time": "sold_at", "look_ahead": False},
}


@pytest.fixture(scope="module")
def rows():
    rows = orders(300, n_buyers=8, n_items=5).rename(columns={"at": "sold_at"})
    rows["buyer"] = rows["buyer"].replace({"b0": None, "b1": "B2", "b3": "it's"})
    rows.loc[295:, "buyer"] = "new"
    rows["part"] = np.where(rows["line"] % 7, "train", "test")
    rows["sold_at"] = rows["sold_at"].astype("datetime64[us]") + pd.Timedelta("1.5s")
    return rows[["line", "sold_at", *IDS, "quantity", "size", "part"]]


@pytest.fixture(scope="module")
def fits(rows):
    encoders = {name: encoder(**KEPT, **settings) for name, settings in FITS.items()}
    return {name: (each, each.fit_transform(rows)) for name, each in encoders.items()}


@pytest.fixture(scope="module")
def loaded(engine, rows, fits, tmp_path_factory):
    folder = tmp_path_factory.mktemp("id_features")
    tables = {f"weights_{name}": fitted.table_ for name, (fitted, _) in fits.items()}
    for name, table in (tables | {"order_lines": pa.table(rows)}).items():
        pq.write_table(table, folder / f"{name}.parquet")
        engine.load(name, folder / f"{name}.parquet")
    return project_for(folder, [engine], [*tables, "order_lines"])


def assert_same(found, expected, rows):
    expected = added(expected, rows)
    found = pd.DataFrame(found).rename(columns=str.lower).sort_values("line")
    assert sorted(added(found, rows)) == sorted(expected)
    assert expected.any().all()
    np.testing.assert_allclose(found[list(expected)].astype(float), expected, atol=1e-9)


@on(*WITH_DBT, but=["portable"])
def test_the_macro_gives_the_estimators_features(engine, loaded, rows, fits):
    def model(name, key):
        arguments = raw("order_lines"), IDS, raw(f"weights_{name}"), key, "features='all'"
        return "{{ config(materialized='table') }}" + call("dictionary_encode", *arguments)

    keys = {name: repr(settings.get("time", "line")) for name, settings in FITS.items()}
    loaded.write_models(**{name: model(name, key) for name, key in keys.items()})
    loaded.write_models(in_full=model("by_spans", "none"))
    outcomes = engine.dbt(loaded, "run")
    assert [message for status, message in outcomes.values() if status != "success"] == []
    expected = {name: crossed for name, (_, crossed) in fits.items()}
    for name, frame in (expected | {"in_full": fits["by_spans"][0].transform(rows)}).items():
        assert_same(engine.rows(f"select * from built.{name}"), frame, rows)


@on(*WITH_DBT, but=["portable"])
def test_a_row_that_joins_a_fitted_group_does_not_see_it(engine, rows, tmp_path):
    rows = rows[["line", "sold_at", *IDS, "quantity"]].assign(basket=rows["line"] // 3)
    fitted = encoder(least_gain=0, shrinkage=2, folds=3, time="sold_at", fold_key="basket")
    at_the_fit = fitted.fit_transform(rows)
    # One joins a basket, one begins its own, and one is only to be scored.
    late = rows.loc[[120] * 3].assign(line=[300, 301, 302], basket=[40, 999, 40])
    late = late.assign(sold_at=rows["sold_at"].max() + pd.Timedelta("1D"), quantity=[1, 1, None])
    late["sold_at"] = late["sold_at"].astype("datetime64[us]")
    tables = {"basket_weights": fitted.table_, "baskets": pa.table(pd.concat([rows, late]))}
    for name, table in tables.items():
        pq.write_table(table, tmp_path / f"{name}.parquet")
        engine.load(name, tmp_path / f"{name}.parquet")
    project = project_for(tmp_path, [engine], [*tables])
    arguments = raw("baskets"), IDS, raw("basket_weights"), "'sold_at'"
    project.write_models(with_late_lines=call("dictionary_encode", *arguments))
    engine.dbt(project, "run")
    found = pd.DataFrame(engine.rows("select * from built.with_late_lines")).rename(
        columns=str.lower
    )
    *old, joined, apart, scored = found.sort_values("line")["buyer_weight"].astype(float)
    np.testing.assert_allclose(old, at_the_fit["buyer_weight"], atol=1e-9)
    assert joined == old[120] != apart
    assert scored == pytest.approx(fitted.transform(late)["buyer_weight"].iloc[0]) != joined


@on(*REAL)
@pytest.mark.usefixtures("loaded")
def test_an_export_gives_them_too(engine, rows, fits):
    for fitted, _ in fits.values():
        found = engine.rows(fitted.to_sql("raw.order_lines", engine.name))
        assert_same(found, fitted.transform(rows), rows)
