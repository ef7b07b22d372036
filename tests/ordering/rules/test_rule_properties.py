"""Writes quantities of a known order in many notations, some with a part that no rule knows."""

import calendar
from datetime import date, timedelta
from fractions import Fraction
from itertools import pairwise

from babel.numbers import format_decimal
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bertsort_sql.ordering.result import CONFIDENT
from bertsort_sql.ordering.rules import read_order

seeded = settings(derandomize=True, max_examples=60, deadline=None)

# Each way to write a number, and what it multiplies that number by.
MEASURES = [
    {"{} mm": 0.001, "{}cm": 0.01, "{} km": 1000, "{} in": 0.0254, "{} ft": 0.3048, '{}"': 0.0254},
    {"{} sec": 1, "{} min": 60, "{}h": 3600, "{} days": 86_400, "{} weeks": 604_800},
    {"{} Tage": 1, "{} Wochen": 7, "{} Monate": 30.44, "{} Jahre": 365.25},
    {"{} mg": 0.001, "{} g": 1, "{}kg": 1000, "{} oz": 28.35, "{} lbs": 453.6},
    {"{} mV": 0.001, "{} V": 1, "{} kV": 1000},
    {"{} KB": 1e3, "{}MB": 1e6, "{} GB": 1e9},
    {"${}": 1, "${}K": 1e3, "${}MM": 1e6, "${} billion": 1e9, "-${}": -1, "$-{}": -1, "(${})": -1},
    {"{} times a year": 1, "{}x/month": 12, "{} times per week": 52.2, "{} times daily": 365.25},
    {"down {}%": -1, "up {}%": 1},
    {"UTC-{}": -1, "UTC+{}": 1},
]
UNKNOWN_PARTS = ["{} zorp", "zorp {}", "{}q", "{} †", "¬{}", "{} (blin)", "{}!", "{} x 7", "{}-"]

edges = st.lists(st.integers(1, 999), min_size=2, max_size=8, unique=True).map(sorted)


@st.composite
def measured(draw):
    """Labels in mixed units, from least to most, and well enough apart for any rounding."""
    notations = draw(st.sampled_from(MEASURES))
    one = st.tuples(st.integers(1, 999), st.sampled_from(list(notations)))
    sizes = {
        form.format(number): number * notations[form]
        for number, form in draw(st.lists(one, min_size=2, max_size=6, unique=True))
    }
    assume(all(b - a > abs(b) / 50 for a, b in pairwise(sorted(sizes.values()))))
    assume(not all(label.startswith("down") for label in sizes))
    return sorted(sizes, key=sizes.get)


def is_confident(reading, values):
    return bool(reading and reading.settles(len(values)) and reading.confidence >= CONFIDENT)


def assert_read(values, confidently=True):
    shuffled = sorted(values, key=lambda value: value[::-1])
    reading = read_order(shuffled)
    assert [shuffled[i] for i in reading.order] == values
    assert is_confident(reading, values) or not confidently


@settings(seeded, max_examples=200)
@given(measured())
def test_mixed_units_ascend(values):
    assert_read(values)


@settings(seeded, max_examples=300)
@given(measured(), st.sampled_from(UNKNOWN_PARTS), st.data())
def test_a_part_that_no_rule_knows_leaves_no_rule_confident(values, part, data):
    changed = data.draw(st.sets(st.sampled_from(values), min_size=1, max_size=len(values) - 1))
    labels = [part.format(value) if value in changed else value for value in values]
    assert not is_confident(read_order(labels), labels)


@seeded
@given(
    edges,
    st.sampled_from(["{}", "${}k", "{} kg", "£{},000", "{}%", "{},5 €", "{} widgets", "{}°C"]),
    st.sampled_from(["-", " - ", " to ", "–", " bis "]),
    st.sampled_from([("<{}", ">{}"), ("Under {}", "{} or more"), ("menos de {}", "{}+")]),
)
def test_any_bands_ascend(cuts, amount, dash, ends):
    written = [amount.format(cut) for cut in cuts]
    bands = [dash.join(pair) for pair in pairwise(written)]
    assert_read([ends[0].format(written[0]), *bands, ends[1].format(written[-1])])


@seeded
@given(st.sets(st.integers(-(10**8), 10**8), min_size=2), st.sampled_from(["en", "de", "fr", "hi"]))
def test_amounts_ascend_in_any_locale(cents, locale):
    written = (format_decimal(n / 100, "#,##0.00", locale) for n in sorted(cents))
    assert_read([f"{number} €" for number in written])


