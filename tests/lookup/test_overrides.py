"""People have the last word."""

import pytest

from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup import FitRequest
from bertsort_sql.tables.overrides import override_rows
from tests.lookup.lookups import Lookup

WEIGHTS = ["2 kg", "10 kg", "30 kg"]


@pytest.fixture
def no_model():
    return Lookup(model="/no/such/model", offline=True)


def test_an_override_needs_no_model_and_ranks_values_yet_to_come(no_model):
    ranks = no_model.fit(["m ", "S", "", "N/A"], overrides={"x": ["S", "M", "L"]})
    assert ranks == {"S": 0, "M": 1, "m ": 1, "L": 2, "": None, "N/A": None}
    assert [no_model.row(value).was_seen for value in ("S", "L")] == [True, False]


def test_changing_an_override_takes_effect_and_removing_it_moves_nothing(no_model):
    no_model.fit(["S", "L"], overrides={"x": ["S", "Meduim", "L"]})
    assert no_model.fit(["S"], overrides={"x": ["L", "M", "S", "XS"]}) == {
        "L": 0,
        "M": 1,
        "S": 2,
        "XS": 3,
    }
    assert no_model.row("S").scale_max == 3
    before = no_model.rows
    no_model.fit(["S"])
    assert no_model.rows == before


def test_a_longer_override_that_moves_nothing_keeps_the_scale(no_model):
    no_model.fit(["S"], overrides={"x": ["S", "M"]})
    no_model.fit(["S"], overrides={"x": ["S", "M", "L"]})
    assert no_model.row("L").scale_max == 1


def test_a_mapping_pins_ranks_and_may_tie_them(no_model):
    given = {"S": 0, "M": 1.5, "Medium": 1.5, "m": 7, "one size": None}
    assert no_model.fit(["S"], overrides={"x": given}) == given


def test_a_value_that_the_override_lacks_is_placed_and_then_stays(lookup):
    overrides = {"x": WEIGHTS[::-1]}
    expected = {"30 kg": 0, "20 kg": 0.5, "10 kg": 1, "2 kg": 2}
    assert lookup.fit(["20 kg"], overrides=overrides) == expected
    assert "not in the override" in lookup.row("20 kg").note
    before = lookup.rows
    lookup.fit(["20 kg"], overrides=overrides)
    assert lookup.rows == before


def test_a_stored_value_that_a_new_override_lacks_keeps_its_place_and_is_flagged(lookup):
    lookup.fit([*WEIGHTS, "20 kg"])
    ranks = lookup.fit(WEIGHTS, overrides={"x": WEIGHTS}, model="/no/such/model")
    assert ranks == {"2 kg": 0, "10 kg": 1, "20 kg": 1.5, "30 kg": 2}
    assert (lookup.row("20 kg").method, lookup.row("20 kg").is_confident) == ("kept", False)


def test_a_sort_that_disagrees_with_the_stored_order_is_not_trusted(lookup):
    lookup.fit(["50 kg"], overrides={"x": ["10 kg", "2 kg", "30 kg"]})
    assert (lookup.row("50 kg").rank, lookup.row("50 kg").is_confident) == (3, False)


def test_reversing_happens_once_and_can_be_undone(lookup):
    upright = lookup.fit(WEIGHTS)
    for _ in range(2):
        assert lookup.fit(WEIGHTS, reverse=["x"]) == {"30 kg": 0, "10 kg": 1, "2 kg": 2}
    assert lookup.fit(["99 kg"], reverse="X")["99 kg"] == -1
    assert lookup.fit(WEIGHTS) == upright | {"99 kg": 3}


def test_naming_a_non_answer_takes_its_rank_alone_and_can_be_undone(lookup):
    before = lookup.fit(WEIGHTS)
    assert lookup.fit(WEIGHTS, non_answers={"x": ["10 KG"]}) == before | {"10 kg": None}
    assert lookup.fit(WEIGHTS) == before


def test_a_named_non_answer_takes_no_rank_in_a_first_fit(lookup):
    ranks = lookup.fit(["999", "1", "-9", "20"], non_answers={"x": [999, -9]})
    assert ranks == {"1": 0, "20": 1, "999": None, "-9": None}


def test_a_new_hint_sorts_again_and_an_unchanged_one_does_not(lookup):
    lookup.fit(WEIGHTS, overrides={"x": WEIGHTS[::-1]})
    assert lookup.fit(WEIGHTS, hints={"x": "weight"}) == {"2 kg": 0, "10 kg": 1, "30 kg": 2}
    placed = lookup.fit(["20 kg"], hints={"x": "weight"})
    assert placed["20 kg"] == 1.5
    assert lookup.fit(WEIGHTS, hints={"x": "mass of a parcel"}) == placed


def test_an_enum_keeps_its_declared_order_and_its_ranks_as_it_grows(no_model):
    ranks = no_model.fit(["a"], "enum('z', 'a', 'k', 'unknown')", enum_order=["x"])
    assert ranks == {"z": 0, "a": 1, "k": 2, "unknown": None}
    grown = no_model.fit(["a"], "enum('z', 'new', 'a')", enum_order=["x"])
    assert grown == ranks | {"new": 0.5}
    assert no_model.row("new").method == "enum"


def test_turning_to_the_declared_order_renumbers(lookup):
    declared = "enum('10 kg', '2 kg', '30 kg')"
    assert lookup.fit(WEIGHTS, declared) == {"2 kg": 0, "10 kg": 1, "30 kg": 2}
    assert lookup.fit(WEIGHTS, declared, enum_order="x") == {"10 kg": 0, "2 kg": 1, "30 kg": 2}


def test_only_an_enum_has_a_declared_order(lookup):
    with pytest.raises(SettingsError, match="is VARCHAR, not an ENUM"):
        lookup.fit(WEIGHTS, enum_order=["x"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"columns": []}, "'columns' is empty"),
        ({"columns": ["x", "X"]}, "listed twice"),
        ({"overrides": {"y": ["a"]}}, "'y' has instructions but is not among the columns"),
        ({"overrides": {"x": ["a", "a"]}}, "'a' is listed twice"),
        ({"overrides": {"x": [["a"], "b"]}}, "an order is a list of values"),
        ({"overrides": {"x": "a"}}, "an order is a list of values"),
        ({"overrides": {"x": {"a": float("nan")}}}, "finite"),
        ({"overrides": {"x": ["a"]}, "reverse": ["x"]}, "has an override and is reversed"),
        ({"overrides": {"x": ["a"]}, "non_answers": {"x": "A"}}, "both ranked and a non-answer"),
        ({"new_values": "ignore"}, "'place', 'unranked' or 'fail'"),
    ],
)
def test_contradictory_instructions_are_refused(arguments, message):
    with pytest.raises(SettingsError, match=message):
        FitRequest.parse({"columns": ["x"]} | arguments)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"column_name": "x", "value": "a"}], "needs the columns column_name, value and rank"),
        ([{"column_name": "x", "value": 7, "rank": 0}], "column_types"),
        (2 * [{"column_name": "x", "value": "a", "rank": 0}], "lists 'a' twice"),
    ],
)
def test_a_faulty_overrides_table_is_refused(records, message):
    with pytest.raises(SettingsError, match=message):
        override_rows(records)
