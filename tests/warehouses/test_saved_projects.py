"""`init`, `save` and `restore` on each other engine that `train` supports."""

import pytest

from bertsort_sql.tables.saved_fit import read_fit
from tests.nights import whole_table
from tests.nights.nightly import call, noise, raw
from tests.warehouses.engines import EMULATED, REAL, on


@pytest.fixture(scope="module")
def seen(engine, tmp_path_factory):
    return whole_table.live(tmp_path_factory.mktemp("whole_table"), engine)


# The others take minutes for each night.
@on("postgres", "clickhouse")
class TestAProjectFromInit(whole_table.Lived):
    pass


@on("bigquery", "snowflake", "trino", "spark")
def test_the_models_of_init_give_the_features_of_table_encoder(engine, tmp_path):
    whole_table.check_first_night(whole_table.first_night(tmp_path, engine))


@on(*REAL, *EMULATED)
def test_every_kind_of_table_is_restored_whole_or_not_at_all(engine, tmp_path):
    shop, rows = whole_table.Shop(tmp_path, engine, "restored"), raw("tills")
    settings = {"target": "y", "ids": ["customer"], "fold_key": "id", "network": False}
    weights = {"name": "weights", "config": {"meta": {"bertsort": settings}}}
    source = {"name": "fit", "schema": "restored", "tables": [weights]}
    shop.project.write_yaml("models/fit.yml", {"sources": [source]})
    shop.project.write_models(
        counts=call("level_counts", rows, "'customer'"),
        history=call("target_history", rows, "'customer', 'y', 'sold_at'"),
        means=call("target_means", rows, "'customer', 'y', fold_key='id'"),
    )
    seed = tmp_path / "seeds/ranks.csv"

    def fitted(night):
        shop.load(
            tills=f"""select id, ['it''s', 'a', 'A', 'é ', '', null][1 + id % 6] as customer,
                (1 + id % {3 + night}) || ' kg' as parcel, {noise(night)} + id % 6 as y,
                timestamp '2024-01-01 00:00:00.5' + to_hours(id) as sold_at
            from range(60) as t(id)"""
        )
        shop.command("fit", "raw.tills", "parcel", "--seed", seed)
        shop.command("train", "raw.tills", "--into=fit.weights", "--refit")
        assert not shop.night("build", "--full-refresh").errors
        return shop.save(f"night_{night}.zip")

    first, lines, second = fitted(0), seed.read_bytes(), fitted(1)
    assert list(read_fit(first).tables) == ["counts", "fit.weights", "history", "means", "ranks"]
    assert "Nothing was restored" in shop.fail_to_restore(first, at="rank")
    assert shop.save("same.zip").read_bytes() == second.read_bytes() != first.read_bytes()
    shop.command("restore", first)
    assert shop.save("back.zip").read_bytes() == first.read_bytes()
    assert seed.read_bytes() == lines
    ranked = engine.rows("select * from restored.ranks")
    assert {row["value"]: row["rank"] for row in ranked} == {"1 kg": 0, "2 kg": 1, "3 kg": 2}
