"""Finds the column that says when each row happened."""

import re
from collections.abc import Callable

from bertsort_sql.dictionary.time.clock import is_moment
from bertsort_sql.encoding.cell_parts import TIME_TEXT
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.plan.facts import Facts, fixes_in_all_rows, snake_case
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS
from bertsort_sql.tables.manifest import CalendarPart

_ENOUGH_TIMES, _FEWEST_TIMES = 5, 3  # distinct ones: one for each span, and what `evaluate` needs
_MOSTLY, _ENOUGH = 0.9, 300
# 202401, 20240131 or 20240131093000. One missing value makes floats of them.
_DATE_KEY = re.compile(
    r"(19|20)\d\d(0[1-9]|1[0-2])((0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){0,2})?)?(\.0+)?"
)
# Seconds to nanoseconds, from 1989.
_UNIX_TIME = re.compile(r"([6-9]|[12]\d)\d{8}(\d{3}){0,3}(\.\d+)?")
_NAME_OF_A_TIME = re.compile(
    r"(.*_)?(timestamp|(date|unix)?time|date|epoch|ts|at|utc|created|updated)(_\w{1,4})?"
)
_BIRTH = "birth|(^|_)(born|dob)(_|$)"
_BEGINNING = re.compile(f"{_BIRTH}|sign(ed)?_?up|join|regist|enrol|hire|since|founded|release")
_OF_TIME = re.compile("date|dt|day|month|period|time")
_LAST_CHANGE = re.compile("updated?(_|$)|modif|changed|edited")
_MOST_YEARS_OF_BIRTHS = 15  # in a table whose rows are the births themselves
_MONTH = re.compile(r"(19|20)\d\d[-/](0[1-9]|1[0-2])")
_YEAR = r"(19|20)\d\d"
_NAME_OF_A_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_PART_OF_A_YEAR = rf"{_NAME_OF_A_MONTH}|[qhmw]\d\d?"
_WRITTEN_TIME = re.compile(  # Jan 2024, Jan-24, 2024Q1, 2024-W05, 1/2024, 2024-1 or 31JAN2024 09:30
    rf"({_PART_OF_A_YEAR})\W*{_YEAR}|({_PART_OF_A_YEAR})\W+\d\d|{_YEAR}\W*({_PART_OF_A_YEAR})"
    rf"|\d\d?[-/.]{_YEAR}|{_YEAR}[-/.]\d\d?|\d\d{_NAME_OF_A_MONTH}\d\d.*"
    rf"|(.*\W)?{_NAME_OF_A_MONTH}\W(.*\W)?{_YEAR}(\W.*)?",
    re.IGNORECASE,
)
# A `wait_time` is an amount, but these are moments in whatever form.
_NAME_OF_A_DATE = re.compile(r"(.*_)?(date(time)?|timestamp|dt)|.+_at|date_.+")
_PLAIN_NUMBER = re.compile(r"\d+(\.\d+)?")
_NAME_OF_A_COUNTER = re.compile(
    "((fiscal|calendar|report|reporting|snapshot|order|sales?|event|time)_?)?"
    "(year|yr|quarter|month|week|day|date|time|timestamp|period|wave|step|snapshot)"
    "(_?(id|no|num|number|index))?"
)


def choose_clock(columns: list[Facts], table: Table) -> tuple[str | None, str | None]:
    """The clock, and any doubt of it. To miss one is a leak, so a doubtful date is taken.

    Of several dates it is the one that the fewest IDs fix, as a customer fixes a birthday.
    """
    dates = [each for each in columns if each.n_distinct > 1 and holds_times(each)]
    ids = [
        each
        for each in columns
        if (each.kind in ("text", "integer") or each.is_called_an_id)
        and each.n_distinct < _MOSTLY * each.n_filled
        and not holds_times(each)
    ]
    owners = {date.name: [each.name for each in ids if fixes(table, each, date)] for date in dates}
    dates = [date for date in dates if not _is_of_an_id(date, owners[date.name])]
    filled = [date for date in dates if date.n_filled >= _MOSTLY * date.n_rows]
    clocks = [date.name for date in filled if date.n_distinct >= _ENOUGH_TIMES]
    clocks = clocks or [date.name for date in filled if _makes_a_few_spans(date)]
    if not clocks:
        return None, _why_no_clock(columns, dates)
    faults = {it: (bool(_LAST_CHANGE.search(snake_case(it))), len(owners[it])) for it in clocks}
    clock, *others = sorted(clocks, key=faults.__getitem__)
    taken = f"'{clock}' is taken for the time of a row"
    if faults[clock][0]:
        return clock, (
            f"{taken}, but a row whose time moves after the fit can see its own target. Set `time` "
            "to a date that lasts, or to this one if you refit whenever it changes"
        )
    (chosen,) = (each for each in dates if each.name == clock)
    if chosen.is_called_an_id and holds_date_keys(chosen) and not _OF_TIME.search(clock.lower()):
        return clock, f"{taken}. If it is an ID, say that there is no `time`"
    if others and faults[others[0]] == faults[clock]:
        return clock, f"{taken}, but '{others[0]}' could be. Set `time` to say which"
    # An order has one `ordered_at`, and that is the time of its lines.
    if owners[clock] and not any(_first_word(each) in clock.lower() for each in owners[clock]):
        return clock, (
            f"{taken}, but each '{owners[clock][0]}' has just one, as with a birthday. Set `time` "
            "to confirm it, or to say that there is none"
        )
    return clock, None


