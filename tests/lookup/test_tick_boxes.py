"""Answers that tick several boxes are never steps of a scale."""

import pytest

from bertsort_sql.lookup import Observed
from bertsort_sql.lookup.tick_boxes import choices_ticked
from tests.lookup.test_shared_scales import Table


@pytest.mark.parametrize(
    ("values", "last"),
    [
        (["May", "June", "May, June"], ["May", "June"]),
        (["May,June", "june,July"], ["june", "July"]),
        (["Low, or none", "High;", "Low, or none;High;"], ["Low, or none", "High"]),
        (["Rail (tram, train)", "Bus", "Bus, Rail (tram, train)"], ["Bus", "Rail (tram, train)"]),
        (["1 kg", "2 kg", "1 kg | 2 kg"], ["1 kg", "2 kg"]),
        (["Yes", "Yes, often", "No", "No, never"], None),
        (["School", "School, no degree", "College", "College, no degree"], None),
        (["1", "500", "1,500"], None),
        (["6 months", "1 year", "1 year, 6 months"], None),
        (["Jan 1, 2020", "Feb 1, 2020", "Jan 1, 2021", ","], None),
    ],
)
def test_the_choices_are_found(values, last):
    found = choices_ticked(values)
    assert (found and found[values[-1]]) == last


SIZES = {"a": Observed(["S", "M", "L", "S, M"], [], "VARCHAR")}


def test_a_search_passes_over_them_and_says_why():
    assert [(row.value, row.note) for row in Table().fit(SIZES).rows] == [
        (None, "ticks several boxes")
    ]


@pytest.mark.parametrize("nights_before", [0, 1])
def test_in_a_column_that_is_fitted_they_get_no_rank(nights_before):
    table = Table().fit({"a": "S,M,L"}) if nights_before else Table()
    first = table.fit(SIZES, columns="a").rows
    assert table.ranks("a") == {"S": 0, "M": 1, "L": 2, "S, M": None}
    assert (first[-1].method, first[-1].note[:19]) == ("unranked", "ticks several boxes")
    assert table.fit(SIZES, columns="a").rows == first
    assert table.fit(SIZES, overrides={"a": ["S", "S, M", "M", "L"]}).ranks("a")["S, M"] == 1
