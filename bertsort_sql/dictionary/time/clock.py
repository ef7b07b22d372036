"""Times as numbers: seconds since 1970 for a date or a timestamp, and a number as it is."""

import re
from datetime import timedelta
from typing import Protocol

_DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "week": 7 * _DAY}
_SECONDS |= {"month": 2_629_800, "year": 31_557_600}
_DURATION = re.compile(rf"([0-9]*[.]?[0-9]+) *({'|'.join(_SECONDS)})s?")
# Only days that exist, since a cast of any other would fail a query.
DAY_TEXT = (
    "(?:[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)"
    "|(?:0[13578]|1[02])-31)"
    "|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29)"
)
_AFTER_THE_DAY = "(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?(?:Z|[+]00(?::?00)?)?)?$"
_CLOCK_PARTS = {
    "^.{10}[T ]([0-9]{2})": 3600,
    "^.{10}[T ].{2}:([0-9]{2})": 60,
    "^.{10}[T ].{5}:([0-9]{2}(?:[.][0-9]{1,3})?)": 1,
}
_NUMBER = "^(-?[0-9]{1,30}(?:[.][0-9]+)?(?:e[+-][0-9]{1,2})?)$"


class ClockSql(Protocol):
    def sql_type(self, name: str) -> str: ...
    def regexp_part(self, text: str, pattern: str) -> str: ...
    def days_since_1970(self, date: str) -> str: ...


def is_moment(text: str) -> bool:
    """By its form, so that a clock with a stray 0000-00-00 is refused, and not passed over."""
    return bool(re.match("[0-9]{4}-[0-9]{2}-[0-9]{2}" + _AFTER_THE_DAY, text))


def day_in(engine: ClockSql, text: str) -> str:
    """SQL for the date of a moment's text, as text. NULL for any other text."""
    return engine.regexp_part(text, f"^({DAY_TEXT}){_AFTER_THE_DAY}")


def time_number(engine: ClockSql, text: str) -> str:
    """SQL for the time that an ID's text spells, else NULL. Stored spans depend on it.

    It goes by the text, so that neither the column's type nor the session's zone counts.
    """

    def double(sql: str) -> str:
        return f"cast({sql} as {engine.sql_type('DOUBLE')})"

    days = engine.days_since_1970(f"cast({day_in(engine, text)} as {engine.sql_type('DATE')})")
    seconds = [f"{double(days)} * {_DAY}"] + [
        f"coalesce({double(engine.regexp_part(text, pattern))}, 0) * {unit}"
        for pattern, unit in _CLOCK_PARTS.items()
    ]
    return f"coalesce({' + '.join(seconds)}, {double(engine.regexp_part(text, _NUMBER))})"


def is_no_time(duration: object) -> bool:
    """Whether it is unset or 0, in any of the forms that a duration has."""
    if isinstance(duration, str) and (found := _DURATION.fullmatch(duration.strip().lower())):
        return not float(found[1])
    return duration in (None, 0, timedelta(0))


def seconds_in(duration: str) -> float:
    found = _DURATION.fullmatch(duration.strip().lower())
    if not found or not float(found[1]):
        raise ValueError(f"give a number above 0, alone or with one of {', '.join(_SECONDS)}")
    return float(found[1]) * _SECONDS[found[2]]


def length_of(duration: float | str, is_calendar: bool) -> float:
    """In the clock's units. Beside dates, a plain number is of days."""
    if isinstance(duration, str):
        return seconds_in(duration)
    return duration * _DAY if is_calendar else duration