def fixes(table: Table, column: Facts, date: Facts) -> bool:
    """Whether the rows that have one value of `column` have one `date`."""
    pairs = zip(column.sample.to_pylist(), date.sample.to_pylist(), strict=True)
    values = [value for value, when in set(pairs) if when is not None]
    if len(values) > len(set(values)):
        return False
    return date.n_rows == len(date.sample) or fixes_in_all_rows(table, column, date)


def holds_times(column: Facts) -> bool:
    """Whether the setting `time` can read it."""
    if column.kind in NUMBER_KINDS:
        is_named = _NAME_OF_A_TIME.fullmatch(snake_case(column.name))
        return holds_date_keys(column) or bool(
            is_named and _all_match(_UNIX_TIME.fullmatch, column)
        )
    return column.kind in TIME_KINDS or is_text_of_times(column) or holds_date_keys(column)


def holds_date_keys(column: Facts) -> bool:
    return _all_match(_DATE_KEY.fullmatch, column)


def is_text_of_times(column: Facts) -> bool:
    return column.kind == "text" and _all_match(is_moment, column)


def times_with_offsets(column: Facts) -> str | None:
    """What to call them, if it is text that only its offsets keep from being read as times."""
    if column.kind != "text" or not _all_match(re.compile(TIME_TEXT).fullmatch, column):
        return None
    offsets = {
        it for text in column.texts if not is_moment(text) for it in re.findall(TIME_TEXT, text)
    }
    return f"times as text, with offsets such as {min(offsets)}" if offsets else None


def calendar_parts(column: Facts, is_clock: bool) -> list[CalendarPart]:
    """The hour goes by the values, since a frame may keep its dates as timestamps.

    With the clock's day, a tree would single out the training dates, which no later row has.
    """
    parts: list[CalendarPart] = ["year", "month", "day", "weekday"]
    if is_clock:
        parts.remove("day")
    return [*parts, "hour"] if any(text[11:13].strip("0") for text in column.texts) else parts


def looks_like_dates(column: Facts) -> bool:
    if column.kind != "text":
        return False
    texts = list(filter(None, column.sample[:_ENOUGH].to_pylist()))
    dates = {
        text for text in set(texts) if _MONTH.fullmatch(text) or kind_of_cells([text]) == "dates"
    }
    return sum(text in dates for text in texts) > _MOSTLY * len(texts)


def _is_of_an_id(date: Facts, owners: list[str]) -> bool:
    """Whether it tells of a customer, say, and not of the row. A name alone does not prove that."""
    words = snake_case(date.name)
    years = [int(text[:4]) for text in date.texts if text[:4].isdecimal()] or [0]
    if re.search(_BIRTH, words) and max(years) - min(years) > _MOST_YEARS_OF_BIRTHS:
        return True
    is_owned = any(not _BEGINNING.search(snake_case(owner)) for owner in owners)
    return is_owned and bool(_BEGINNING.search(words))


def _makes_a_few_spans(date: Facts) -> bool:
    commonest = date.values.value_counts(normalize=True).max()
    return date.n_distinct >= _FEWEST_TIMES and commonest <= 0.5


def _why_no_clock(columns: list[Facts], dates: list[Facts]) -> str | None:
    risk = "so folds cannot follow them and a row may see later rows"
    for each in (each for each in columns if each.n_distinct > 1 and not holds_times(each)):
        if held := times_with_offsets(each):
            return f"'{each.name}' holds {held}, {risk}. Cast them to timestamps in UTC"
        if looks_like_dates(each) or _may_hold_dates(each):
            return (
                f"'{each.name}' holds dates, but not all are written as 2024-01-31, {risk}. "
                "Mend them, and start again"
            )
    for each in dates:
        if 2 * each.n_filled > each.n_rows:
            fault = "many are missing" if each.n_filled < _MOSTLY * each.n_rows else "few differ"
            return f"'{each.name}' holds dates, but {fault}, {risk}. To use it, set `time`"
    counters = [
        f"'{each.name}'"
        for each in columns
        if _NAME_OF_A_COUNTER.fullmatch(snake_case(each.name))
        and each.n_distinct > 1
        and _all_match(_PLAIN_NUMBER.fullmatch, each)
    ]
    if not counters:
        return None
    fix = "join them into one date" if counters[1:] else "set `time` to it"
    return (
        f"{' and '.join(counters)} may say when a row happened. If so, a row may see later rows "
        f"until you {fix}. If not, say that there is no `time`"
    )


def _may_hold_dates(column: Facts) -> bool:
    if column.kind == "text" and _all_match(_WRITTEN_TIME.fullmatch, column):
        return True
    words = snake_case(column.name)
    is_named = _NAME_OF_A_DATE.fullmatch(words) and not _BEGINNING.search(words)
    is_a_counter = _NAME_OF_A_COUNTER.fullmatch(words) and column.kind in NUMBER_KINDS
    has_years = sum(bool(re.search(r"\d{4}|\d\W\w+\W\d", text)) for text in column.texts)
    return bool(is_named and not is_a_counter and has_years >= _ENOUGH_TIMES)


def _first_word(name: str) -> str:
    return snake_case(name).strip("_").partition("_")[0].removesuffix("id")


def _all_match(test: Callable[[str], object], column: Facts) -> bool:
    if not all(map(test, filter(None, column.sample[:9].to_pylist()))):  # as is quickly seen
        return False
    texts = column.texts
    return bool(texts) and all(map(test, texts))
