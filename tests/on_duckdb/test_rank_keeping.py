"""A rank never moves by itself. The values are quantities, whose order is beyond dispute."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, VersionError
from bertsort_sql.lookup import read_rows
from tests.on_duckdb.lookups import Lookup

FIRST = ["10 kg", "2 kg", "30 kg"]
RANKS = {"2 kg": 0, "10 kg": 1, "30 kg": 2}


def test_a_first_fit_counts_from_zero_and_leaves_non_answers_out(lookup):
    assert lookup.fit([*FIRST, "?", "", None]) == RANKS | {"?": None, "": None}


def test_a_fit_of_the_same_values_changes_nothing(lookup):
    lookup.fit([*FIRST, "?"])
    before = lookup.rows
    lookup.fit([*FIRST, "?"], model="/no/such/model")
    assert lookup.rows == before


def test_new_values_are_placed_and_vanished_ones_stay(lookup):
    lookup.fit(FIRST)
    fitted_at = lookup.row("2 kg").fitted_at
    ranks = lookup.fit(["20 kg", "1 kg", "100 kg", "n/a"])
    assert ranks == RANKS | {"20 kg": 1.5, "1 kg": -1, "100 kg": 3, "n/a": None}
    assert lookup.row("2 kg").fitted_at == fitted_at < lookup.row("20 kg").fitted_at
    assert {(row.scale_min, row.scale_max) for row in lookup.rows} == {(0, 2)}


@pytest.mark.parametrize("new_values", ["place", "unranked", "fail"])
def test_a_new_spelling_takes_the_known_rank_without_a_sort(lookup, new_values):
    lookup.fit(["très bas", "haut"], overrides={"x": ["très bas", "haut"]})
    spellings = ["TRÈS BAS", " très\u00a0 bas ", unicodedata.normalize("NFD", "très bas")]
    ranks = lookup.fit(spellings, new_values=new_values, model="/no/such/model")
    assert ranks == dict.fromkeys([*spellings, "très bas"], 0) | {"haut": 1}
    assert {row.label for row in lookup.rows} == {"très bas", "haut"}


def test_the_label_is_the_spelling_most_like_the_rest(lookup):
    lookup.fit(["2 KG", "2 kg ", "2 kg", "10 kg", "30 kg"])
    assert lookup.row("2 KG").label == "2 kg"


def test_a_new_value_may_stay_unranked_until_the_choice_changes(lookup):
    lookup.fit(FIRST, new_values="unranked")
    assert lookup.fit(["20 kg"], new_values="unranked") == RANKS | {"20 kg": None}
    waiting = lookup.rows
    assert lookup.row("20 kg").method == "unranked"
    lookup.fit(["20 kg"], new_values="unranked")
    assert lookup.rows == waiting
    assert lookup.fit(["20 kg"]) == RANKS | {"20 kg": 1.5}


def test_a_new_value_may_fail_the_run(lookup):
    lookup.fit(FIRST, new_values="fail")
    with pytest.raises(DataError, match=r"Column 'x' has new values \('20 kg'\)"):
        lookup.fit(["20 kg"], new_values="fail")


def test_a_refit_renumbers_and_forgets(lookup):
    lookup.fit(FIRST)
    assert lookup.fit(["20 kg", "30 kg"], refit=True) == {"20 kg": 0, "30 kg": 1}
    assert lookup.row("20 kg").scale_max == 1


@pytest.mark.parametrize("values", [[], [None]])
@pytest.mark.parametrize("refit", [False, True])
def test_no_values_replace_nothing(lookup, values, refit):
    assert lookup.fit(values, refit=refit) == {}
    lookup.fit(FIRST)
    before = lookup.rows
    lookup.fit(values, refit=refit)
    assert lookup.rows == before


def test_one_value_is_rank_zero(lookup):
    assert lookup.fit(["10 kg"]) == {"10 kg": 0}
    assert lookup.fit(FIRST) == {"2 kg": -1, "10 kg": 0, "30 kg": 1}


def test_a_column_that_leaves_the_list_keeps_its_rows_until_a_refit(lookup):
    lookup.connection.execute("create table source as select unnest([1, 2]) a, unnest([3, 4]) b")
    lookup.fit_table(columns=["a", "b"])
    lookup.fit_table(columns=["A"])
    assert (lookup.ranks("A"), lookup.ranks("b")) == ({"1": 0, "2": 1}, {"3": 0, "4": 1})
    lookup.fit_table(columns=["a"], refit=True)
    assert lookup.ranks("b") == {}


@given(st.lists(st.lists(st.integers(1, 30), max_size=6), min_size=2, max_size=5), st.booleans())
def test_over_any_nights_no_rank_moves_and_the_order_holds(nights, is_reversed):
    lookup, before = Lookup(), {}
    for night in nights:
        ranks = lookup.fit([f"{n} kg" for n in night], reverse=["x"] if is_reversed else [])
        assert before.items() <= ranks.items()
        before = ranks
    found = [int(value.split()[0]) for value in sorted(before, key=before.get)]
    assert found == sorted({n for night in nights for n in night}, reverse=is_reversed)


@pytest.mark.parametrize(
    ("values", "limit", "message"),
    [
        (["a", "b", "c"], {"max_values": 2}, "Column 'x' has more than 2 distinct values"),
        (["a", "b" * 6], {"max_value_length": 5}, "Column 'x' has a value longer than 5"),
    ],
)
def test_limits_refuse_before_a_model_loads(lookup, values, limit, message):
    with pytest.raises(DataError, match=message):
        lookup.fit(values, model="/no/such/model", **limit)


def test_values_at_the_limits_are_fitted(lookup):
    assert lookup.fit(FIRST, max_values=3, max_value_length=5) == RANKS


def test_format_version_1_opens():
    stored = {
        "column_name": "x",
        "value": "S",
        "rank": 0.0,
        "method": "override",
        "confidence": 1.0,
        "is_confident": True,
        "note": None,
        "label": "S",
        "scale_min": 0.0,
        "scale_max": 2.0,
        "was_seen": True,
        "model": None,
        "model_revision": None,
        "fitted_at": "2026-01-02 03:04:05.678",
        "state": '{"reverse": true}',
        "format_version": 1,
    }
    (row,) = read_rows([stored], "orderings")
    assert row.model_dump() == stored | {"fitted_at": row.fitted_at}
    with pytest.raises(VersionError, match=r"format version 2.*Upgrade"):
        read_rows([stored | {"format_version": 2}], "orderings")
    with pytest.raises(DataError, match="orderings exists but is not a lookup table"):
        read_rows([{"id": 1}], "orderings")
