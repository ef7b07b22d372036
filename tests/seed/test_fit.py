"""`bertsort-sql fit` through a DuckDB profile without the plugin. Rules read most sets."""

import shutil

import duckdb
import pytest
import yaml

from bertsort_sql.tables.seed import read_seed, write_seed
from tests.cli.command_line import refusal, run
from tests.dbt_project import REPOSITORY, DbtProject
from tests.seed.instructions import instruct

FORMAT_1 = REPOSITORY / "tests/stored_formats/v1/ranks.csv"
AWKWARD = ["null", "007", "", "it's", "back\\", "two\nlines", "-", "%27"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("seed_fit"))
    project.write_profile(keep_open=False)
    tables = [{"name": name} for name in ("parcels", "codes", "shirts", "missing")]
    project.write_yaml(
        "models/sources.yml", {"sources": [{"name": "raw", "schema": "main", "tables": tables}]}
    )
    arguments = "source('raw', 'codes'), lookup=ref('orderings')"
    project.write_models(features=f"{{{{ bertsort_sql.ordinal_encode({arguments}) }}}}")
    project.query("create table codes as select unnest(?) as code", [AWKWARD])
    project.query("create table shirts as select unnest(['S', 'M', 'L']) as weight")
    return project


@pytest.fixture
def seed(shop):
    """Fitted on three weights, in a project whose model already refers to it."""
    shutil.rmtree(shop.folder / "seeds", ignore_errors=True)
    deliver(shop, "500 g", "2 kg", "10 kg", "?")
    assert "500 g < 2 kg < 10 kg" in run(*fit(shop, "raw.parcels", "weight"))
    return shop.folder / "seeds/orderings.csv"


def deliver(shop, *weights):
    shop.query("create or replace table parcels as select unnest(?) as weight", [list(weights)])


def fit(shop, *arguments):
    return "fit", *arguments, f"--project-dir={shop.folder}", f"--profiles-dir={shop.folder}"


def ranks(seed, column="weight"):
    return {row.value: row.rank for row in read_seed(seed) if row.column_name == column}


def test_ranks_stay_until_an_instruction_or_a_refit_moves_them(shop, seed):
    first_lines = set(seed.read_text().splitlines())
    deliver(shop, "5 kg", "10 KG")
    run(*fit(shop, "raw.parcels", "weight"))
    assert ranks(seed) == {"500 g": 0, "2 kg": 1, "5 kg": 1.5, "10 kg": 2, "10 KG": 2, "?": None}
    assert first_lines < set(seed.read_text().splitlines())

    instruct(seed, reverse=["weight"], overrides={"code": AWKWARD})
    assert "'code' has instructions" in refusal(*fit(shop, "raw.parcels", "weight"))
    instruct(seed, overrides={"code": AWKWARD})
    run(*fit(shop, "raw.codes", "code"))
    instruct(seed, reverse=["weight"], overrides={"code": AWKWARD})
    run(*fit(shop, "raw.parcels", "weight", "--refit"))
    assert ranks(seed) == {"10 KG": 0, "5 kg": 1}
    assert list(ranks(seed, "code")) == AWKWARD


def test_two_tables_share_a_columns_ranks_only_on_purpose(shop, seed):
    before = seed.read_text()
    for options in (["weight"], [], ["--refit"]):
        message = refusal(*fit(shop, "raw.shirts", *options, "--model=small"))
        assert "were fitted on raw.parcels" in message
        assert "--share" in message
    assert seed.read_text() == before

    run(*fit(shop, "raw.shirts", "weight", "--share", "--model=small"))
    deliver(shop, "5 kg")
    run(*fit(shop, "raw.parcels", "weight", "--model=small"))
    assert {"S", "5 kg"} < ranks(seed).keys()


def test_a_seed_that_names_no_source_refuses_only_values_that_do_not_fit(shop, seed):
    write_seed([row.but(state=None) for row in read_seed(seed)], seed)
    assert "is up to date" in run(*fit(shop, "raw.parcels", "weight"))
    assert "nothing in common" in refusal(*fit(shop, "raw.shirts", "weight", "--model=small"))
    deliver(shop, "5 kg")
    run(*fit(shop, "raw.parcels", "weight"))
    assert "were fitted on raw.parcels" in refusal(*fit(shop, "raw.shirts", "--model=small"))


