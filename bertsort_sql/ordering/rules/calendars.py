"""Orders months, weekdays, seasons, quarters and dates, with or without years."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.rules.calendar_names import Cycle, english_cycles, other_cycles, plain
from bertsort_sql.ordering.rules.numerals import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, has_ties, in_key_order

Key = tuple[float, ...]

_PHASES = {"early": 5, "mid": 15, "middle": 15, "late": 25, "end": 28}
_JOINERS = frozenset({"to", "of", "de", "del", "st", "nd", "rd", "th", "г"})
_PIECES = re.compile(r"\d+|[^\d\s,/'()-]+")

_YEAR = r"(?:fy|cy)? ?'?(?P<year>\d{4}|\d\d)"
_PART = r"(?P<part>(?:q|qtr|quarter|h|t|w|wk|week|m|p) ?\d\d?|\d[qht])"
_YEAR_PARTS = [re.compile(rf"{a}[-/ ,]*{b}") for a, b in ((_YEAR, _PART), (_PART, _YEAR))]
_TIME = r"(?:[ t](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?z?)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?)[日일]?|[月월])?{_TIME}"
)
_MONTH_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")


def read_calendar(labels: Sequence[str]) -> Reading | None:
    texts = [plain(label) for label in labels]
    readings = [
        _read_numeric_dates([fold(label) for label in labels]),
        _read_parts_of_years(texts),
        _read_decades(labels),
        *(_read_names(texts, cycle) for cycle in english_cycles()),
    ]
    best = max(filter(None, readings), key=lambda reading: len(reading.order), default=None)
    if best and len(best.order) == len(labels):
        return best
    # Among hundreds of languages, a few short words are month names by chance.
    letters = sum(len(text.encode()) for text in texts if not text.isdigit())
    if letters < 12 and not (len(texts) > 3 and letters > 9):
        return best
    clues = {texts[0], *_PIECES.findall(texts[0])}
    for cycle in other_cycles():
        reading = None if cycle.places.keys().isdisjoint(clues) else _read_names(texts, cycle)
        if reading and len(reading.order) == len(labels):
            return reading
    return best


def _reading(keys: dict[int, Key], is_clear: bool = True) -> Reading | None:
    confidence = CLEAR if is_clear and not has_ties(keys) else AMBIGUOUS
    return Reading(in_key_order(keys), "calendar", confidence) if len(keys) > 1 else None


def _full_year(year: int) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    return year if year > 99 else year + (1900 if year >= 69 else 2000)


def _read_numeric_dates(texts: Sequence[str]) -> Reading | None:
    keys: dict[int, Key] = {}
    day_first: dict[int, Key] = {}
    month_first: dict[int, Key] = {}
    for i, text in enumerate(texts):
        if date := _YEAR_FIRST.fullmatch(text):
            if not re.fullmatch(r"\d+\.\d+", text):  # a decimal number
                keys[i] = tuple(int(part or 0) for part in date.groups())
        elif date := _MONTH_YEAR.fullmatch(text):
            keys[i] = (int(date[2]), int(date[1]), 0)
        elif date := _YEAR_LAST.fullmatch(text):
            first, mark, second, year, *time = date.groups()
            if mark == "." and len(first + second + year) < 6:
                continue  # a version, such as 1.2.10
            clock = [int(part or 0) for part in time]
            day_first[i] = (_full_year(int(year)), int(second), int(first), *clock)
            month_first[i] = (_full_year(int(year)), int(first), int(second), *clock)
    possible = [
        found
        for found in (keys | month_first, keys | day_first)
        if all(1 <= month <= 12 and day <= 31 for _, month, day, *_ in found.values())
    ]
    if not possible:
        return None
    return _reading(possible[0], in_key_order(possible[0]) == in_key_order(possible[-1]))


def _read_parts_of_years(texts: Sequence[str]) -> Reading | None:
    """Quarters, halves and weeks: "Q3 2020", "FY21 H1", "1Q22", "2020-W07"."""
    keys: dict[int, Key] = {}
    for i, text in enumerate(texts):
        for pattern in _YEAR_PARTS:
            found = pattern.fullmatch(text)
            # "Week 100" is not week 1 of the year 00.
            if found and not re.fullmatch(r"\D+\d+", text):
                keys[i] = (_full_year(int(found["year"])), int(re.sub(r"\D", "", found["part"])))
    return _reading(keys)


def _read_decades(labels: Sequence[str]) -> Reading | None:
    """Two-digit decades that cross 2000. Without "00s", they may as well be ages."""
    found = [re.fullmatch(r"'?(\d0)'?s", fold(label)) for label in labels]
    decades = {i: int(decade[1]) for i, decade in enumerate(found) if decade}
    if 0 not in decades.values():
        return None
    return _reading({i: (year + 100 * (year <= 20),) for i, year in decades.items()})


def _read_names(texts: Sequence[str], cycle: Cycle) -> Reading | None:
    dated = {i: found for i, text in enumerate(texts) if (found := _split_name(text, cycle))}
    if len(dated) < 2:
        return None
    # "Jan-20" is a month of 2020 or the twentieth of January.
    lone = [numbers[0] for _, numbers in dated.values() if len(numbers) == 1]
    could_be_days = bool(lone) and all(1 <= number <= 31 for number in lone)
    as_years = {i: _key(place, numbers, True) for i, (place, numbers) in dated.items()}
    as_days = {i: _key(place, numbers, False) for i, (place, numbers) in dated.items()}
    if cycle.kind == "month" and could_be_days and in_key_order(as_years) != in_key_order(as_days):
        are_years = max(lone) - min(lone) < 6 or len(set(lone)) < len(lone) / 2
        return _reading(as_years if are_years else as_days, is_clear=False)
    # Winter 2020 may open that year or close it.
    has_dated_winter = cycle.kind == "season" and any(p >= 3 and n for p, n in dated.values())
    return _reading(as_years, is_clear=not has_dated_winter)


def _split_name(text: str, cycle: Cycle) -> tuple[float, list[int]] | None:
    """The place of the first name in the text, and the numbers beside it."""
    if text in cycle.places:
        return (cycle.places[text], []) if not text.isdigit() else None
    pieces = [piece for piece in _PIECES.findall(text) if piece not in _JOINERS]
    names = [piece for piece in pieces if not piece.isdigit() and piece not in _PHASES]
    # Some languages write months in Roman numerals, but "v 1 2" is no date.
    if not names or any(name not in cycle.places or len(name.encode()) < 2 for name in names):
        return None
    phase = sum(_PHASES.get(piece, 0) for piece in pieces) / 100
    return cycle.places[names[0]] + phase, [int(piece) for piece in pieces if piece.isdigit()]


def _key(place: float, numbers: list[int], lone_number_is_year: bool) -> Key:
    if not numbers:
        return (0, place)
    if len(numbers) == 1 and not lone_number_is_year:
        return (0, place, numbers[0])
    year, *day = numbers if numbers[0] > 31 else numbers[::-1]
    return (_full_year(year), place, *day)
