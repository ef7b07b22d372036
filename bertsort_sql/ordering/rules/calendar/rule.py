"""Orders moments of the calendar, and spans from one to another."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bertsort_sql.ordering.rules.calendar.named_dates import TWO_DAYS, NamedDates
from bertsort_sql.ordering.rules.calendar.names import english_cycles
from bertsort_sql.ordering.rules.calendar.numeric_dates import read_numeric_dates
from bertsort_sql.ordering.rules.calendar.parts_of_years import read_parts_of_years
from bertsort_sql.ordering.rules.calendar.years import read_decades
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading

_JOINTS = (r" (?:[-~]|to|bis|au|al) ", r"[-/](?=.*[^\W\d]{3})")


def read_calendar(labels: Sequence[str]) -> Reading | None:
    moments = _read_moments(labels)
    return moments if moments and moments.settles(len(labels)) else _read_spans(labels) or moments


def _read_spans(labels: Sequence[str]) -> Reading | None:
    """The starts and the ends of "Jan 27 - Feb 2" are two witnesses. Often only one has a year."""
    spans = [_start_and_end(fold(label)) for label in labels]
    if all(start == end for start, end in spans):
        return None
    # "Jan 6-12" holds no years, though "Jan 22-23" may.
    are_days = any(_names_in(a) == _names_in(b) and _day(b) > _day(a) + 1 for a, b in spans)
    sides = list(zip(*spans, strict=True))
    starts, ends = (_read_moments(side, are_days) for side in sides)
    if not (starts and ends and min(len(starts.order), len(ends.order)) > len(labels) / 2):
        return None
    dated = [all(re.search(r"\d{4}", text) for text in side) for side in sides]
    if dated[0] != dated[1]:
        return starts if dated[0] else ends
    if starts.order != ends.order or ends.confidence != CLEAR:
        return starts.at_most(AMBIGUOUS)
    if starts.on_cycle and ends.on_cycle:
        return replace(starts, on_cycle=starts.on_cycle._replace(ends=ends.on_cycle.ends))
    return starts


def _start_and_end(text: str) -> tuple[str, str]:
    """Both days of "Jan 6-12" keep their month."""
    if len(_names_in(text)) == 1 and TWO_DAYS.search(text):
        return TWO_DAYS.sub(r"\1", text), TWO_DAYS.sub(r"\2", text)
    splits = (parts for joint in _JOINTS if len(parts := re.split(joint, text)) == 2)
    start, end = next(splits, (text, text))
    return start, end


def _day(text: str) -> int:
    return int(found[0]) if (found := re.search(r"(?<!\d)\d\d?(?!\d)", text)) else 0


def _names_in(text: str) -> list[str]:
    return re.findall(r"([^\W\d]{3})[^\W\d]*", text)


def _read_moments(labels: Sequence[str], are_days: bool = False) -> Reading | None:
    named = NamedDates(labels, are_days)
    readings = [read_numeric_dates(labels), read_parts_of_years(labels), read_decades(labels)]
    readings += map(named.read, english_cycles())
    best = max(filter(None, readings), key=lambda reading: len(reading.order), default=None)
    if best and best.settles(len(labels)):
        return best
    return named.read_in_another_language() or best