@seeded
@given(st.sets(st.integers(-(10**20), 10**20), min_size=2, max_size=10))
def test_integers_ascend(numbers):
    assert_read([str(number) for number in sorted(numbers)], confidently=False)


@seeded
@given(st.sets(st.floats(allow_nan=False), min_size=2, max_size=10))
def test_floats_ascend(numbers):
    assert_read([repr(number) for number in sorted(numbers)], confidently=False)


@seeded
@given(st.sets(st.integers(1, 200), min_size=2, max_size=8))
def test_fractions_of_an_inch_ascend(sixty_fourths):
    parts = [divmod(Fraction(n, 64), 1) for n in sorted(sixty_fourths)]
    assert_read([" ".join(str(p) for p in part if p) + '"' for part in parts])


@seeded
@given(st.sets(st.times(), min_size=2, max_size=8), st.sampled_from(["%H:%M", "%I:%M %p"]))
def test_times_of_day_ascend(times, form):
    values = list(dict.fromkeys(time.strftime(form) for time in sorted(times)))
    assume(len(values) > 1)
    assert_read(values, confidently=max(times).hour - min(times).hour < 12)


CYCLES = [
    [f"{hour:02}:00" for hour in range(24)],
    [f"{hour % 12 or 12} {'ap'[hour // 12]}m" for hour in range(24)],
    [f"{hour:02}:00-{hour + 2:02}:59" for hour in range(0, 24, 3)],
    list(calendar.day_abbr),
    list(calendar.month_name)[1:],
    ["Q1", "Q2", "Q3", "Q4"],
    [f"Week {week}" for week in range(1, 53)],
]


@settings(seeded, max_examples=200)
@given(st.sampled_from(CYCLES), st.data())
def test_a_run_along_a_cycle_is_confident_unless_it_straddles_the_start(cycle, data):
    start = data.draw(st.integers(0, len(cycle) - 1))
    count = data.draw(st.integers(2, len(cycle) * 5 // 6))
    run = (cycle * 2)[start : start + count]
    if start + count <= len(cycle):
        assert_read(run)
    else:
        assert not is_confident(read_order(run), run)


@seeded
@given(st.sets(st.integers(1, 20_000), min_size=2, max_size=8))
def test_stopwatch_times_ascend(seconds):
    written = (f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in sorted(seconds))
    assert_read([time.removeprefix("0:") for time in written], confidently=False)


@seeded
@given(st.sets(st.dates(), min_size=2, max_size=8))
def test_dates_ascend(dates):
    assert_read([day.isoformat() for day in sorted(dates)])


@settings(seeded, max_examples=200)
@given(
    st.dates(date(2001, 1, 1), date(2030, 1, 1)),
    st.integers(2, 20),
    st.sampled_from(["{a:%b} {a.day} - {b:%b} {b.day}", "{a.day} {a:%b} to {b.day} {b:%B}"]),
    st.sampled_from(["", " {b.year}"]),
)
def test_a_run_of_weeks_ascends_or_is_unsure(first, count, form, year):
    starts = [first + timedelta(weeks=n) for n in range(count)]
    weeks = [(form + year).format(a=start, b=start + timedelta(6)) for start in starts]
    reading = read_order(weeks)
    assert reading.order == list(range(count)) or not is_confident(reading, weeks)
    if starts[0].year == (starts[-1] + timedelta(6)).year and count > 2:
        assert_read(weeks)


@seeded
@given(
    st.sets(st.tuples(st.integers(1990, 2030), st.integers(1, 4)), min_size=2, max_size=8),
    st.sampled_from(["FQ{q} FY {y}", "{q}Q{yy}", "FY{yy}-Q{q}", "Q{q}'{yy}", "{month}-{y}"]),
)
def test_periods_ascend(periods, form):
    assert_read(
        [
            form.format(y=year, yy=f"{year % 100:02}", q=part, month=calendar.month_abbr[3 * part])
            for year, part in sorted(periods)
        ]
    )


STAGES = ["-alpha.2", "-beta.9", "-beta.10", "-rc.1", ""]


@seeded
@given(st.sets(st.tuples(*[st.integers(0, 12)] * 3, st.integers(0, 4)), min_size=2, max_size=8))
def test_versions_ascend(versions):
    assert_read([f"v{a}.{b}.{c}{STAGES[stage]}" for a, b, c, stage in sorted(versions)])
