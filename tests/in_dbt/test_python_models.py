"""A weights table's life under real dbt. Each fixture is one run, and builds on the one before."""

import shutil
import time

import duckdb
import numpy as np
import pytest

from tests.dbt_project import DbtProject
from tests.dictionary.fitting import NETWORK, SETTINGS, bucket, sales

PYTHON_MODEL = """
import os, pathlib, time
from bertsort_sql import train_dictionary

def model(dbt, session):
    dbt.config(materialized="table")
    weights = train_dictionary(dbt, session, dbt.ref("sales"), dbt.config.get("meta"))
    if os.environ.get("FAULT") == "exception":
        return weights.filter("kind <> 'model' or error('the disk is full')")
    if os.environ.get("FAULT") == "hang":
        def hang(kind: str) -> bool:
            pathlib.Path("storing").touch()
            time.sleep(600)
        session.create_function("hang", hang, side_effects=True)
        return weights.filter("kind <> 'model' or hang(kind)")
    return weights
"""
SCORES = """
from bertsort_sql import score_dictionary

def model(dbt, session):
    dbt.config(materialized="table")
    return score_dictionary(session, dbt.ref("sales"), dbt.ref("online"))
"""
WEIGHTS = {
    "online": {**NETWORK, "ids": ["customer", "product"], "watermark": "day"},
    "frozen": {"freeze": True},
    "tiers": {"target": "tier", "where": "channel <> 'phone'"},
}


def encode(weights, more="fold_key='sale_id'", relation="source('raw', 'all_sales')"):
    arguments = f"{relation}, ['customer'], weights=ref('{weights}'), {more}"
    return f"{{{{ bertsort_sql.dictionary_encode({arguments}) }}}}"


def arrive(project, last_day):
    project.query(f"create or replace table arrived as from all_sales where day <= {last_day}")


def stored(project):
    return {name: project.query(f"from {name} order by all") for name in WEIGHTS}


def rows_learned(project, name):
    ((n_rows,),) = project.query(f"""select sum(n_rows) from {name}
        where id_column = 'customer' and coalesce(class, 'top') = 'top'""")
    return n_rows


def continued(project, folder):
    """A copy of the project, so that tests may run in any order."""
    shutil.copytree(project.folder, folder, symlinks=True, dirs_exist_ok=True)
    return DbtProject(folder, link_package=False)


@pytest.fixture(scope="module")
def never_fitted(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("never_fitted"))
    rows = sales()
    rows.loc[::50, "customer"] = None
    rows.loc[1990:, "customer"] = "stranger"
    with duckdb.connect(project.database) as connection:
        connection.from_df(rows).create("all_sales")
    arrive(project, 4)
    for name in WEIGHTS:
        project.write(f"python_models/{name}.py", PYTHON_MODEL)
    project.write("python_models/scores.py", SCORES)
    tables = [{"name": "all_sales"}, {"name": "arrived"}]
    project.write_yaml(
        "models/schema.yml",
        {
            "sources": [{"name": "raw", "schema": "main", "tables": tables}],
            "models": [
                {"name": name, "config": {"meta": {"owner": "x", "bertsort": SETTINGS | settings}}}
                for name, settings in WEIGHTS.items()
            ],
        },
    )
    project.write_models(
        sales="{{ config(materialized='table') }} select * from {{ source('raw', 'arrived') }}",
        mixed=encode("online"),
        all_new=encode("online", "fold_key=none"),
        by_class=encode("tiers"),
    )
    project.dbt("run", "--empty")
    return project


@pytest.fixture(scope="module")
def fitted(never_fitted, tmp_path_factory):
    project = continued(never_fitted, tmp_path_factory.mktemp("fitted"))
    project.dbt("run")
    return project


@pytest.fixture
def project(fitted, tmp_path):
    return continued(fitted, tmp_path)


