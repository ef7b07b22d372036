"""Finds the column that says when each row happened."""

import re

from bertsort_sql.dictionary.time.clock import is_moment
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.plan.facts import Facts
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import TIME_KINDS
from bertsort_sql.tables.manifest import CalendarPart

_LEAST_TIMES = 5  # distinct ones, one for each span
_MOSTLY, _ENOUGH = 0.9, 300
_DATE_KEY = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")  # 20240131, 202401
_MONTH = re.compile(r"(19|20)\d\d[-/](0[1-9]|1[0-2])")


def choose_clock(columns: list[Facts]) -> str | None:
    """Of several dates, the one that the fewest other columns fix: a customer fixes a birthday."""
    clocks = [
        each
        for each in columns
        if each.n_filled >= _MOSTLY * each.n_rows
        and each.n_distinct >= _LEAST_TIMES
        and holds_times(each)
    ]
    for each in [] if clocks else columns:
        if looks_like_dates(each) and not holds_times(each):
            warn(
                f"'{each.name}' holds dates, but not all are written as 2024-01-31, so folds "
                "cannot follow them and a row may see later rows. Mend them, and start again"
            )
    recurring = [
        each for each in columns if each not in clocks and each.n_distinct < _MOSTLY * each.n_filled
    ]
    clocks.sort(key=lambda clock: sum(_fixes(each, clock) for each in recurring))
    return clocks[0].name if clocks else None


def holds_times(column: Facts) -> bool:
    """Whether the setting `time` can read it."""
    texts = column.texts
    if column.kind == "integer":
        return bool(texts) and all(map(_DATE_KEY.fullmatch, texts))
    return column.kind in TIME_KINDS or (bool(texts) and all(map(is_moment, texts)))


def is_text_of_times(column: Facts) -> bool:
    return column.kind == "text" and holds_times(column)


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


def _fixes(column: Facts, other: Facts) -> bool:
    pairs = set(zip(column.sample.to_pylist(), other.sample.to_pylist(), strict=True))
    return len(pairs) == len(column.sample.unique())
