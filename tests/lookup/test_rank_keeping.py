"""A rank never moves by itself. The values are quantities, whose order is beyond dispute."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, VersionError
from bertsort_sql.lookup import read_rows
from bertsort_sql.ordering import Sorter
from tests.lookup.lookups import Lookup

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


def test_a_range_spelled_another_way_shares_its_rank_at_once_or_later(lookup):
    first = lookup.fit(["18-29", "18 - 29", "30-44", "45-59"])
    assert first == {"18-29": 0, "18 - 29": 0, "30-44": 1, "45-59": 2}
    assert lookup.fit(["30–44"], new_values="fail") == first | {"30–44": 1}


def test_spellings_that_a_table_ranks_apart_stay_so_until_the_override_changes(lookup):
    order = {"x": ["low", "very high"]}
    lookup.fit(["low", "very high"], overrides=order)
    lookup.rows.append(lookup.row("very high").but(value="very_high", rank=2.0, method="model"))
    assert lookup.fit(["very_high"], overrides=order)["very_high"] == 2
    assert lookup.fit(["very_high"], overrides={"x": ["very high", "low"]})["very_high"] == 0


def test_a_likely_typo_is_pointed_out_and_not_merged(lookup):
    order = {"x": ["ordered", "shipped", "delivered"]}
    ranks = lookup.fit(["shipped", "shiped"], overrides=order)
    assert ranks["shiped"] != ranks["shipped"]
    assert "may be a typo for 'shipped'" in lookup.row("shiped").note
    assert not lookup.row("shiped").is_confident


def test_a_columns_name_is_its_hint_and_moves_no_stored_rank(lookup, monkeypatch):
    hints, order = [], Sorter.order

    def spy(sorter, values, **options):
        hints.append(options["hint"])
        return order(sorter, values, **options)

    monkeypatch.setattr(Sorter, "order", spy)
    lookup.connection.execute(
        "create table source as select unnest(?) as parcel_weight, parcel_weight as q17", [FIRST]
    )
    lookup.fit_table(columns=["parcel_weight"], model="small")
    lookup.fit_table(columns=["parcel_weight", "q17"], model="default", refit=True)
    assert hints == ["parcel weight", "parcel weight", None]
    stored = lookup.rows = [row.but(rank=-row.rank) for row in lookup.rows]
    lookup.fit_table(columns=["parcel_weight", "q17"])
    assert {(r.value, r.rank) for r in lookup.rows} == {(r.value, r.rank) for r in stored}


@pytest.mark.parametrize(
    ("before", "after"),
    [("int", "double"), ("decimal(3, 1)", "decimal(4, 2)"), ("float", "int"), ("double", "text")],
)
def test_a_number_is_one_value_in_any_type(lookup, before, after):
    lookup.fit(["1", "2", "10"], before)
    ranks = lookup.fit(["1", "2", "10", "5"], after)
    assert {(float(value), rank) for value, rank in ranks.items()} == {
        (1, 0), (2, 1), (5, 1.5), (10, 2),
    }  # fmt: skip


def test_a_moment_is_one_value_in_any_zone(lookup):
    moments = ["2024-01-01 00:00:00+00", "2024-01-01 00:30:00+00"]
    order = {"x": moments}
    lookup.fit(moments, "timestamptz", overrides=order)
    lookup.connection.execute("set timezone = 'Asia/Tokyo'")
    ranks = lookup.fit(moments, "timestamptz", new_values="fail")
    assert ranks["2024-01-01 09:30:00+09"] == 1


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
