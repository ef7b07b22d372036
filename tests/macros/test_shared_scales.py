"""Shared scales, a review and dashboard labels in real dbt. Rules read the values."""

import csv
import io

import pytest

from bertsort_sql.tables.overrides import COLUMN_TYPES
from bertsort_sql.tables.seed import write_seed
from bertsort_sql.tables.seed_cells import escape
from tests.dbt_project import DbtProject
from tests.lookup.test_shared_scales import Table

ANSWERS = """
select * from (values
    (1, '1 kg', '1 kg', '007', 2, 'S'), (2, '5 kg', '9 KG ', 'NA', 1, 'M'),
    (3, '9 kg', 'n/a', 'true', null, 'L'), (4, 'Refused', 'N/A', '=1 ', 2, 'S'),
    (5, null, '5 kg', 'null', 1, 'S')
) as rows(id, a, b, odd, stars, fit)
"""
ODD = ["=1 ", "true", "007", "null", "NA"]
MODELS = {
    "answers": ANSWERS,
    "tonight": "select * replace (stars::double as stars) from {{ ref('answers') }} "
    "union all by name select 6 as id, '3 kg' as b",
    "orderings": "{{ bertsort_sql.orderings(ref('answers'), ['a', 'b', 'odd', 'stars', 'fit'], "
    "share_scales=true, overrides=ref('review')) }}",
    "codes": "{{ bertsort_sql.ordinal_encode(ref('answers'), lookup=ref('orderings')) }}",
    "shown": "{{ bertsort_sql.ordinal_labels(ref('tonight'), lookup=ref('orderings')) }}",
    "shown_by_seed": "{{ bertsort_sql.ordinal_labels(ref('tonight'), 'b', ref('ranks')) }}",
    "scaled": "{{ bertsort_sql.ordinal_encode(ref('answers'), 'b', ref('ranks'), scale=true) }}",
    "continued": "{{ bertsort_sql.orderings(ref('tonight'), ['b'], start_from=ref('ranks')) }}",
    "kept": "{{ config(materialized='incremental') }}"
    "{{ bertsort_sql.ordinal_labels(ref('answers'), 'a', ref('ranks')) }}",
}


def reviewed(name, **arguments):
    config = {"severity": "warn", "store_failures": True}
    return {
        "bertsort_sql.orderings_reviewed": {"name": name, "arguments": arguments, "config": config}
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("scales") / "shop")
    project.write_profile({"model": "small"})
    project.write_models(**MODELS)
    review = io.StringIO()
    rows = [("odd", escape(value), rank, "corrected") for rank, value in enumerate(ODD)]
    csv.writer(review).writerows([COLUMN_TYPES, *rows, ("fit", "", "", "not a scale")])
    project.write("seeds/review.csv", review.getvalue())
    table = Table().fit(
        {"a": "1 kg,5 kg,9 kg", "b": "1 kg,9 KG ,n/a,N/A", "fit": "S,M"},
        not_scales="fit",
        scales={"it's in": ["a", "b"]},
    )
    write_seed(
        [row.but(is_confident=False) for row in table.rows], project.folder / "seeds/ranks.csv"
    )
    tests = [
        reviewed("of_a_table", min_confidence=1),
        reviewed("but_b", min_confidence=1, reviewed=["B"]),
    ]
    ranked = [
        {"bertsort_sql.has_rank": {"name": f"in_{name}", "arguments": {"lookup": f"ref('{name}')"}}}
        for name in ("orderings", "ranks")
    ]
    project.write_yaml(
        "models/schema.yml",
        {
            "seeds": [{"name": "review", "config": {"column_types": COLUMN_TYPES}}],
            "models": [
                {"name": "orderings", "data_tests": tests},
                {"name": "codes", "columns": [{"name": "fit", "data_tests": ranked}]},
            ],
        },
    )
    seed_yaml = project.folder / "seeds/ranks.yml"
    seed_yaml.write_text(f"{seed_yaml.read_text()}    data_tests: [{reviewed('of_a_seed')}]\n")
    project.dbt("build", succeeds=False)
    return project


def test_only_the_incremental_model_fails(built):
    ((name, message),) = built.failures().items()
    assert name == "kept"
    assert "a view or a table" in message


def test_the_review_seed_keeps_its_text_and_takes_a_column_out(built):
    assert [v for (v,) in built.query("select odd from codes order by odd_ord")] == ODD
    assert "fit_ord" not in [row[0] for row in built.query("describe codes")]
    assert [built.results()[test]["status"] for test in ("in_orderings", "in_ranks")] == [
        "pass"
    ] * 2


@pytest.mark.parametrize(
    ("test", "scales"),
    [("of_a_table", ["a", "stars"]), ("but_b", ["stars"]), ("of_a_seed", ["it's in"])],
)
def test_a_scale_is_flagged_once(built, test, scales):
    found = built.query(f"select column_name from main_dbt_test__audit.{test} order by 1")
    assert [name for (name,) in found] == scales


def test_a_seeds_scale_keeps_its_bounds_and_reaches_a_model(built):
    assert built.query("select b_ord from scaled where id < 3 order by id") == [(0,), (1,)]
    placed = "select column_name, rank from continued where value = '3 kg' order by 1"
    assert built.query(placed) == [("a", 0.5), ("b", 0.5)]


@pytest.mark.parametrize("model", ["shown", "shown_by_seed"])
def test_labels_sort_by_step_then_non_answer_then_unknown(built, model):
    assert built.query(f"select b_label, b_sort from {model} order by b_sort") == [
        ("1 kg", 1),
        ("5 kg", 2),
        ("9 kg", 3),
        ("N/A", 4),
        ("N/A", 4),
        ("3 kg", 999998),
    ]


def test_null_sorts_last_and_a_number_is_found_in_any_type(built):
    assert built.query("select distinct stars_label, stars_sort from shown order by 2") == [
        ("1", 1),
        ("2", 2),
        (None, 999999),
    ]
    assert built.query("select a_label, a_sort from shown where id = 4") == [("Refused", 5)]
