"""Weights tables through reloads, deletes and refits, in real dbt."""

import json

import pytest

from tests.nights.nightly import VIEW, Pipeline, call, correlation, noise, raw

SETTINGS = {"target": "y", "ids": ["customer"], "fold_key": "sale", "shrinkage": 1}
ONLINE = SETTINGS | {"watermark": "loaded_at"}


def sales(ids="range(2000)", loaded_at="id // 100", sale="id", tiers="['low', 'top', 'mid']"):
    return f"""select id, {sale} as sale, 'c' || id % 700 as customer, {noise()} as y,
        {loaded_at} as loaded_at, timestamp '2024-01-01' as ts, {tiers}[1 + id % 3] as tier
        from {ids} as t(id)"""


def encode(weights, table, key="'sale'"):
    return call("dictionary_encode", raw(table), f"'customer', ref('{weights}'), {key}")


WEIGHTS = {
    "frozen": ("reloaded", ONLINE | {"freeze": True}),
    "reloading": ("reloaded", ONLINE),
    "pruned": ("pruned", ONLINE),
    "fed": ("feed", ONLINE),
    "rekeyed": ("rekeyed", ONLINE),
    "by_the_clock": ("pruned", SETTINGS | {"where": "ts < transaction_timestamp() and id < 1500"}),
    "useless": ("pruned", SETTINGS | {"shrinkage": None}),
    "tiers": ("feed", SETTINGS | {"target": "tier"}),
    "from_the_future": ("pruned", ONLINE),
}
FEATURES = {
    "of_frozen": encode("frozen", "reloaded"),
    "of_tiers": encode("tiers", "feed"),
    "of_the_clock": encode("by_the_clock", "pruned"),
    "of_the_clock_in_full": encode("by_the_clock", "pruned", "none"),
}


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    pipeline, read = Pipeline(tmp_path_factory.mktemp("weights")), [*WEIGHTS, *FEATURES]
    for name, (table, settings) in WEIGHTS.items():
        pipeline.write_weights(name, table, **settings)
    pipeline.project.write_models(**FEATURES, a_view=VIEW + encode("frozen", "reloaded"))
    pipeline.load(reloaded=sales(loaded_at="now()"), pruned=sales(), feed=sales(), rekeyed=sales())
    nights = {"first": pipeline.night(read=read)}

    pipeline.load(
        reloaded=sales("range(2100)", loaded_at="now()"),
        pruned=sales("range(500, 2300)", loaded_at="if(id < 2100, id // 100, id % 20)"),
        feed=sales("range(2000, 4000)", tiers="['low', 'top', 'Top']"),
        rekeyed=sales("range(2100)", sale="2100 - id"),
    )
    nights["first"].tables["a_view"] = pipeline.rows("a_view")
    (details,) = filter(None, nights["first"].column("from_the_future", "details"))
    newer = json.loads(details)
    newer["settings"]["flux"] = 3
    pipeline.engine.query(
        f"update built.from_the_future set details = '{json.dumps(newer)}' where kind = 'model'"
    )
    nights["strict"] = pipeline.night("run", "--warn-error", "--select", "pruned", "fed")
    nights["strict"].tables["pruned"] = pipeline.rows("pruned")
    nights["second"] = pipeline.night(read=read)

    misspelt = "{bertsort_refit: [frozn]}"
    nights["misspelt"] = pipeline.night("run", "--select", "frozen", "--vars", misspelt)
    pipeline.configure(bertsort_refit=["frozen"])
    nights["refit"] = pipeline.night("run", "--select", "frozen", "fed", read=read)
    return nights


def metric(night, model, name):
    rows = [row for row in night.tables[model] if row["metric"] == name]
    return [row["value"] for row in sorted(rows, key=lambda row: row["run"])]


def test_after_a_reload_frozen_weights_stay_out_of_fold(nights):
    before = nights["first"].column("of_frozen", "customer_weight")
    assert nights["second"].column("of_frozen", "customer_weight")[:2000] == before
    assert abs(correlation(nights["second"].tables["of_frozen"], "customer_weight")) < 0.1
    assert "may now pass for new ones" in nights["second"].warnings["of_frozen"]


def test_so_does_a_view_that_dbt_has_not_touched(nights):
    before = nights["first"].column("of_frozen", "customer_weight")
    assert nights["first"].column("a_view", "customer_weight")[:2000] == before


def test_a_reload_is_not_learned_twice(nights):
    assert "They would be learned twice" in nights["second"].errors["reloading"]


def test_a_source_that_holds_only_new_rows_is_no_reload(nights):
    assert metric(nights["second"], "fed", "rows_trained") == [2000, 2000]
    assert "fed" not in nights["strict"].errors


def test_keys_that_are_made_anew_are_refused(nights):
    assert "rows change folds" in nights["second"].errors["rekeyed"]


def test_a_filter_that_reads_the_clock_proves_nothing(nights):
    safe, full = (
        nights["first"].column(model, "customer_weight")[1500:]
        for model in ("of_the_clock", "of_the_clock_in_full")
    )
    assert sum(one != other for one, other in zip(safe, full, strict=True)) > 400


def test_deletes_do_not_hide_late_rows(nights):
    assert metric(nights["second"], "pruned", "rows_late") == [0, 200]
    assert metric(nights["second"], "pruned", "rows_trained") == [2000, 100]
    assert "200 late rows" in nights["second"].warnings["pruned"]


def test_warn_error_stops_on_a_warning_and_keeps_the_table(nights):
    assert "200 late rows" in nights["strict"].errors["pruned"]
    assert nights["strict"].tables["pruned"] == nights["first"].tables["pruned"]


def test_weights_of_zero_reach_dbts_log(nights):
    assert "set its weights to 0" in nights["first"].warnings["useless"]


def test_a_classs_name_never_passes_to_another(nights):
    names = [name for name in nights["second"].tables["of_tiers"][0] if "weight_" in name]
    assert sorted(names)[1:] == ["customer_weight_low", "customer_weight_top"]
    assert sorted(names)[0].startswith("customer_weight_Top_")


def test_a_setting_of_a_newer_release_asks_for_an_upgrade(nights):
    assert "does not know flux: 3. Upgrade" in nights["second"].errors["from_the_future"]


def test_a_misspelt_refit_is_an_error(nights):
    assert "names 'frozn', which is no model" in nights["misspelt"].errors["frozen"]


def test_a_refit_may_be_set_in_the_project(nights):
    assert metric(nights["refit"], "frozen", "rows_trained") == [2100]
    assert metric(nights["refit"], "fed", "rows_trained") == [2000, 2000]
