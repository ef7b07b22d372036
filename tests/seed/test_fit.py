"""`bertsort-sql fit` through a DuckDB profile without the plugin. Rules read every set.

Each fit runs dbt three times, so what needs no dbt is in test_two_tables.py.
"""

import shutil

import duckdb
import pytest
import yaml

from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import refusal, run
from tests.dbt_project import DbtProject
from tests.seed.instructions import FORMAT_1, instruct

AWKWARD = ["null", "007", "", "it's", "back\\", "two\nlines", "-", "%27"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("seed_fit"))
    project.write_profile(keep_open=False)
    tables = [{"name": name} for name in ("parcels", "codes", "missing")]
    project.write_yaml(
        "models/sources.yml", {"sources": [{"name": "raw", "schema": "main", "tables": tables}]}
    )
    arguments = "source('raw', 'codes'), lookup=ref('orderings')"
    project.write_models(features=f"{{{{ bertsort_sql.ordinal_encode({arguments}) }}}}")
    project.query("create table codes as select unnest(?) as code", [AWKWARD])
    weights = ["500 g", "2 kg", "10 kg", "?"]
    project.query("create table parcels as select unnest(?) as weight", [weights])
    return project


@pytest.fixture(scope="module")
def seed(shop):
    """Fitted on two tables, in a project whose model referred to it before it was there."""
    assert "500 g < 2 kg < 10 kg" in run(*fit(shop, "raw.parcels", "weight"))
    seed = shop.folder / "seeds/orderings.csv"
    instruct(seed, overrides={"code": AWKWARD})
    run(*fit(shop, "raw.codes"))
    return seed


def fit(shop, *arguments):
    return "fit", *arguments, f"--project-dir={shop.folder}", f"--profiles-dir={shop.folder}"


def test_values_and_instructions_come_through_dbt_unchanged(seed):
    values = ["500 g", "2 kg", "10 kg", "?", *AWKWARD]
    assert [row.value for row in read_seed(seed)] == values
    assert read_seed(seed)[0].read_state()["sources"] == ["raw.parcels"]


def test_production_needs_only_the_seed_and_orderings_can_start_from_it(seed, project):
    shutil.copytree(seed.parent, project.folder / "seeds")
    shutil.copy(FORMAT_1, project.folder / "seeds/unhooked.csv")
    project.write("seeds/doubled.csv", "column_name,value,rank\ncode,a,1\ncode,a,2\n")
    (declared,) = yaml.safe_load(FORMAT_1.with_suffix(".yml").read_text())["seeds"]
    unhooked = {"name": "unhooked", "config": {"column_types": declared["config"]["column_types"]}}
    shutil.copy(seed, project.folder / "seeds/ranks.csv")  # as if migrated, under its old YAML
    project.write_yaml("seeds/old.yml", {"seeds": [unhooked, declared]})
    project.write_profile(plugin={})
    start = "start_from=ref('orderings')"
    project.write_models(
        codes="select * from main.raw_codes",
        parcels="select unnest(['5 kg', '10 kg']) as weight, 'null' as code",
        features="{{ bertsort_sql.ordinal_encode(ref('codes'), lookup=ref('orderings')) }}",
        migrated="{{ bertsort_sql.ordinal_encode(ref('codes'), lookup=ref('ranks')) }}",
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
    for table in ("features", "migrated"):
        assert project.query(f"from {table} order by 2") == [(v, n) for n, v in enumerate(AWKWARD)]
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
        ("raw.parcels", "weight", "--max-values=2"): "more than 2 distinct values",
        ("raw.parcels", f"--seed={shop.folder}/models/new.csv"): "under one of the `seed-paths`",
        ("raw.parcels", "--target=prod"): "does not have a target named 'prod'",
    }
    for arguments, cause in mistakes.items():
        assert cause in refusal(*fit(shop, *arguments))
    assert "has no dbt_project.yml" in refusal("fit", "raw.parcels", "--project-dir", seed.parent)
    assert files() == before
    with duckdb.connect(shop.database) as connection:
        assert connection.sql("show tables").fetchall() == [("codes",), ("parcels",)]