def expected_weights(project, table, is_trained, label=None):
    entries = project.query(
        f"""select id, (weight, fold_weights) from {table}
        where id_column = 'customer' and class is not distinct from ?""",
        [label],
    )
    rows = project.query(f"select sale_id, customer, {is_trained} from all_sales order by 1")
    found = []
    for key, customer, trained in rows:
        full, folds = dict(entries).get(customer, (0, [0]))
        found.append((folds[bucket(str(key), len(folds))] if trained else full,))
    return found


def test_a_first_empty_run_leaves_empty_tables_with_their_columns(never_fitted):
    assert stored(never_fitted) == {name: [] for name in WEIGHTS}
    assert never_fitted.query("select customer_weight from mixed") == []
    assert never_fitted.query("select prediction from scores") == []


def test_trained_rows_get_their_folds_weights_and_new_rows_the_full_ones(fitted):
    mixed, all_new = (
        fitted.query(f"select customer_weight from {name} order by sale_id")
        for name in ("mixed", "all_new")
    )
    assert mixed == expected_weights(fitted, "online", "day <= 4")
    assert all_new == expected_weights(fitted, "online", "false")
    assert mixed[0] != all_new[0] != (0,), "the NULL ID has weights of its own"
    assert mixed[-1] == (0,)


def test_each_class_gets_a_column_and_where_tells_trained_rows_apart(fitted):
    for label in ("low", "mid", "top"):
        found = fitted.query(f"select customer_weight_{label} from by_class order by sale_id")
        assert found == expected_weights(fitted, "tiers", "channel <> 'phone'", label)


def test_the_network_scores_rows_into_a_table(fitted):
    predicted, actual = np.array(fitted.query("select prediction, margin from scores")).T
    assert len(predicted) == 1000
    assert np.square(predicted - actual).mean() < actual.var() / 5


def test_runs_with_nothing_to_learn_change_nothing_and_import_no_torch(project):
    before = stored(project)
    project.forbid_torch()
    project.dbt("run", "--full-refresh", "--exclude", "scores")
    assert stored(project) == before
    arrive(project, 9)
    project.dbt("run", "--empty", "--vars", "{bertsort_refit: true}")
    assert stored(project) == before


def test_after_an_exception_and_a_kill_the_next_run_learns_what_they_would_have(project):
    before = stored(project)
    arrive(project, 9)
    project.env["FAULT"] = "exception"
    assert "the disk is full" in project.dbt("run", "--select", "+online", succeeds=False)
    assert stored(project) == before

    project.env["FAULT"] = "hang"
    with project.start("run", "--select", "online") as process:
        while not (project.folder / "storing").exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.05)
        process.kill()
    assert stored(project) == before

    del project.env["FAULT"]
    project.dbt("run", "--select", *WEIGHTS)
    trained = project.query("select run, value from online where metric = 'rows_trained'")
    assert sorted(trained) == [(1, 1000), (2, 1000)]
    assert stored(project)["frozen"] == before["frozen"]
    # The view was not rebuilt, yet it knows that the later rows are now trained on.
    mixed = project.query("select customer_weight from mixed order by sale_id")
    assert mixed == expected_weights(project, "online", "true")


def test_a_refit_starts_the_named_model_afresh_and_mistakes_keep_the_others(project):
    before = stored(project)
    arrive(project, 9)
    project.query("update arrived set tier = 'top', price = if(day = 9, 'inf', price)")
    project.write_models(
        other_key=encode("frozen", "fold_key='day'"),
        no_key="{% if execute %}" + encode("frozen", "") + "{% endif %} -- {{ ref('frozen') }}"
        "{{ source('raw', 'all_sales') }}",
    )
    project.dbt("run", "--vars", "{bertsort_refit: [frozen]}", succeeds=False)
    messages = {name: result["message"] for name, result in project.results().items()}
    assert "'price' is infinite" in messages["online"]
    assert "'tier' is constant" in messages["tiers"]
    assert "was trained with 'sale_id'" in messages["other_key"]
    assert "fold_key is required" in messages["no_key"]
    assert rows_learned(project, "frozen") == 2000
    assert {**stored(project), "frozen": before["frozen"]} == before
