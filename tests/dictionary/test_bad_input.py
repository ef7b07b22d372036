"""Awkward rows that must work, and unusable ones that must be refused in plain words."""

import warnings
from decimal import Decimal

import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql import DictionaryEncoder, TableEncoder
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.errors import BertsortWarning, DataError, SettingsError
from bertsort_sql.support.sql_text import identifier
from tests.dictionary.fitting import ID_TEXTS, NETWORK, Warehouse, correlation, sales


def changed(**columns):
    replaced = ", ".join(f"{sql} as {name}" for name, sql in columns.items())
    return Warehouse().load(f"select * replace ({replaced}) from sales")


def text_of(sql, *parameters):
    return duckdb.execute(
        f"select {DUCKDB.id_text('x')} from (select {sql} as x)", parameters
    ).fetchall()


@pytest.mark.parametrize(("sql", "text"), ID_TEXTS)
def test_an_id_has_one_text_however_it_is_typed(sql, text):
    assert text_of(sql) == [(text,)]


@given(st.integers(-(2**53), 2**53))
def test_a_whole_number_is_the_same_id_in_every_numeric_type(number):
    for kind in ("bigint", "hugeint", "double", "decimal(38, 3)"):
        assert text_of(f"?::{kind}", Decimal(number)) == [(str(number),)]


def test_ids_that_only_look_alike_stay_apart():
    ids = ["007", "7", "", " ", "null", "NULL", None, "it's", "{{ x }}", "é", "e"]
    rows = sales()
    position = np.arange(len(rows)) % len(ids)
    warehouse = Warehouse(rows.assign(customer=np.array(ids)[position], margin=position))
    warehouse.query("alter table sales alter customer type varchar collate nocase")
    weights = warehouse.fit().weights()
    assert sorted(weights, key=weights.get) == ids


def test_neighbouring_big_integers_stay_apart():
    weights = changed(customer="9007199254740992 + product").fit().weights()
    assert set(weights) == {str(2**53 + n) for n in range(20)}


def test_an_id_that_changes_type_between_runs_keeps_its_entry():
    warehouse = Warehouse(ids=["product"], watermark="day").fit("day < 5")
    warehouse.load("select * replace (product::double as product) from sales").fit()
    assert set(warehouse.weights("product")) == {str(n) for n in range(20)}


def test_column_names_stay_text():
    names = {"customer": 'the "id"', "margin": "select", "price": "it's", "sale_id": "label"}
    columns = ", ".join(f"{old} as {identifier(new)}" for old, new in names.items())
    warehouse = Warehouse().load(f"select {columns}, day as amount from sales")
    warehouse.fit(
        target="SELECT", ids=['the "id"'], numeric=["it's"], fold_key="label", epochs=1, hidden=[]
    )
    assert len(warehouse.weights('the "id"')) == 50
    assert warehouse.score()["prediction"].notna().all()


@pytest.mark.parametrize("missing", ["null", "'nan'::double"])
def test_rows_with_no_target_are_skipped_and_counted(missing, capsys):
    warehouse = changed(margin=f"if(day = 0, {missing}, margin)").fit()
    assert "skipping 200 rows" in capsys.readouterr().err
    assert warehouse.metric("rows_skipped") == {None: 200}
    assert warehouse.weights() == Warehouse().fit("day > 0").weights()


def test_rows_with_no_target_draw_a_warning_unless_a_plan_expects_them():
    rows = sales(600)
    ids, y = rows[["customer"]], rows["margin"].where(rows["day"] < 9)
    with pytest.warns(BertsortWarning, match="skipping 60 rows"):
        DictionaryEncoder().fit(ids, y)
    with warnings.catch_warnings(action="error"):
        found = TableEncoder(roles={"customer": "id"}).fit_transform(ids, y)
    assert found["customer_weight"][y.isna()].all()


def test_missing_and_constant_features_are_handled():
    warehouse = changed(
        price="if(sale_id % 9 = 0, null, price)",
        channel="nullif(channel, 'web')",
        day="null::double",
        product="1e9",
    ).fit(**{**NETWORK, "numeric": ["price", "day", "product"]})
    assert correlation(warehouse.encoded(), sales()["customer_effect"]) > 0.9


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_the_targets_unit_does_not_matter(unit):
    scaled = changed(margin=f"margin * {unit}").fit(**NETWORK).encoded() / unit
    assert np.abs(scaled - Warehouse().fit(**NETWORK).encoded()).mean() < 0.15


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"margin": "if(sale_id = 3, 'inf'::double, margin)"}, {}, "'margin' is infinite.* in 1 "),
        ({"price": "if(sale_id = 3, '-inf'::double, price)"}, NETWORK, "'price' is infinite"),
        ({"margin": "4.5"}, {}, r"'margin' is constant \(4.5\)"),
        ({"margin": "null::double"}, {}, "'margin' is NULL in all 2,000"),
        ({"margin": "margin::varchar"}, {}, "more than 100 distinct values"),
        ({"margin": "tier"}, {"task": "binary"}, "more than 2 distinct values"),
        ({"margin": "tier"}, {"task": "regression"}, "VARCHAR, where a number is needed"),
        ({"price": "channel"}, NETWORK, "'price' is VARCHAR.*list it under nominal"),
        ({"sale_id": "1"}, {}, "one fold.*more distinct values than 'sale_id'"),
        ({"day": "null::date"}, {"watermark": "day"}, "watermark 'day' is NULL in every"),
        ({"day": "day"}, {"where": "day > 99"}, "no rows to train on: none meets 'where'"),
        ({"day": "day"}, {"where": "channel = 3"}, "Could not convert.*types in 'where'"),
        ({"day": "day"}, {**NETWORK, "learning_rate": 1e6}, "diverged.*Lower learning_rate"),
    ],
)
def test_unusable_rows_are_refused(columns, settings, message):
    with pytest.raises(DataError, match=message):
        changed(**columns).fit(**settings)


@pytest.mark.parametrize("watermark", ["day", None])
def test_an_empty_table_is_refused_even_after_a_fit(watermark):
    with pytest.raises(DataError, match="training table is empty"):
        Warehouse(watermark=watermark).fit().fit("false")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ids": ["custmer"]}, "'custmer', named in ids, does not exist. Did you mean 'customer'"),
        ({"ids": []}, "'ids'"),
        ({"numerics": ["price"]}, "did you mean 'numeric'"),
        ({"numeric": ["margin"]}, "'margin' is named twice"),
        ({"fold_key": "margin"}, "fold_key cannot be the target"),
        ({"folds": 1}, "'folds' is 1"),
        ({"shrinkage": {"product": 1}}, "not in ids"),
        ({"placement": "input", "network": False}, "needs the network"),
        ({"where": "splt = 'train'"}, r"'where' \(splt = 'train'\) is not a condition"),
        ({"where": "channel > 3"}, r"'where' \(channel > 3\) is not a condition"),
    ],
)
def test_unusable_settings_are_refused(settings, message):
    with pytest.raises(SettingsError, match=message):
        Warehouse().fit(**settings)
