"""Lookup tables through a run of nights in real dbt. Rules read the values, so no model loads."""

import shutil
from types import SimpleNamespace

import duckdb
import pytest

from bertsort_sql import __version__
from tests.dbt_project import REPOSITORY, DbtProject

PROFILE = {"plugin": {"offline": True}, "attach": [{"path": "archive.duckdb", "read_only": True}]}
FIRST = {"2 kg": 0, "10 kg": 1, "30 kg": 2}
GROWN = FIRST | {"20 kg": 1.5, "10 KG ": 1}
SEED = "column_name,value,rank,comment\nsize,007,{},a code\nsize,{{{{ x }}}},{},\nother,a,0,\n"


def orderings(arguments="['load']", relation="ref('parcels')"):
    return f"{{{{ bertsort_sql.orderings({relation}, {arguments}) }}}}"


LOOKUPS = {
    "plain": orderings(),
    "refitted": orderings(),
    "searched": "{{ bertsort_sql.orderings(ref('parcels'), overrides={'size': ['007']}) }}",
    "of_a_source": orderings(relation="source('raw', 'parcels')"),
    "of_a_view": orderings(relation="ref('parcel_view')"),
    "of_a_cte": orderings(relation="ref('parcel_cte')"),
    "of_an_archive": orderings(relation="source('archive', 'parcels')"),
    "seeded": orderings("['size'], overrides=ref('corrections')"),
    "strict": orderings("['load'], new_values='fail'"),
    "bad_model": orderings(),
    "bad_column": orderings(),
    "bad_materialization": orderings(),
}
BROKEN = {
    "bad_model": orderings("['load'], method='paper', model='./no/such/model'"),
    "bad_column": orderings("['lod']"),
    "bad_materialization": orderings() + "{{ config(materialized='view') }}",
}
SCHEMA = {
    "sources": [
        {"name": "raw", "schema": "main", "tables": [{"name": "parcels", "identifier": "raw"}]},
        {
            "name": "archive",
            "database": "archive",
            "schema": "main",
            "tables": [{"name": "parcels"}],
        },
    ],
    "seeds": [{"name": "corrections", "config": {"column_types": {"value": "varchar"}}}],
    "unit_tests": [
        {
            "name": "fits_in_a_unit_test",
            "model": "plain",
            "given": [{"input": "ref('parcels')", "rows": [{"load": "9 m"}, {"load": "10 m"}]}],
            "expect": {"rows": [{"value": "9 m", "rank": 0}, {"value": "10 m", "rank": 1}]},
        }
    ],
}


def load_parcels(shop, loads):
    shop.query(
        "create or replace table raw as "
        "select generate_subscripts($1, 1) as id, unnest($1) as load, '007' as size",
        [loads],
    )


def run_night(shop, *arguments, succeeds=True):
    output = shop.dbt(*arguments, succeeds=succeeds)
    with duckdb.connect(shop.database) as connection:
        tables = {
            name: connection.sql(f"from {name} order by all").to_arrow_table().to_pylist()
            for name in LOOKUPS
        }
    return SimpleNamespace(output=output, failures=shop.failures(), tables=tables)


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    shop = DbtProject(tmp_path_factory.mktemp("nights"))
    with duckdb.connect(shop.folder / "archive.duckdb") as archive:
        archive.execute("create table parcels as select unnest(?) as load", [list(FIRST)])
    shop.write_profile(**PROFILE)
    shop.write_yaml("models/schema.yml", SCHEMA)
    shop.write_models(
        **LOOKUPS,
        parcels="{{ config(materialized='table') }} select * from {{ source('raw', 'parcels') }}",
        parcel_view="select * from {{ ref('parcels') }}",
        parcel_cte="{{ config(materialized='ephemeral') }} select * from {{ ref('parcels') }}",
    )
    nights = SimpleNamespace()

    load_parcels(shop, list(FIRST))
    shop.write("seeds/corrections.csv", SEED.format(0, 1))
    nights.first = run_night(shop, "build")

    load_parcels(shop, ["20 kg", "10 KG ", "30 kg"])
    nights.empty = run_night(shop, "run", "--empty", "--vars", "{bertsort_refit: true}")

    macros = shop.folder / "dbt_packages/bertsort_sql/macros"
    macros.unlink()
    version = shutil.copytree(REPOSITORY / "macros", macros) / "generated/shared.sql"
    version.write_text(version.read_text().replace(__version__, "0.0.1"))
    nights.old_macros = run_night(shop, "run", "--select", "plain", succeeds=False)
    shutil.copy(REPOSITORY / "macros/generated/shared.sql", version)

    shop.write_profile(plugin=None)
    nights.no_plugin = run_night(shop, "run", "--select", "plain", succeeds=False)
    shop.write_profile(**PROFILE)

    # This night searches, places, overrides and refits, so it is the one to do without torch.
    shop.forbid_torch()
    shop.write("seeds/corrections.csv", SEED.format(1, 0))
    shop.write_models(**BROKEN)
    refit = ["--vars", "{bertsort_refit: [refitted, bad_model]}"]
    nights.second = run_night(shop, "build", "--full-refresh", *refit, succeeds=False)
    return nights


def ranks(night, table, column="load"):
    return {r["value"]: r["rank"] for r in night.tables[table] if r["column_name"] == column}


@pytest.mark.parametrize("table", ["plain", "searched", "of_a_source", "of_a_view", "of_a_cte"])
def test_ranks_outlast_new_data_and_a_full_refresh(nights, table):
    assert ranks(nights.first, table) == FIRST
    assert ranks(nights.second, table) == GROWN


def test_progress_is_printed_once(nights):
    assert "placed the new values" in nights.second.output
    assert "INFO:bertsort_sql" not in nights.second.output


def test_a_read_only_database_can_be_fitted_from(nights):
    assert ranks(nights.first, "of_an_archive") == FIRST


def test_a_search_records_what_it_passed_over(nights):
    notes = [row["note"] for row in nights.first.tables["searched"] if row["column_name"] == "id"]
    assert notes == ["not text: BIGINT"]


def test_only_the_named_model_is_refitted(nights):
    assert ranks(nights.second, "refitted") == {"10 KG ": 0, "20 kg": 1, "30 kg": 2}


def test_a_changed_seed_takes_effect_at_the_next_run(nights):
    assert ranks(nights.first, "seeded", "size") == {"007": 0, "{{ x }}": 1}
    assert ranks(nights.second, "seeded", "size") == {"007": 1, "{{ x }}": 0}
    assert "seeded does not fit other" in nights.first.output


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("strict", "Column 'load' has new values ('20 kg')"),
        ("bad_model", "Cannot load the model './no/such/model'"),
        ("bad_column", "Did you mean 'load'?"),
        ("bad_materialization", "Remove materialized='view'"),
    ],
)
def test_a_failed_fit_says_why_and_leaves_the_table(nights, table, message):
    assert message in nights.second.failures[table]
    assert nights.second.tables[table] == nights.first.tables[table]


def test_one_failure_brings_no_others(nights):
    assert set(nights.second.failures) == {"strict", *BROKEN}


def test_an_empty_run_changes_nothing_even_under_a_refit(nights):
    assert nights.empty.tables == nights.first.tables


@pytest.mark.parametrize(
    ("night", "message"),
    [
        ("no_plugin", "- module: bertsort_sql.plugin"),
        ("old_macros", f"macros are version 0.0.1 and the Python package is version {__version__}"),
    ],
)
def test_a_faulty_setup_says_why_and_leaves_every_table(nights, night, message):
    assert message in getattr(nights, night).output
    assert getattr(nights, night).tables == nights.first.tables
