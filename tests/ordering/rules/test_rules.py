import random
from pathlib import Path

import pytest
from babel.dates import get_month_names
from hypothesis import given, settings
from hypothesis import strategies as st

from bertsort_sql.ordering.result import CONFIDENT
from bertsort_sql.ordering.rules import read_order

CASES = [
    pytest.param(path.stem, line.split(" | "), id=line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
    if line and not line.startswith("# ")
]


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
        ["A3", "E12", "D7"],
        ["3M", "7-Eleven", "Apple", "Boeing", "Ford"],
    ],
)
def test_words_are_left_to_the_model(values):
    assert read_order(values) is None


@pytest.mark.parametrize(
    "values",
    [
        ["500", "1 kg", "2 kg"],
        ["0.5", "75%", "1"],
        ["3 furlongs", "1 league"],
        ["500-", "100-", "50"],
        ["$5", "€4", "£3"],
        ["100 Mb", "20 MB"],
        ["500 kw", "2 mw"],
        ["800m", "5k", "10k"],
        ["9:58", "1:02:30"],
        ["3.9", "3.10", "3.11"],
        ["1/15", "2/3", "11/30"],
        ["1-100", "5-10", "20-30"],
        ["down 5%", "down 10%"],
        ["Tier 1", "Tier 2", "Tier 3"],
        ["H1 2020", "Q3 2020", "Q1 2021"],
        ["Fall 2022", "Winter 2023", "Spring 2023"],
        ["03/04/2024", "04/03/2024"],
        ["under 1 year", "1-5 years", "never"],
        ["M", "L"],
        ["2", "10", "K"],
        ["18 AWG", "14 AWG", "10 AWG"],
        ["100 Ma", "10 Ma"],
        ["2 Ma", "500 ka"],
        ["q12h", "q6h", "q4h"],
        ["0W-20", "15W-40", "5W-50"],
        ["W51", "W52", "W01", "W02"],
        ["Week 51", "Week 52", "Week 1", "Week 2"],
        ["KW 49", "KW 50", "KW 51", "KW 02", "KW 03"],
        ["12/30", "12/31", "01/01", "01/02"],
        ["30/12", "31/12", "01/01", "02/01"],
        ["12-30", "12-31", "01-01", "01-02"],
        ["30.11.", "15.12.", "20.12."],
        ["97", "98", "99", "00"],
        ["01/02/65", "01/02/72", "01/02/88"],
        ["Jan 65", "Mar 72", "May 88"],
        ["Q1 FY68", "Q1 FY69", "Q1 FY70"],
        ["f/16", "f/2.8"],
        ["AAA", "AA", "C", "D"],
        ["AAA", "C", "CC"],
        ["2 days ago", "3 weeks ago", "1 year ago"],
        ["never", "under 1 year ago", "1-5 years ago", "over 5 years ago"],
        ["250 g", "1,500 kg", "3 kg"],
        ["1,250", "2", "3"],
        ["1010 MB", "1 GB"],
        ["5 mg", "5 kg", "2 Mg"],
        ["1-30", "31-90", "1 year"],
        ["1-14", "15-60", "over 3 months"],
        ["Dec 16 - Dec 22", "Jan 6 - Jan 12"],
        ["Jan-Dec", "Mar-Apr", "May-Jun"],
        ["Fall 2022-23", "Spring 2022-23", "Fall 2023-24"],
        ["Yesterday", "This month", "Next week"],
        ["S (44)", "M (40)", "L (42)"],
        ["Spring Street", "Summer Street", "Winter Street"],
        ["B1", "B2", "B3"],
        ["Priority 1 (1 hour)", "Priority 2 (4 hours)", "Priority 3 (2 days)"],
        ["Mon 9-12", "Mon 1-5", "Tue 9-12"],
        ["Zone 1", "Zone 2", "Zone 3"],
    ],
    ids=" | ".join,
)
def test_what_can_be_read_in_two_ways_is_unsure(values):
    assert read_order(values).confidence < CONFIDENT


@pytest.mark.parametrize(
    "values",
    [
        ["3 widgets", "12 widgets"],
        ["1 osoba", "2 osoby"],
        ["5 V", "12 V"],
        ["800 kg", "950 kg", "1,250 kg"],
        ["$5", "$20", "$1,500"],
        ["+5", "+10", "+25"],
        ["Less than 1 year", "1-2", "3-5"],
        ["8 TO 14: 8 to 14", "15 TO 99: 15+"],
        ["0-9 zorp", "10-19 zorp"],
        ["under 1 year ago", "1-5 years ago", "over 5 years ago"],
    ],
    ids=" | ".join,
)
def test_counts_known_units_and_bands_confidently_ascend(values):
    assert read(values) == values
    assert read_order(values).confidence >= CONFIDENT


@pytest.mark.parametrize(
    "values",
    [
        ["Week 1", "Week 4", "Week 12", "Week 52"],
        ["0%", "5%", "99%"],
        ["01-09", "10-19"],
        ["03/22", "04/22"],
        ["FY28", "FY30", "FY45"],
        ["Jan 1965", "Mar 2045"],
    ],
    ids=" | ".join,
)
def test_what_no_new_year_or_century_explains_stays_confident(values):
    assert read(values) == values
    assert read_order(values).confidence >= CONFIDENT


