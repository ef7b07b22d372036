"""What dbt's log says of unsure orders and of values with no rank."""

import pytest

from tests.nights.nightly import INCREMENTAL, ONLY_NEW, VIEW, Pipeline, call, raw

RANKS = """column_name,value,rank,status,confidence,scale
load,1 kg,0,sure,1,
load,2 kg,1,sure,1,
load,n/a,,non-answer,,
stars,1,0,sure,1,
stars,2,1,sure,1,
tier,Tier 1,0,unsure,0.5,
tier,Tier 2,1,unsure,0.5,
"""
SEED = "lookup=ref('ranks')"
PARCELS = raw("parcels")
IN_A_CTE = f"with rows_so_far as (select * from {{{{ {PARCELS} }}}}) "
NAMING_VALUES = {
    "plain": call("ordinal_encode", PARCELS, ["load", "stars"], SEED),
    "in_place": call("ordinal_encode", "ref('viewed')", ["load", "stars"], SEED, "replace=true"),
    "of_a_cte": IN_A_CTE + call("ordinal_encode", "'rows_so_far'", ["load", "stars"], SEED),
    "appended": INCREMENTAL + call("ordinal_encode", PARCELS, ["load", "stars"], SEED) + ONLY_NEW,
    "labelled": call("ordinal_labels", PARCELS, ["load", "stars"], SEED),
    "labelled_cte": IN_A_CTE + call("ordinal_labels", "'rows_so_far'", "'load'", SEED),
    "one_code": f"select load, {call('ordinal_code', repr('load'), SEED)} as load_ord "
    f"from {{{{ {PARCELS} }}}}",
}
MODELS = NAMING_VALUES | {
    "viewed": f"{VIEW} select * from {{{{ {PARCELS} }}}}",
    "unweighed": "{{ config(materialized='ephemeral') }} "
    f"select '7 kg' as load, stars from {{{{ {PARCELS} }}}}",
    "replaced": call("ordinal_encode", "ref('unweighed')", ["load", "stars"], SEED, "replace=true"),
    "handled": call("ordinal_encode", PARCELS, "'load'", SEED, "unknown_code=-999"),
    "by_seed": call("ordinal_encode", PARCELS, "'tier'", SEED),
    "fitted": call("orderings", PARCELS, ["load", "tier"]),
    "by_model": call("ordinal_encode", PARCELS, ["load", "tier"], "ref('fitted')"),
    "accepted": call("orderings", PARCELS, "'tier'"),
    "settled": call("orderings", PARCELS, "'tier'"),
    "whole_ranks": "select 'tier' as column_name, unnest(['Tier 1', 'Tier 2']) as value, 2 as rank",
    "rounded": call("orderings", PARCELS, "'tier', overrides=ref('whole_ranks')"),
}


def parcels(n_rows, loads, stars):
    return f"""select id, {loads}[1 + id % {len(loads)}] as load, (1 + id % 2)::{stars} as stars,
        'Tier ' || (1 + id % 2) as tier from range({n_rows}) as t(id)"""


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    pipeline = Pipeline(tmp_path_factory.mktemp("doubts"))
    project = pipeline.project
    project.write_models(**MODELS)
    project.write("seeds/ranks.csv", RANKS)
    accepts = {"bertsort_sql.orderings_reviewed": {"arguments": {"reviewed": ["tier"]}}}
    project.write_yaml(
        "models/tests.yml", {"models": [{"name": "accepted", "data_tests": [accepts]}]}
    )
    pipeline.load(parcels=parcels(6, ["1 kg", "2 kg", "n/a"], "int"))
    first = pipeline.night()

    pipeline.load(parcels=parcels(12, ["1 KG", "9 kg */", "N/A", "5 kg"], "double"))
    project.write_models(
        settled=call("orderings", PARCELS, "'tier', overrides={'tier': ['Tier 1', 'Tier 2']}")
    )
    second = pipeline.night("run", "--exclude", "fitted", read=["labelled"])

    project.write_models(fitted=call("orderings", PARCELS, "'tier'"))
    return first, second, pipeline.night("run", "--select", "fitted")


def test_an_unsure_order_is_named_until_it_is_settled(nights):
    first, second, later = nights
    assert not first.errors | second.errors
    assert first.warnings.keys() == {"fitted", "settled", "by_seed", "rounded", "replaced"}
    for said in (first.warnings["fitted"], later.warnings["fitted"], first.warnings["settled"]):
        assert "the order of 'tier' is unsure" in said
    assert not {"settled", "accepted"} & second.warnings.keys()


def test_a_model_names_an_unsure_order_that_nothing_else_in_the_run_does(nights):
    second = nights[1]
    assert "the order of 'tier' in ranks is unsure" in second.warnings["by_seed"]
    assert "the order of 'tier' in fitted is unsure" in second.warnings["by_model"]


@pytest.mark.parametrize("model", NAMING_VALUES)
def test_a_value_with_no_rank_is_named(nights, model):
    said = nights[1].warnings[model]
    assert """'load' has values that got no code, for want of a rank: "5 kg", "9 kg */".""" in said
    assert "stars" not in said
    assert ("--full-refresh" in said) == (model == "appended")


def test_a_replaced_column_with_no_code_is_named_behind_an_ephemeral_model(nights):
    assert "no row got a code in 'load'" in nights[0].warnings["replaced"]
    assert "stars" not in nights[0].warnings["replaced"]


def test_another_spelling_has_its_label(nights):
    assert nights[1].column("labelled", "load_sort")[:4] == [1, 999998, 3, 999998]


def test_a_code_for_unknown_values_says_that_they_are_expected(nights):
    assert "handled" not in nights[1].warnings


def test_ranks_that_a_seed_may_have_rounded_together_are_named(nights):
    assert "two values of tier one rank" in nights[0].warnings["rounded"]