def test_production_needs_only_the_seed_and_orderings_can_start_from_it(shop, seed, project):
    instruct(seed, overrides={"code": AWKWARD})
    run(*fit(shop, "raw.codes"))
    shutil.copytree(seed.parent, project.folder / "seeds")
    shutil.copy(FORMAT_1, project.folder / "seeds/unhooked.csv")
    project.write("seeds/doubled.csv", "column_name,value,rank\ncode,a,1\ncode,a,2\n")
    (declared,) = yaml.safe_load(FORMAT_1.with_suffix(".yml").read_text())["seeds"]
    unhooked = {"name": "unhooked", "config": {"column_types": declared["config"]["column_types"]}}
    project.write_yaml("seeds/unhooked.yml", {"seeds": [unhooked]})
    project.forbid_torch()
    project.write_profile(plugin={})
    start = "start_from=ref('orderings')"
    project.write_models(
        codes="select * from main.raw_codes",
        parcels="select unnest(['5 kg', '10 kg']) as weight, 'null' as code",
        features="{{ bertsort_sql.ordinal_encode(ref('codes'), lookup=ref('orderings')) }}",
        unhooked_features="{{ bertsort_sql.ordinal_encode(ref('codes'), lookup=ref('unhooked')) }}",
        doubled_features="{{ bertsort_sql.ordinal_encode(ref('codes'), lookup=ref('doubled')) }}",
        fresh=f"{{{{ bertsort_sql.orderings(ref('parcels'), ['weight'], {start}) }}}}",
        stored=f"{{{{ bertsort_sql.orderings(ref('parcels'), ['weight', 'code'], {start}) }}}}",
    )
    project.query("create table raw_codes as select unnest(?) as code", [AWKWARD])
    project.query("""
        create table stored as select 'weight' as column_name, '10 kg' as value, 40.0 as rank,
            'quantity' as method, timestamp '2024-01-01' as fitted_at, 1 as format_version""")
    project.dbt("build", succeeds=False)

    assert project.failures().keys() == {"unhooked_features", "doubled_features"}
    assert "gives 'a' two ranks" in project.failures()["doubled_features"]
    assert "loaded without its post-hook" in project.failures()["unhooked_features"]
    assert project.query("from features order by 2") == [(v, n) for n, v in enumerate(AWKWARD)]
    query = "select value, rank from {} where column_name = '{}' order by rank"
    assert project.query(query.format("fresh", "weight")) == [
        ("500 g", 0), ("2 kg", 1), ("5 kg", 1.5), ("10 kg", 2), ("?", None),
    ]  # fmt: skip
    assert project.query(query.format("stored", "weight")) == [("5 kg", 39), ("10 kg", 40)]
    assert project.query(query.format("stored", "code")) == project.query(
        "from features order by 2"
    )


def test_a_mistake_names_its_fix_and_leaves_the_seeds_alone(shop, seed):
    def files():
        return {path: path.read_bytes() for path in shop.folder.glob("[sm]*/*")}

    before = files()
    mistakes = {
        ("raw.parcel",): "Did you mean 'raw.parcels'?",
        ("raw.missing",): "does not exist in this target",
        ("raw.parcels", "wieght"): "Did you mean 'weight'?",
        ("raw.parcels", "weight", "--max-values=2"): "more than 2 distinct values",
        ("raw.parcels", f"--seed={shop.folder}/models/new.csv"): "under one of the `seed-paths`",
        ("raw.parcels", "--target=prod"): "does not have a target named 'prod'",
    }
    for arguments, cause in mistakes.items():
        assert cause in refusal(*fit(shop, *arguments))
    assert "has no dbt_project.yml" in refusal("fit", "raw.parcels", "--project-dir", seed.parent)
    assert files() == before

    shutil.copy(FORMAT_1, seed)
    assert "lacks its post-hook" in refusal(*fit(shop, "raw.parcels"))
    with duckdb.connect(shop.database) as connection:
        assert connection.sql("show tables").fetchall() == [("codes",), ("parcels",), ("shirts",)]