@pytest.mark.parametrize(
    "line",
    [
        "22:00 | 23:00 | 00:00 | 01:00",
        "22:30 | 07:30",
        "10pm | 11pm | 12am | 1am",
        "6 PM | 9 PM | 12 AM | 3 AM | 6 AM",
        "22:00-23:59 | 00:00-01:59 | 02:00-03:59",
        "6pm-midnight | midnight-6am",
        "10pm-2am | 2am-6am",
        "22h | 23h | 0h | 1h",
        "22h00 | 23h00 | 0h00",
        "23 Uhr | 0 Uhr | 1 Uhr",
        "Hour 22 | Hour 23 | Hour 0",
        "22-24 | 00-02 | 02-04",
        "2200 | 2300 | 0000 | 0100",
        "Nov | Dec | Jan | Feb",
        "Dec | Jan | Mar",
        "Sep | Oct | Nov | Dec | Jan | Feb | Mar | Apr | May | Jun",
        "Sep 1 | Nov 1 | Jan 1 | Mar 1",
        "09/15 | 11/15 | 01/15 | 03/15",
        "novembre | décembre | janvier",
        "11月 | 12月 | 1月",
        "Oct-Dec | Jan-Jun",
        "Nov sales | Dec sales | Jan sales | Feb sales",
        "Month 11 | Month 12 | Month 1",
        "11 | 12 | 01 | 02",
        "Fri | Sat | Sun | Mon",
        "Sun | Mon | Tue | Wed | Thu",
        "Q4 | Q1",
        "Q3 | Q4 | Q1",
        "Quarter 3 | Quarter 4 | Quarter 1",
        "Fall | Winter | Spring",
        "Week 49-52 | Week 1-4",
        " | ".join(f"Week {week}" for week in [*range(40, 53), *range(1, 21)]),
    ],
)
def test_a_part_of_a_cycle_that_straddles_its_start_is_unsure(line):
    values = line.split(" | ")
    reading = read_order(values)
    assert reading.settles(len(values))
    assert reading.confidence < CONFIDENT


@pytest.mark.parametrize(
    "line",
    [
        "09:00 | 12:00 | 17:00",
        "08:00 | 21:00",
        "12:15a | 08:30a | 11:45a | 12:05p | 02:00p | 09:10p",
        " | ".join(f"{hour:02}:00" for hour in range(24) if hour != 3),
        "06:00-14:00 | 14:00-22:00 | 22:00-06:00",
        "00:00-16:00 | 16:00-20:00 | 20:00-24:00",
        "00-16 | 16-20 | 20-24",
        "0:45 | 1:05 | 58:45",
        "1h | 2h | 24h",
        "Jan | Apr | Aug | Dec",
        "Oct | Nov | Dec",
        "Jan 2024 | Feb 2024 | Dec 2024",
        "Mon | Fri",
        "Mon | Wed | Fri | Sun",
        "Mon-Fri | Sat | Sun",
        "Q1 | Q2 | Q3 | Q4",
        "Month 1 | Month 3 | Month 6 | Month 12",
        "1 | 2 | 11 | 12",
    ],
)
def test_a_whole_cycle_or_a_part_that_does_not_straddle_stays_confident(line):
    values = line.split(" | ")
    assert read(values) == values
    assert read_order(values).confidence >= CONFIDENT


@pytest.mark.parametrize(
    "values",
    [
        ["Excellent (0-9)", "Good (10-99)", "Poor (100+)"],
        ["1 year", "2 years", "no limit"],
        ["1 (best)", "2", "3 (worst)"],
    ],
)
def test_words_that_no_rule_knows_go_to_the_model(values):
    assert not read_order(values).settles(len(values))


@pytest.mark.parametrize(
    "values",
    [
        ["10001", "94105", "60601-1234"],
        ["75001", "69002", "13008"],
        ["00123", "04567"],
        ["555-0101", "556-1234"],
        ["10.0.0.2", "192.168.1.1"],
        ["Type I", "Type II", "Type III"],
        ["22", "443", "5432"],
        ["53/udp", "123/udp", "161/udp"],
        ["+1", "+33", "+353"],
        ["TQ 30 80", "TQ 29 81"],
        ["51.51, -0.13", "48.86, 2.35"],
        ["TQ3080", "TQ3181", "TQ2979"],
    ],
)
def test_numbers_that_are_names_are_no_scale(values):
    assert not read_order(values).is_ordinal


def test_one_number_beside_a_zero_is_read():
    assert read(["none", "17"]) == ["none", "17"]


def test_places_below_a_named_first_place_descend():
    assert read(["best", "second best", "third best"]) == ["third best", "second best"]


def test_numbered_names_are_put_in_order_but_are_no_scale():
    stores = ["Store 3", "Store 12", "Store 100"]
    assert read(stores) == stores
    assert not read_order(stores).is_ordinal


@pytest.mark.parametrize("locale", ["ar", "cs", "de", "fi", "hi", "ja", "ru", "sw", "th", "vi"])
def test_months_in_any_language(locale):
    months = [name for _, name in sorted(get_month_names("wide", "stand-alone", locale).items())]
    assert read(months) == months


PIECES = [
    *"0123456789 .,-+<>$%()^'kmvxQXLA/:e²½_",
    "Jan",
    " to ",
    "none",
    "year",
    "443",
    "next day",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), min_size=2, unique=True)
)
def test_a_reading_never_repeats_or_invents_a_value(values):
    reading = read_order(values)
    order = reading.order if reading else []
    assert len(set(order)) == len(order)
    assert set(order) <= set(range(len(values)))
