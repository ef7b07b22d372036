"""What a single fit learns."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import OneHotEncoder

from tests.dictionary.fitting import NETWORK, Warehouse, correlation, sales

BOTH = ["customer", "product"]


@pytest.fixture(scope="module")
def fitted():
    return Warehouse(ids=BOTH, **NETWORK).fit()


def test_weights_are_the_ids_own_effects_in_the_targets_units(fitted):
    rows = sales()
    for column in BOTH:
        truth = rows[f"{column}_effect"] - rows[f"{column}_effect"].mean()
        assert np.abs(fitted.encoded(column, out_of_fold=False) - truth).mean() < 0.15


def test_without_the_network_a_side_feature_is_mistaken_for_the_id(fitted):
    alone = Warehouse(ids=BOTH, **NETWORK, network=False).fit()
    truth = sales()["customer_effect"]
    assert correlation(alone.encoded(), truth) < 0.85 < 0.97 < correlation(fitted.encoded(), truth)


@pytest.mark.parametrize(
    ("target", "reference"),
    [("margin", Ridge(alpha=5)), ("returned", LogisticRegression(C=1 / 5, tol=1e-8))],
)
def test_with_no_network_the_weights_are_scikit_learns_penalised_fit(target, reference):
    rows = sales()
    warehouse = Warehouse(rows, target=target, ids=BOTH, shrinkage=5).fit()
    flags = OneHotEncoder(sparse_output=False).fit_transform(rows[BOTH])
    expected = flags @ reference.fit(flags, rows[target]).coef_.reshape(-1)
    found = sum(warehouse.encoded(column, out_of_fold=False) for column in BOTH)
    assert found - found.mean() == pytest.approx(expected - expected.mean(), abs=0.01)


@pytest.mark.parametrize(
    ("target", "stated", "kind"),
    [
        ("margin", "auto", "regression"),
        ("returned", "auto", "binary"),
        ("returned::integer", "auto", "binary"),
        ("if(returned, 'yes', 'no')", "auto", "binary"),
        ("tier", "auto", "multiclass"),
        ("returned::integer + (tier = 'top')::integer", "auto", "regression"),
        ("returned::integer + (tier = 'top')::integer", "multiclass", "multiclass"),
        ("returned", "regression", "regression"),
        ("1 + returned::integer", "binary", "binary"),
    ],
)
def test_the_task_is_inferred_or_stated(target, stated, kind):
    warehouse = Warehouse().load(f"select *, {target} as y from sales").fit(target="y", task=stated)
    found = warehouse.query("select details ->> '$.task.kind' from weights where kind = 'model'")
    assert found == [(kind,)]
    ((greatest,),) = warehouse.query("select max(class) from weights")
    assert correlation(warehouse.encoded(label=greatest), sales()["customer_effect"]) > 0.5


def test_a_multiclass_target_gives_each_id_a_weight_for_each_class():
    warehouse = Warehouse(target="tier", **NETWORK).fit()
    counts = warehouse.query("select class, count(*) from weights where kind = 'weight' group by 1")
    assert dict(counts) == {"low": 50, "mid": 50, "top": 50}
    contrast = warehouse.encoded(label="top") - warehouse.encoded(label="low")
    assert correlation(contrast, sales()["customer_effect"]) > 0.8


def test_shrinkage_is_tuned_for_each_column():
    rows = sales().assign(noise=np.random.default_rng(1).integers(200, size=2000))
    shrinkage = Warehouse(rows, ids=["customer", "noise"]).fit().metric("shrinkage")
    assert shrinkage["customer"] < 5 < 30 < shrinkage["noise"]


def faint_sales():
    """`shelf` has a real effect, of 0.05% of the noise's variance, and `store` a vast one."""
    rng, n_rows = np.random.default_rng(1), 60_000
    rows = sales(n_rows).assign(shelf=rng.integers(2, size=n_rows), store=lambda r: r.sale_id % 7)
    noise = rng.normal(size=n_rows)
    return rows.assign(
        margin=0.045 * rows.shelf + 0.3 * rows.customer_effect + 50 * rows.store + noise
    )


def test_a_faint_column_gets_no_weights_unless_it_is_given_a_shrinkage(capsys):
    warehouse = Warehouse(faint_sales(), ids=["customer", "shelf", "store"]).fit()
    assert set(warehouse.weights("shelf").values()) == {0}
    assert "'shelf' does not help" in capsys.readouterr().err
    # Until `store` is fitted, `customer` looks fainter still.
    assert correlation(warehouse.encoded(), faint_sales().customer_effect) > 0.95

    kept = warehouse.fit(shrinkage={"shelf": 1}).weights("shelf")
    assert kept["1"] - kept["0"] == pytest.approx(0.045, abs=0.02)


