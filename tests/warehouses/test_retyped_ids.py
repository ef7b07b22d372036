"""IDs and fold keys whose type has changed since the fit, in every macro and in an online fit."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from bertsort_sql import DictionaryEncoder
from tests.cli.command_line import run
from tests.nights.nightly import VIEW, Pipeline, call, noise, raw
from tests.warehouses.engines import on

pytestmark = on("duckdb", "postgres")

DAY = "date '2024-01-01' + (id % {})::int"
TYPES = {  # at the fit, and now
    "flag": ("id % 2 = 0", "(id % 2 = 0)::double"),
    "tick": ("nullif(id % 3, 2)", "nullif(id % 3, 2) = 1"),
    "sold_on": (DAY.format(5), f"({DAY.format(5)})::timestamp"),
    "sent_on": (f"({DAY.format(7)})::timestamp", DAY.format(7)),
    "shop": ("10 + id % 11", "(10 + id % 11) || '.0'"),
    "till": ("(10 + id % 13) || '.0'", "10 + id % 13"),
    "code": ("['007', '7', '8'][1 + id % 3]", "['007', '7.0', '8'][1 + id % 3]"),
}
IDS = list(TYPES)
SETTINGS = {"ids": IDS, "target": "y", "fold_key": "id", "shrinkage": 1, "network": False}
CROSSED = {"crosses": [["flag", "sold_on"]], "vector_size": 1, "least_gain": 0}


def sales(is_retyped, n_rows=120):
    ids = ", ".join(f"{types[is_retyped]} as {name}" for name, types in TYPES.items())
    return f"select id, {ids}, id % 2 + id % 5 + {noise()} as y from range({n_rows}) as t(id)"


def encodings(rows):
    weights, counts = raw("id_weights"), "ref('counts')"
    return {
        "crossed": call("dictionary_encode", rows, IDS, weights, "'id'", "features='all'"),
        "full": call("dictionary_encode", rows, IDS, weights, "none, 'false', features='all'"),
        "meant": call("target_encode", rows, IDS, "ref('means')", "'id'"),
        "past": call("point_in_time_encode", rows, IDS, "ref('history')", "'id'"),
        "frequent": call("frequency_encode", rows, IDS, counts),
        "flagged": call("one_hot_encode", rows, IDS, counts),
    }


ENCODINGS = list(encodings(""))


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    pipeline = Pipeline(tmp_path_factory.mktemp("retyped"), engine, "retyped")
    project, before, after = pipeline.project, raw("as_fitted"), raw("as_retyped")
    fitted = DictionaryEncoder(**SETTINGS, **CROSSED).fit(duckdb.sql(sales(0)).to_arrow_table())
    pq.write_table(fitted.table_, file := project.folder / "fitted.parquet")
    # With rows gone and so few IDs, only the record of rows can show that these are the same.
    days = f"select id, id % 2 as shop, {DAY.format(999)} as sold_on, {noise()} as y"
    days += " from range(90) as t(id)"
    pipeline.load(
        as_fitted=sales(0),
        as_retyped=sales(1),
        id_weights=f"from '{file}'",
        by_day=days,
        fewer_days=f"from ({days}) where id > 30",
        by_midnight=f"select * replace (sold_on::timestamp as sold_on) from ({days}) where id > 30",
    )

    def by_day(rows):
        return call("target_encode", rows, "'shop'", "ref('day_means')", "'sold_on'")

    def in_a_cte(rows, encoding):
        return f"with own as (select * from {{{{ {rows} }}}}) {encoding}"

    models = {f"{name}_before": sql for name, sql in encodings(before).items()}
    models |= {f"{name}_after": sql for name, sql in encodings(after).items()}
    models |= {
        "view_after": VIEW + models["meant_after"],
        "cte_after": in_a_cte(after, encodings("'own'")["meant"]),
        "means": call("target_means", before, IDS, "'y'", "'id'", "smoothing=1"),
        "history": call("target_history", before, IDS, "'y'", "'id'"),
        "counts": call("level_counts", before, IDS),
        "day_means": call("target_means", raw("by_day"), "'shop'", "'y'", "'sold_on'"),
        "same_key": by_day(raw("fewer_days")),
        "other_key": by_day(raw("by_midnight")),
        "other_key_in_cte": in_a_cte(raw("by_midnight"), by_day("'own'")),
    }
    project.write_models(**models)
    arguments = {"weights": "ref('counts')", "max_share": 0}
    tests = [{"bertsort_sql.unseen_ids": {"arguments": arguments}}]
    columns = [{"name": name, "data_tests": tests} for name in ("tick", "sold_on", "till")]
    project.write_yaml("models/tests.yml", {"models": [{"name": "full_after", "columns": columns}]})
    read = [name for name in models if name.endswith(("_before", "_after"))]
    return pipeline, pipeline.night(read=read), DictionaryEncoder.from_table(file, features="all")


def features(rows):
    return pd.DataFrame(rows).drop(columns=["id", "y", *IDS], errors="ignore").astype(float)


def test_each_macro_gives_what_it_gave_before(built):
    _, night, _ = built
    assert night.errors.keys() == {"other_key", "other_key_in_cte"}
    assert not night.warnings
    for after, before in ({n: n for n in ENCODINGS} | {"view": "meant", "cte": "meant"}).items():
        expected = features(night.tables[f"{before}_before"])
        pd.testing.assert_frame_equal(features(night.tables[f"{after}_after"]), expected, obj=after)


@pytest.mark.filterwarnings("ignore:.*fitted on")
def test_the_estimator_agrees(built):
    _, night, encoder = built
    rows = duckdb.sql(sales(1)).to_arrow_table()
    found, expected = features(night.tables["full_after"]), encoder.transform(rows).to_pandas()
    assert found.any().all()
    assert found["code_weight"].nunique() == 3
    np.testing.assert_allclose(found, expected[list(found)], atol=1e-9)


def test_only_a_changed_column_costs_a_join(built):
    compiled = {
        each.stem: each for each in built[0].project.folder.glob("target/compiled/**/*.sql")
    }
    for name in ENCODINGS:
        assert "bertsort_twin" not in compiled[f"{name}_before"].read_text()
        assert "bertsort_twin" in compiled[f"{name}_after"].read_text()


def test_a_fold_key_of_another_type_is_an_error(built):
    errors = built[1].errors
    assert "the type of 'sold_on' has changed" in errors["other_key"]
    assert "the target would leak" in errors["other_key_in_cte"]


def test_an_online_fit_goes_on_with_the_stored_ids(engine, tmp_path):
    pipeline, settings = Pipeline(tmp_path, engine), SETTINGS | {"watermark": "id"}
    table = {"name": "learned", "config": {"meta": {"bertsort": settings}}}
    sources = [{"name": "online", "tables": [table]}]
    pipeline.project.write_yaml("models/online.yml", {"sources": sources})
    unchanged = DictionaryEncoder(**settings)
    for is_retyped, n_rows in [(0, 120), (1, 200)]:
        pipeline.load(arriving=sales(is_retyped, n_rows))
        run("train", "raw.arriving", "--into=online.learned", *engine.dbt_options(pipeline.project))
        unchanged.partial_fit(duckdb.sql(sales(0, n_rows)).to_arrow_table())
    found, expected = (
        {(row["id_column"], row["id"]): row["weight"] for row in rows if row["kind"] == "weight"}
        for rows in (engine.rows("select * from online.learned"), unchanged.table_.to_pylist())
    )
    assert found == pytest.approx(expected)
