"""Lookup tables and the incremental models that use them, in real dbt. Rules read every value."""

import pytest

from tests.nights.nightly import INCREMENTAL, ONLY_NEW, Pipeline, call, raw

LOADS = ["1 kg", "2 kg", "3 kg"]


def parcels(n_rows, stars="int", sent="date", loads=LOADS):
    return f"""select id, {loads}[1 + id % 3] as load, (1 + id % 5)::{stars} as stars,
        (date '2024-01-01' + (id % 3)::int)::{sent} as sent from range({n_rows}) as t(id)"""


def orderings(*arguments, table="parcels"):
    return call("orderings", raw(table), *arguments)


def appending(lookup, *arguments):
    encoded = call("ordinal_encode", raw("parcels"), f"'load', ref('{lookup}')", *arguments)
    return INCREMENTAL + encoded + ONLY_NEW


RENUMBERED = ["overridden", "reversed", "refitted"]
MODELS = {
    **{name: orderings("'load'") for name in [*RENUMBERED, "moved"]},
    **{f"by_{name}": appending(name) for name in RENUMBERED},
    "from_before": appending("overridden"),
    "from_before_in_place": appending("overridden", "replace=true"),
    "typed": orderings(["stars", "sent"]),
    "listed": orderings("'stars', overrides={'stars': [5, 4, 3, 2, 1]}"),
    "doubled": orderings("'stars'"),
    "by_typed": call("ordinal_encode", raw("parcels"), ["stars", "sent"], "ref('typed')"),
    "by_listed": call("ordinal_encode", raw("parcels"), "'stars', ref('listed')"),
    "by_doubled": call("ordinal_encode", raw("parcels"), "'stars', ref('doubled')"),
    "unsure": "select * replace (column_name = 'sent' as is_confident) from {{ ref('typed') }}",
}
READ = [name for name in MODELS if name.startswith(("by_", "from_"))]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    pipeline = Pipeline(tmp_path_factory.mktemp("orderings"))
    pipeline.project.write_models(**MODELS)
    test = {"bertsort_sql.orderings_reviewed": {"config": {"severity": "warn"}}}
    pipeline.project.write_yaml(
        "models/tests.yml", {"models": [{"name": "unsure", "data_tests": [test]}]}
    )
    pipeline.load(parcels=parcels(15), others=parcels(3, loads=["7 kg", "8 kg", "9 kg"]))
    first = pipeline.night(read=READ)

    # As a release without the record, and without one rank for a number, would have left things.
    pipeline.engine.query("""
        drop table if exists built.from_before__bertsort_codes;
        drop table if exists built.from_before_in_place__bertsort_codes;
        insert into built.doubled select * replace (
            value || '.0' as value, rank + 0.5 as rank, fitted_at + interval 1 second as fitted_at
        ) from built.doubled""")
    pipeline.load(parcels=parcels(30, "double", "timestamp", ["2 kg", "3 kg", "4 kg"]))
    pipeline.project.write_models(
        overridden=orderings("'load', overrides={'load': ['1 kg', '3 kg', '2 kg', '4 kg']}"),
        reversed=orderings("'load', reverse=['load']"),
        moved=orderings("'load'", table="others"),
    )
    refit = ["--vars", "{bertsort_refit: [refitted]}"]
    strict = pipeline.night("run", "--warn-error", "--select", "reversed", "typed")
    return first, strict, pipeline.night("run", *refit, read=READ)


@pytest.mark.parametrize("lookup", RENUMBERED)
def test_renumbering_is_a_warning_and_stops_an_incremental_model(nights, lookup):
    *_, second = nights
    assert "stored ranks changed" in second.warnings[lookup]
    assert f"by_{lookup}" in second.warnings[lookup]
    assert "--full-refresh" in second.errors[f"by_{lookup}"]


def test_warn_error_stops_on_renumbering_alone(nights):
    _, strict, _ = nights
    assert strict.errors.keys() == {"reversed"}
    assert "stored ranks changed" in strict.errors["reversed"]


def test_a_model_with_no_record_is_checked_by_its_rows_or_says_that_it_cannot_be(nights):
    *_, second = nights
    assert "--full-refresh" in second.errors["from_before"]
    assert "taken on trust" in second.warnings["from_before_in_place"]


def test_a_change_of_type_changes_no_code(nights):
    first, _, second = nights
    for model, code in [("by_typed", "stars_ord"), ("by_typed", "sent_ord")]:
        assert second.column(model, code) == 2 * first.column(model, code)
    assert second.column("by_listed", "stars_ord") == 6 * [4, 3, 2, 1, 0]
    assert not {"typed", "listed"} & second.warnings.keys()


def test_a_number_that_was_stored_at_two_ranks_takes_its_first(nights):
    *_, second = nights
    assert second.column("by_doubled", "stars_ord") == 6 * [0, 1, 2, 3, 4]
    assert "5 stored ranks changed" in second.warnings["doubled"]


def test_a_model_that_turns_to_another_tables_values_says_so(nights):
    assert "were fitted on parcels" in nights[-1].warnings["moved"]


def test_orderings_reviewed_names_the_columns(nights):
    assert "check the order of 'stars' in" in nights[0].warnings["check"]
