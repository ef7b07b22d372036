"""Folds by time and crosses through later runs, changes of type and stale views, in real dbt."""

import duckdb
import pandas as pd
import pytest

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from tests.nights.nightly import VIEW, Pipeline, call, correlation, noise, raw

with_retyped_views = pytest.mark.skipif(
    duckdb.__version__.startswith("1.4."), reason="it refuses any view whose types have changed"
)

IDS = ["customer", "item"]
KEPT = {"target": "y", "ids": IDS, "shrinkage": 1, "least_gain": 0, "crosses": [IDS]}
ONLINE = KEPT | {"time": "ts", "watermark": "id", "vector_size": 2, "folds": 3}
WEIGHTS = {
    "spans": ONLINE | {"expire_after": "30 days", "half_life": 90, "look_ahead": True},
    "past": ONLINE,
    "changing": KEPT | {"fold_key": "id", "vector_size": 2},
    "growing": KEPT | {"fold_key": "id", "vector_size": 2},
}
HOURS = "timestamp '2024-01-01' + interval (id // 4) hour"


def sales(n_rows, ts=HOURS, item="id // 2 % 9"):
    """Four rows an hour share a customer and most of a target that nothing else predicts."""
    return f"""select id, {ts} as ts, 'c' || id // 4 % 150 as customer, {item} as item,
        {noise(row="id // 4")} + ({noise(1)}) / 3 as y from range({n_rows}) as t(id)"""


def encode(weights, key, table="sales"):
    arguments = raw(table), IDS, f"ref('{weights}')", repr(key), "features='all'"
    return call("dictionary_encode", *arguments)


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    pipeline = Pipeline(tmp_path_factory.mktemp("id_features"))
    for name, settings in WEIGHTS.items():
        pipeline.write_weights(name, "sales", **settings)
    views = {f"of_{name}": encode(name, WEIGHTS[name].get("time", "id")) for name in WEIGHTS}
    pipeline.project.write_models(
        **{name: VIEW + sql for name, sql in views.items()},
        wrong_key=encode("spans", "id"),
        unreadable=encode("spans", "ts", "typed_by_hand"),
    )
    by_hand = f"if(id = 7, '1/2/2024', ({HOURS})::text)"
    pipeline.load(sales=sales(1200), typed_by_hand=sales(1200, by_hand))
    first = pipeline.night("run", read=views)

    # Only the weights are run, so each view meets a fit that it was not written for.
    pipeline.configure(zone="Pacific/Auckland")
    pipeline.load(sales=sales(4000, f"timezone('UTC', {HOURS})", "(id // 2 % 9)::double"))
    pipeline.write_weights("changing", "sales", **KEPT, time="ts", vector_size=2)
    pipeline.write_weights("growing", "sales", **WEIGHTS["growing"] | {"vector_size": 3})
    return pipeline, first, pipeline.night("run", "--select", *WEIGHTS, read=["spans"])


def strongest_correlation(rows):
    return max(abs(correlation(rows, name)) for name in list(rows[0])[5:])


def test_random_folds_leak_a_burst_and_say_so(nights):
    _, first, _ = nights
    assert strongest_correlation(first.tables["of_changing"]) > 0.4
    assert "rows come in bursts" in first.warnings["changing"]
    assert not {"spans", "past"} & set(first.warnings)


@pytest.mark.parametrize("view", ["of_spans", "of_past"])
@with_retyped_views
def test_a_view_follows_new_spans_and_new_types_without_a_leak(nights, view):
    pipeline, first, second = nights
    assert second.errors == {}
    rows = pipeline.rows(view)
    assert list(rows[0]) == list(first.tables[view][0])
    assert strongest_correlation(rows) < 0.1
    assert (pd.DataFrame(rows[3000:]).iloc[:, 5:] != 0).mean().min() > 0.5
    assert second.column("spans", "kind").count("span") > 3


@pytest.mark.parametrize(
    ("view", "message"), [("of_changing", "with other folds"), ("of_growing", "longer vectors")]
)
@with_retyped_views
def test_a_view_refuses_a_fit_that_it_would_misread(nights, view, message):
    with pytest.raises(Exception, match=message):
        nights[0].rows(view)


def test_bad_arguments_and_times_are_refused(nights):
    errors = nights[1].errors
    assert errors.keys() == {"wrong_key", "unreadable"}
    assert "Pass fold_key='ts'" in errors["wrong_key"]
    assert "its fold is unknown" in errors["unreadable"]


def test_expired_ids_do_not_let_a_learned_row_pass_for_new(tmp_path):
    """The record is a sample that misses the row, so only the number of rows can tell."""
    rows = f"select id, id // 100 as item, id % 7 + {noise()} as y from range(400) as t(id)"
    settings = {"target": "y", "ids": ["item"], "fold_key": "id", "watermark": "id"}
    settings |= {"expire_after": 150, "shrinkage": 1, "network": False}
    session = duckdb.connect()
    fitted = train_on_duckdb(session, session.sql(rows), DictionarySettings.parse(settings))
    fitted.write_parquet(file := str(tmp_path / "fitted.parquet"))
    ((n_left,),) = fitted.filter("kind = 'weight'").sum("n_rows").fetchall()
    assert n_left == 200

    pipeline = Pipeline(tmp_path)
    unsampled = "[]::bigint[] as seen_hashes, []::bigint[] as seen_counts, 1 << 30 as seen_one_in"
    pipeline.load(
        sales=f"select * replace (if(id = 399, null, y) as y) from ({rows})",
        fitted=f"select * replace ({unsampled}) from '{file}'",
    )
    encoded = call("dictionary_encode", raw("sales"), "'item'", raw("fitted"), "'id'")
    pipeline.project.write_models(encoded=encoded)
    night = pipeline.night("run", read=["encoded"])
    ((folds,),) = fitted.filter("id = '3'").select("fold_weights").fetchall()
    assert night.column("encoded", "item_weight")[399] in folds
    assert "may now pass for new ones" in night.warnings["encoded"]
