"""`bertsort-sql fit` on what only a server can show. tests/seed has the rest, on DuckDB."""

import pytest

from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import refusal, run
from tests.seed.instructions import instruct
from tests.warehouses.engines import project_for
from tests.warehouses.servers.postgres import PostgresServer


@pytest.fixture(scope="module")
def engine(engines):
    engine = engines["postgres"]
    engine.query("""
        create schema if not exists raw;
        create type raw.mood as enum ('stormy', 'calm', 'sunny');
        create materialized view raw.crates as
        select "Weight"::varchar(9), mood::raw.mood, n
        from (values ('2 kg', 'calm', 1), ('500 g', 'stormy', 2)) as t("Weight", mood, n)""")
    return engine


@pytest.fixture
def fitted(engine, tmp_path):
    """A project with a seed, which a test that fails a fit must find untouched."""
    with PostgresServer() as stopped:
        down = stopped.dbt_target("built") | {"retries": 0}
    others = {"down": down, "absent": {"type": "absentdb"}}
    project = project_for(tmp_path, [engine], ["crates"], **others)
    run("fit", "raw.crates", "weight", *engine.dbt_options(project))
    return project


def seed_files(project):
    return {path.name: path.read_bytes() for path in (project.folder / "seeds").iterdir()}


def test_a_search_reads_the_types_and_an_enums_order(engine, fitted):
    seed = fitted.folder / "seeds/orderings.csv"
    instruct(seed, enum_order=["mood"])
    assert "n: passed over, not text: integer" in run(
        "fit", "raw.crates", *engine.dbt_options(fitted)
    )
    assert {row.value: row.rank for row in read_seed(seed) if row.value} == {
        "500 g": 0, "2 kg": 1, "stormy": 0, "calm": 1, "sunny": 2,
    }  # fmt: skip


def test_a_target_that_cannot_serve_is_named_and_costs_no_seed(engine, fitted):
    before = seed_files(fitted)
    causes = {
        "down": ["Cannot read the warehouse", "refused", "dbt debug"],
        "absent": ["absentdb", "Install it beside this package"],
    }
    for target, phrases in causes.items():
        options = engine.dbt_options(fitted, target)
        for seed in ("orderings", "new"):
            message = refusal(
                "fit", "raw.crates", *options, f"--seed={fitted.folder}/seeds/{seed}.csv"
            )
            assert [phrase for phrase in phrases if phrase not in message] == [], message
        assert seed_files(fitted) == before
