"""A separate dbt project installs the package from git, and runs on four threads."""

import json
import re

import pytest

from tests.dbt_project import DbtProject, publish

MODELS = {
    "reviews": """
        select
            i as review_id,
            ['M', 'L', 'S'][1 + i % 3] as size,
            ['good', 'poor', 'excellent', 'fair', '?'][1 + i % 5] as rating
        from range(30) as numbers(i)
    """,
    "sales": """
        select
            i as sale_id,
            'customer ' || i % 20 as customer_id,
            (i % 7)::double as price,
            ['web', 'shop', 'phone'][1 + i % 3] as channel,
            if(i < 900, 'train', 'test') as split,
            timestamp '2024-01-01' + to_hours(i) as loaded_at,
            i % 20 + 0.5 * (i % 7) + sin(i) as margin
        from range(1000) as numbers(i)
    """,
    "orderings": "{{ bertsort_sql.orderings(ref('reviews'), ['size', 'rating']) }}",
    "jobs": "select unnest(['nurse', 'plumber', 'lawyer', 'farmer']) as job",
    "job_orderings": "{{ bertsort_sql.orderings(ref('jobs'), ['job']) }}",
    "review_features": "{{ bertsort_sql.ordinal_encode("
    "ref('reviews'), ['size', 'rating'], lookup=ref('orderings')) }}",
    "sale_features": "{{ bertsort_sql.dictionary_encode("
    "ref('sales'), ['customer_id'], weights=ref('id_weights'), fold_key='sale_id') }}",
}
ID_WEIGHTS = """
from bertsort_sql import train_dictionary

def model(dbt, session):
    dbt.config(materialized="table")
    return train_dictionary(dbt, session, dbt.ref("sales"), dbt.config.get("meta"))
"""
SETTINGS = """
models:
  - name: id_weights
    config:
      meta:
        bertsort:
          target: margin
          ids: [customer_id]
          fold_key: sale_id
          numeric: [price]
          nominal: [channel]
          where: split = 'train'
          watermark: loaded_at
          freeze: false
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = DbtProject(tmp_path_factory.mktemp("consumer"), link_package=False)
    url = publish(tmp_path_factory.mktemp("published") / "bertsort_sql.git")
    shop.write_yaml("packages.yml", {"packages": [{"git": url, "revision": "main"}]})
    shop.write_profile(plugin={"model": "small"})
    shop.write_models(**MODELS)
    shop.write("python_models/id_weights.py", ID_WEIGHTS)
    shop.write("python_models/id_weights.yml", SETTINGS)
    shop.dbt("deps")
    with shop.start("build") as process:  # which has loaded no model, and parsed no macro
        shop.first_output, _ = process.communicate()
    assert process.returncode == 0, shop.first_output
    return shop


def test_the_demo_comes_along_but_none_of_its_nodes(shop):
    assert (shop.folder / "dbt_packages/bertsort_sql/seeds/students.csv").exists()
    manifest = json.loads((shop.folder / "target/manifest.json").read_text())
    nodes = [*manifest["nodes"], *manifest["sources"], *manifest["unit_tests"]]
    assert set(nodes) == {f"model.shop.{name}" for name in [*MODELS, "id_weights"]}
    assert manifest["disabled"] == {}
    assert manifest["nodes"]["model.shop.orderings"]["patch_path"] is None  # the demo has one too
    assert "deprecat" not in shop.first_output.lower()


def test_ordinal_codes(shop):
    sizes = dict(shop.query("select distinct size, size_ord from review_features"))
    assert sizes == {"S": 0, "M": 1, "L": 2}
    ratings = dict(shop.query("select distinct rating, rating_ord from review_features"))
    assert ratings.pop("?") is None
    assert sorted(ratings.values()) == [0, 1, 2, 3]
    assert ratings["poor"] < ratings["excellent"]
    assert shop.query("select count(*) from review_features") == [(30,)]


def test_the_lookup_table_says_which_model_decided(shop):
    ((model, revision),) = shop.query(
        "select model, model_revision from orderings where value = 'good'"
    )
    assert (model, len(revision)) == ("distilbert/distilroberta-base", 40)


def test_a_named_column_that_is_not_ordinal_is_fitted_with_a_warning(shop):
    assert shop.query("select count(rank) from job_orderings") == [(4,)]
    assert re.search(r"column 'job' .*does not look ordinal", shop.first_output)


def test_the_model_loads_once_for_all_threads(shop):
    assert shop.first_output.count("loading distilbert") == 1


def test_id_weights(shop):
    ((n_rows, correlation),) = shop.query(
        "select count(*), corr(customer_id_weight, sale_id % 20) from sale_features"
    )
    assert n_rows == 1000
    assert correlation > 0.95


@pytest.mark.parametrize("command", ["run --full-refresh", "docs generate"])  # which compiles
def test_later_commands_sort_nothing_and_import_no_torch(shop, command, tmp_path):
    tables = ["from orderings order by all", "select id, weight from id_weights order by all"]
    before = list(map(shop.query, tables))
    shop.forbid_torch()
    shop.env["BERTSORT_CACHE_DIR"] = str(tmp_path / "new_cache")
    shop.dbt(*command.split())
    assert not (tmp_path / "new_cache").exists()
    assert list(map(shop.query, tables)) == before