def test_a_few_wild_rows_in_a_later_run_take_no_column_out_of_use():
    rows = sales(n_customers=5)
    rows.loc[1998:, ["day", "margin"]] = [[10, 200.0], [10, 0.0]]
    warehouse = Warehouse(rows, watermark="day").fit("day < 10").fit()
    assert np.isfinite(warehouse.metric("shrinkage")["customer"])


def test_shrinkage_can_be_fixed_for_one_column():
    shrinkage = Warehouse(ids=BOTH, shrinkage={"product": 777}).fit().metric("shrinkage")
    assert shrinkage["customer"] < shrinkage["product"] == 777


def test_training_stops_early_and_keeps_the_best_epoch():
    warehouse = Warehouse(**NETWORK).fit(epochs=100, patience=2)
    curve = warehouse.query("""select value from weights
        where metric = 'validation_loss' and subject = 'network' order by step""")
    best = int(np.argmin(curve))
    assert warehouse.metric("best_epoch") == {None: best}
    assert len(curve) - 1 == best + 2 < 100


def test_the_comparison_ranks_the_dictionary_first_where_ids_matter(fitted):
    loss = fitted.metric("comparison_loss")
    assert loss["dictionary"] < loss["target_encoding"] < loss["no_id"]
    assert loss["dictionary"] == pytest.approx(0.5**2, rel=0.4)


@pytest.mark.parametrize("target", ["margin", "tier"])
def test_row_order_and_threads_change_nothing_but_the_seed_does(target):
    # With a coarse fold key and a rounded price, many rows differ in their target alone.
    rows = sales().assign(price=lambda rows: rows["price"].round())
    settings = {**NETWORK, "target": target, "fold_key": "day", "init": "random"}
    first = Warehouse(rows, **settings).fit()
    shuffled = Warehouse(rows.sample(frac=1, random_state=1), **settings)
    shuffled.query("set threads = 4")
    assert shuffled.fit().learned() == first.learned()
    assert Warehouse(rows, **settings, seed=1).fit().weights() != first.weights()


def test_rows_that_differ_in_their_weight_alone_have_one_order():
    rows = sales().assign(exposure=lambda each: 1 + each["sale_id"] % 7)
    settings = {"target": "returned", "fold_key": "day", "row_weight": "exposure"}
    first, second = (Warehouse(each, **settings).fit() for each in (rows, rows[::-1].copy()))
    assert first.learned() == second.learned()


def test_threads_change_nothing_on_a_table_that_they_share_out():
    first = Warehouse(sales(140_000), **NETWORK, folds=2)
    second = Warehouse(sales(140_000), **NETWORK, folds=2)
    second.query("set threads = 4")
    quick = {"epochs": 1, "batch_size": 4096}
    assert second.fit(**quick).learned() == first.fit(**quick).learned()


def test_rows_outside_where_teach_nothing_not_even_units_or_levels():
    rows = sales()
    held_back = rows["day"] >= 8
    changed = rows.copy()
    changed.loc[held_back, ["price", "channel", "margin", "customer"]] = [1e6, "fax", -5.0, "new"]
    first, second = (Warehouse(each, **NETWORK, where="day < 8").fit() for each in (rows, changed))
    assert first.learned() == second.learned()


@pytest.mark.parametrize("init", ["zero", "random"])
@pytest.mark.parametrize("target", ["margin", "returned"])
def test_the_weight_can_be_an_input(target, init):
    warehouse = Warehouse(target=target, **NETWORK, placement="input", init=init, folds=3).fit()
    # The network is free to read an input with either sign.
    assert abs(correlation(warehouse.encoded(), sales()["customer_effect"])) > 0.75
    loss = warehouse.metric("comparison_loss")
    assert loss["dictionary"] < loss["no_id"]


def test_the_paper_preset_has_the_papers_parameter_count():
    inputs = [f"x{n}" for n in range(124)]
    columns = ", ".join(f"sin(n * {n + 1}) as {name}" for n, name in enumerate(inputs))
    warehouse = Warehouse(
        f"select n as sale_id, n as customer, cos(n) as margin, {columns} from range(6944) t(n)",
        numeric=inputs,
    ).fit(preset="paper", epochs=1, network_rows=64)
    assert warehouse.metric("ids") == {"customer": 6944}
    assert warehouse.metric("parameters") == {None: 791_329}


def test_rows_beyond_the_networks_sample_still_reach_the_weights():
    rows = sales(40_000, n_customers=2000)
    warehouse = Warehouse(rows, ids=BOTH, **NETWORK, network_rows=4000).fit()
    assert sum(warehouse.weights(field="n_rows").values()) == 40_000
    assert correlation(warehouse.encoded(), rows["customer_effect"]) > 0.95


def test_progress_names_the_rows_and_the_validation_losses(capsys, monkeypatch):
    monkeypatch.delenv("BERTSORT_QUIET", raising=False)
    Warehouse().fit()
    said = capsys.readouterr().err
    assert "learning from 2,000 rows (regression, 50 IDs)" in said
    assert "validation loss with no_id" in said
