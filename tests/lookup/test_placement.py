import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.lookup.placement import NoRoomError, place


def order(text):
    return {letter: position for position, letter in enumerate(text)}


@pytest.mark.parametrize(
    ("fixed", "guide", "expected"),
    [
        ("", "abc", {"a": 0, "b": 1, "c": 2}),
        ("abd", "abcd", {"c": 1.5}),
        ("ae", "abcde", {"b": 0.25, "c": 0.5, "d": 0.75}),
        ("cd", "abcdef", {"a": -2, "b": -1, "e": 2, "f": 3}),
        ("dca", "abcde", {"b": 1.5, "e": -1}),  # the stored order runs the other way
        ("abcef", "bacdef", {"d": 2.5}),  # the guide is wrong elsewhere
    ],
)
def test_new_values_go_between_their_neighbours_or_beyond_the_ends(fixed, guide, expected):
    assert place(order(fixed), order(guide)) == expected


def test_one_stored_value_cannot_show_a_direction():
    assert place({"a": 0}, order("ab")) == {"b": 1}
    assert place({"a": 0}, order("ab"), descending=True) == {"b": -1}


def test_values_that_the_guide_ties_share_a_rank():
    assert place(order("ac"), {"a": 0, "b": 1, "B": 1, "c": 2}) == {"b": 0.5, "B": 0.5}


def test_neighbours_with_no_number_between_them_are_refused():
    with pytest.raises(NoRoomError):
        place({"a": 1.0, "c": math.nextafter(1.0, 2)}, order("abc"))


@given(st.permutations("abcdefghijkl"), st.integers(1, 4))
def test_any_arrival_order_ends_in_the_guides_order(arrivals, batch):
    ranks = {}
    for end in range(batch, len(arrivals) + batch, batch):
        ranks |= place(ranks, order(sorted(arrivals[:end])))
    assert sorted(ranks, key=ranks.get) == sorted(arrivals)


@given(st.permutations("abcdefgh"), st.permutations("abcdefghijkl"))
def test_under_any_guide_each_new_value_gets_a_rank_of_its_own(stored, guide):
    placed = place(order(stored), order(guide))
    assert set(placed) == set("ijkl")
    assert len({*placed.values(), *range(8)}) == 12
