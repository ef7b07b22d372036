import calendar
import random
from itertools import pairwise
from pathlib import Path

import pytest
from babel.dates import get_month_names
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.ordering.rules import read_order

CASES = [
    pytest.param(path.stem, line.split(" | "), id=line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
    if line and not line.startswith("# ")
]
edges = st.lists(st.integers(1, 999), min_size=2, max_size=8, unique=True).map(sorted)


def read(values):
    shuffled = random.Random(0).sample(values, len(values))
    reading = read_order(shuffled)
    return reading and [shuffled[i] for i in reading.order]


@pytest.mark.parametrize(("method", "values"), CASES)
def test_cases_are_read_in_order(method, values):
    assert read(values) == values
    assert read_order(values).method == method


@pytest.mark.parametrize(
    "values",
    [
        ["red", "green", "blue"],
        ["low", "medium", "high"],
        ["April", "Maria", "Sofia", "Olga"],
        ["3M", "7-Eleven", "Apple", "Boeing", "Ford"],
    ],
)
def test_words_are_left_to_the_model(values):
    assert read_order(values) is None


def test_places_below_a_named_first_place_descend():
    assert read(["best", "second best", "third best"]) == ["third best", "second best"]


def test_numbered_names_are_put_in_order_but_are_no_scale():
    stores = ["Store 3", "Store 12", "Store 100"]
    assert read(stores) == stores
    assert not read_order(stores).is_ordinal


@given(
    edges,
    st.sampled_from(["{}", "${}k", "{} kg", "£{},000", "{}%", "{},5 €"]),
    st.sampled_from(["-", " - ", " to ", "–"]),
    st.sampled_from([("<{}", ">{}"), ("Under {}", "{} or more"), ("less than {}", "{}+")]),
)
def test_any_bands_ascend(cuts, amount, dash, ends):
    written = [amount.format(cut) for cut in cuts]
    bands = [dash.join(pair) for pair in pairwise(written)]
    values = [ends[0].format(written[0]), *bands, ends[1].format(written[-1])]
    assert read(values) == values


@given(st.sets(st.integers(-(10**20), 10**20), min_size=2, max_size=10))
def test_integers_ascend(numbers):
    values = [str(number) for number in sorted(numbers)]
    assert read(values) == values


@given(st.sets(st.floats(allow_nan=False), min_size=2, max_size=10))
def test_floats_ascend(numbers):
    values = [repr(number) for number in sorted(numbers)]
    assert read(values) == values


@given(st.sets(st.dates(), min_size=2, max_size=8))
def test_dates_ascend(dates):
    values = [date.isoformat() for date in sorted(dates)]
    assert read(values) == values


@given(st.sets(st.tuples(st.integers(1990, 2030), st.integers(1, 12)), min_size=2, max_size=8))
def test_month_years_ascend(months):
    values = [f"{calendar.month_abbr[month]}-{year}" for year, month in sorted(months)]
    assert read(values) == values


@pytest.mark.parametrize("locale", ["ar", "cs", "de", "fi", "hi", "ja", "ru", "sw", "th", "vi"])
def test_months_in_any_language(locale):
    months = [name for _, name in sorted(get_month_names("wide", "stand-alone", locale).items())]
    assert read(months) == months


@given(st.lists(st.text("0123456789 .,-+<>$%kmQXLA/:e²½", min_size=1), min_size=2, unique=True))
def test_a_reading_never_repeats_or_invents_a_value(values):
    reading = read_order(values)
    order = reading.order if reading else []
    assert len(set(order)) == len(order)
    assert set(order) <= set(range(len(values)))
