"""Later runs: what they learn from, what they keep, and when they do nothing."""

import numpy as np
import pytest
import safetensors.numpy

from bertsort_sql.errors import DataError, SettingsError, VersionError
from tests.dictionary.fitting import NETWORK, Warehouse, bucket, correlation, sales


def online(rows=None, **settings):
    return Warehouse(rows, watermark="day", **settings)


def network_state(warehouse):
    ((state,),) = warehouse.query("select network_state from weights where kind = 'model'")
    return safetensors.numpy.load(state)


def test_one_column_learned_in_pieces_equals_one_fit():
    pieces = online(shrinkage=3).fit("day < 2").fit("day < 5").fit()
    whole = online(shrinkage=3).fit()
    assert pieces.encoded() == pytest.approx(whole.encoded(), abs=1e-9)
    assert pieces.weights(field="n_rows") == whole.weights(field="n_rows")


@pytest.mark.parametrize(
    ("target", "label"), [("margin", None), ("returned", None), ("tier", "top")]
)
def test_with_a_network_pieces_come_close_to_one_fit(target, label):
    settings = {**NETWORK, "target": target, "ids": ["customer", "product"]}
    pieces = online(**settings).fit("day < 3").fit("day < 6").fit()
    whole = online(**settings).fit()
    assert correlation(pieces.encoded(label=label), whole.encoded(label=label)) > 0.95


def test_a_later_run_learns_from_no_old_row():
    kept = online(**NETWORK).fit("day < 5").fit()
    dropped = online(**NETWORK).fit("day < 5").fit("day >= 5")
    assert kept.metric("rows_trained") == {None: 1000}
    assert kept.weights() == dropped.weights()


def test_new_ids_get_entries_and_absent_ids_keep_theirs():
    rows = sales()
    rows.loc[(rows["day"] >= 5) & (rows["customer"] == "c0"), "customer"] = "newcomer"
    warehouse = online(rows, **NETWORK).fit("day < 5")
    entry = "(weight, fold_weights, n_rows, fitted_at)"
    before = warehouse.weights(field=entry)
    after = warehouse.fit().weights(field=entry)
    assert set(after) == {*before, "newcomer"}
    assert after["c0"] == before["c0"]
    assert after["c1"] != before["c1"]
    assert after["newcomer"][0] == pytest.approx(before["c0"][0], abs=0.8)


def test_the_network_and_its_optimiser_carry_on():
    warehouse = online(**NETWORK).fit("day < 1", epochs=1)
    first = network_state(warehouse)
    second = network_state(warehouse.fit(epochs=1))
    steps = np.ceil(1800 * 0.8 / NETWORK["batch_size"])
    assert second["steps"][0] - first["steps"][0] == pytest.approx(steps, abs=1)
    assert first["steps"][0] > 0
    assert not np.array_equal(first["weights.0.exp_avg"], second["weights.0.exp_avg"])
    assert warehouse.query("select list(distinct run order by run) from weights where run > 0") == [
        ([1, 2],)
    ]


def test_new_levels_and_new_gaps_become_new_inputs():
    rows = sales()
    rows.loc[(rows["day"] >= 5) & (rows["channel"] == "phone"), "channel"] = "app"
    rows.loc[1990:, "price"] = None
    warehouse = online(rows, **NETWORK).fit("day < 5")
    n_inputs = network_state(warehouse)["weights.0"].shape[1]
    assert network_state(warehouse.fit())["weights.0"].shape[1] == n_inputs + 2


def test_a_single_new_row_is_learned_whether_or_not_the_network_validates_on_it():
    last = {bucket(str(sale), 5) == 0: sale for sale in range(1980, 2000)}
    rows = sales().assign(day=lambda each: each["sale_id"]).iloc[[*range(1980), *last.values()]]
    warehouse = online(rows, **NETWORK).fit("day < 1980")
    for day in sorted(last.values()):
        assert warehouse.fit(f"day <= {day}").metric("rows_trained") == {None: 1}
    assert sum(warehouse.weights(field="n_rows").values()) == 1982


@pytest.mark.parametrize("watermark", ["day", None])
def test_a_run_with_no_new_rows_changes_nothing(watermark):
    warehouse = Warehouse(watermark=watermark).fit()
    before = warehouse.stored()
    assert warehouse.load("from sales order by price").fit().stored() == before


def test_without_a_watermark_any_change_fits_afresh():
    warehouse = Warehouse().fit("day < 5")
    assert warehouse.fit().learned() == Warehouse().fit().learned()
    assert warehouse.fit(folds=3).learned() == Warehouse().fit(folds=3).learned()


def test_late_rows_and_equal_timestamps_are_counted_and_not_learned(capsys):
    warehouse = online().fit("sale_id between 100 and 949")
    warehouse.fit("sale_id < 1200")
    assert "150 late rows" in capsys.readouterr().err
    assert warehouse.metric("rows_late") == {None: 150}
    assert warehouse.metric("rows_trained") == {None: 200}
    assert warehouse.fit().metric("rows_late") == {None: 0}


@pytest.mark.parametrize(
    "mark",
    [
        "timestamp '2024-01-01' + to_microseconds(day)",
        "timestamptz '2024-01-01 00:00:00+02' + to_hours(day)",
        "make_timestamp_ns(1700000000000000000 + day)",
        "date '2024-01-01' + day::integer",
        "9007199254740992 + day",
        "(day + 5) / 7",
        "'batch ''' || day",
    ],
)
def test_a_watermark_of_any_ordered_type_is_kept_exactly(mark):
    warehouse = Warehouse(watermark="mark").load(f"select *, {mark} as mark from sales")
    warehouse.fit("day < 4").query("set timezone = 'Asia/Tokyo'")
    assert warehouse.fit().metric("rows_trained") == {None: 1200}


def test_a_structural_change_asks_for_a_refit_and_a_tuning_change_does_not():
    warehouse = online().fit("day < 5")
    with pytest.raises(SettingsError, match=r"folds was 5 and is now 4.*refit"):
        warehouse.fit(folds=4)
    assert warehouse.fit(shrinkage=9).metric("shrinkage") == {"customer": 9}


def test_a_new_class_asks_for_a_refit():
    warehouse = online(target="tier").fit("day < 5")
    warehouse.load("select * replace (if(day = 9, 'odd', tier) as tier) from sales")
    with pytest.raises(DataError, match=r"new class, 'odd'.*refit"):
        warehouse.fit()


@pytest.mark.parametrize("watermark", ["day", None])
def test_freeze_pins_the_weights_until_it_is_lifted(watermark):
    warehouse = Warehouse(watermark=watermark).fit("day < 5", freeze=True)
    before = warehouse.stored()
    assert warehouse.fit(freeze=True).stored() == before
    assert sum(warehouse.fit().weights(field="n_rows").values()) == 2000


def test_lifting_a_freeze_with_nothing_new_changes_nothing():
    warehouse = Warehouse().fit(freeze=True)
    before = warehouse.stored()
    assert warehouse.fit().stored() == before


@pytest.mark.parametrize(
    ("damage", "error", "message"),
    [
        ("update weights set format_version = 9", VersionError, "has format version 9.*Upgrade"),
        ("delete from weights where kind = 'model'", DataError, "0 model rows.*refit"),
        ("update weights set details = '{}'", DataError, "details.*refit"),
        ("alter table weights drop id_state", DataError, "no column 'id_state'"),
    ],
)
def test_a_table_that_cannot_be_read_is_not_overwritten(damage, error, message):
    warehouse = online().fit("day < 5")
    warehouse.query(damage)
    with pytest.raises(error, match=message):
        warehouse.fit()
