"""`bertsort-sql train`, night after night, against the same fits on DuckDB."""

import duckdb
import pytest

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from bertsort_sql.sources.transfer import TRANSFERS
from tests.cli.command_line import refusal, run
from tests.warehouses.engines import EMULATED, REAL, on, project_for

everywhere = on(*REAL, *EMULATED)

SALES = """
    select
        n::bigint as sale_id, timestamp '2024-01-01 00:00:00.5' + to_hours(n) as sold_at,
        ['', 'it''s', 'a\\', 'é', 'a', 'A', 'a ', '${{x}}', null][1 + n % 9] as customer,
        (n % 4)::double as shop, n % 5 / 3 as price, if(n % 10 = 0, 'test', 'train') as split,
        if(n % 31 = 0, null, n % 9 + price + sin(n)) as margin
    from range({}) as t(n)"""
SETTINGS = {
    "target": "margin",
    "ids": ["customer", "shop"],
    "fold_key": "sale_id",
    "numeric": ["price"],
    "where": "split = 'train'",
    "watermark": "sold_at",
    "hidden": [4],
    "epochs": 2,
}
ENCODE = """{{ bertsort_sql.dictionary_encode(
    source('raw', 'takings'), 'customer', source('fitted', 'takings_weights'), 'sale_id'
) }}"""


class Shop:
    def __init__(self, engine, folder):
        self.engine, self.project = engine, project_for(folder, [engine], ["takings", "orders"])
        self.project.write_models(takings_features="{{ config(materialized='table') }}" + ENCODE)
        self.configure()

    def configure(self, **changes):
        config = {"meta": {"bertsort": SETTINGS | changes}}
        tables = [{"name": "takings_weights", "config": config}]
        strays = [{"name": "orders", "config": config}]
        sources = [
            {"name": "fitted", "tables": tables},
            {"name": "stray", "schema": "raw", "tables": strays},
        ]
        self.project.write_yaml("models/fitted.yml", {"sources": sources})

    def load(self, query):
        duckdb.sql(query).write_parquet(str(file := self.project.folder / "takings.parquet"))
        self.engine.load("takings", file)

    def train(self, *options, into="fitted.takings_weights"):
        places = self.engine.dbt_options(self.project)
        return "train", "raw.takings", f"--into={into}", *places, *options

    def weights(self):
        return self.engine.rows(
            "select id_column, id, weight, n_rows from fitted.takings_weights where kind = 'weight'"
        )


def by_id(rows):
    return {(row["id_column"], row["id"]): (row["weight"], row["n_rows"]) for row in rows}


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    shop = Shop(engine, tmp_path_factory.mktemp("train"))
    shop.load(SALES.format(300))
    run(*shop.train())
    shop.load(SALES.format(400))
    return shop


@everywhere
def test_an_online_run_reads_only_new_rows_and_learns_as_on_duckdb(shop, engine, caplog):
    assert "Wrote" in run(*shop.train())
    assert "read 90 rows" in caplog.text
    session, fitted = duckdb.connect(), None
    for n_rows in (300, 400):
        rows = session.sql(SALES.format(n_rows))
        fitted = train_on_duckdb(session, rows, DictionarySettings.parse(SETTINGS), fitted)
    expected = by_id(fitted.filter("kind = 'weight'").to_arrow_table().to_pylist())
    assert by_id(shop.weights()) == {key: pytest.approx(it) for key, it in expected.items()}

    built = engine.run(shop.project, "run")
    assert (built.outcomes["takings_features"][0], built.warnings) == ("success", []), built
    folds = dict(fitted.filter("id_column = 'customer'").select("id, fold_weights").fetchall())
    for row in engine.rows("select * from built.takings_features"):
        if row["split"] == "train" and row["margin"] is not None:
            assert pytest.approx(row["customer_weight"]) in folds[row["customer"]]
    assert "is up to date" in run(*shop.train())


@everywhere
def test_a_failure_leaves_the_table_whole(shop, engine, monkeypatch):
    before = by_id(shop.weights())
    assert "is not a weights table" in refusal(*shop.train("--refit", into="stray.orders"))
    shop.configure(where="no_such_column = 1")
    assert "the weights table is as it was" in refusal(*shop.train("--refit"))
    shop.configure()

    replace = TRANSFERS[engine.name].replace

    def with_a_bad_last_row(self, table, rows, present):
        broken = "* replace (if(kind = 'model', error('the line broke'), id) as id)"
        replace(self, table, rows.project(broken), present)

    monkeypatch.setattr(TRANSFERS[engine.name], "replace", with_a_bad_last_row)
    assert "the weights table is as it was" in refusal(*shop.train("--refit"))
    assert by_id(shop.weights()) == before


@everywhere
def test_a_reload_is_noticed_from_the_rows_left_in_the_warehouse(shop, engine):
    shop.load(f"select * replace (sold_at + to_years(1) as sold_at) from ({SALES.format(400)})")
    assert "--refit" in refusal(*shop.train())


@everywhere
def test_other_settings_are_refused_before_any_row_is_read(shop, engine, caplog):
    shop.configure(watermark=None)
    assert "under other settings" in refusal(*shop.train())
    assert "read " not in caplog.text


@everywhere
def test_time_and_crosses_learn_online_as_on_duckdb(shop, engine):
    changes = {"time": "sold_at", "fold_key": None, "crosses": [["customer", "shop"]]}
    changes |= {"half_life": "5 days", "least_gain": 0, "vector_size": 1, "network": False}
    shop.configure(**changes)
    session, fitted = duckdb.connect(), None
    for n_rows, options in ((300, ["--refit"]), (400, [])):
        shop.load(SALES.format(n_rows))
        assert "Wrote" in run(*shop.train(*options))
        settings = DictionarySettings.parse(SETTINGS | changes)
        fitted = train_on_duckdb(session, session.sql(SALES.format(n_rows)), settings, fitted)
    sums = "select kind, sum(abs(weight)) as total from {} where weight is not null group by kind"
    expected = dict(fitted.query("fitted", sums.format("fitted")).fetchall())
    found = engine.rows(sums.format("fitted.takings_weights"))
    assert set(expected) == {"weight", "pair", "vector"}
    assert {row["kind"]: row["total"] for row in found} == pytest.approx(expected)


@on("postgres")
def test_a_decimal_nan_is_a_missing_target_and_no_late_row(engine, tmp_path, caplog):
    shop = Shop(engine, tmp_path)
    shop.configure(network=False)
    for n_rows, options in ((300, ["--refit"]), (400, [])):
        shop.load(SALES.format(n_rows))
        engine.query("alter table raw.takings alter margin type numeric")
        engine.query("update raw.takings set margin = 'nan' where margin is null")
        assert "Wrote" in run(*shop.train(*options))
    assert "skipping" in caplog.text
    assert "late rows" not in caplog.text
