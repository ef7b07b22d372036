"""Orders months, weekdays, seasons and quarters, with or without days and years."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.calendar.dates import read_numeric_dates
from bertsort_sql.ordering.rules.calendar.fiscal import full_year, read_parts_of_years
from bertsort_sql.ordering.rules.calendar.names import Cycle, english_cycles, other_cycles, plain
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, by_keys, in_key_order

Key = tuple[float, ...]

_PHASES = {"early": 5, "mid": 15, "middle": 15, "late": 25, "end": 28}
_JOINERS = frozenset({"to", "of", "de", "del", "st", "nd", "rd", "th", "г"})
_PIECES = re.compile(r"\d+|[^\d\s,/'()-]+")
_DAY_MONTH_YEAR = re.compile(r"(?:\d\d?\W?[^\W\d]+|[^\W\d]+\W?\d\d?,?)\W\d\d")
_TWO_DAYS = re.compile(r"(?<!\d)(\d\d?) ?(?:-|to) ?(\d\d?)(?!\d)")
_JOINTS = (r" (?:[-~]|to|bis|au|al) ", r"[-/](?=.*[^\W\d]{3})")
_WEEKDAY_BEFORE_A_DATE = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?=.*[a-z]{3})(?=.*\d)"
)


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
    is_clear = starts.order == ends.order and ends.confidence == CLEAR
    return starts if is_clear else starts.at_most(AMBIGUOUS)


def _start_and_end(text: str) -> tuple[str, str]:
    """Both days of "Jan 6-12" keep their month."""
    if len(_names_in(text)) == 1 and _TWO_DAYS.search(text):
        return _TWO_DAYS.sub(r"\1", text), _TWO_DAYS.sub(r"\2", text)
    splits = (parts for joint in _JOINTS if len(parts := re.split(joint, text)) == 2)
    start, end = next(splits, (text, text))
    return start, end


def _day(text: str) -> int:
    return int(found[0]) if (found := re.search(r"(?<!\d)\d\d?(?!\d)", text)) else 0


def _names_in(text: str) -> list[str]:
    return re.findall(r"([^\W\d]{3})[^\W\d]*", text)


def _read_moments(labels: Sequence[str], are_days: bool = False) -> Reading | None:
    texts = [_WEEKDAY_BEFORE_A_DATE.sub("", plain(label)) for label in labels]
    readings = [
        read_numeric_dates(labels),
        read_parts_of_years(labels),
        _read_decades(labels),
        *(_read_names(texts, cycle, are_days) for cycle in english_cycles()),
    ]
    best = max(filter(None, readings), key=lambda reading: len(reading.order), default=None)
    if best and len(best.order) == len(labels):
        return best
    # Among hundreds of languages, a few short words are month names by chance.
    letters = sum(len(text.encode()) for text in texts if not text.isdigit())
    if letters < 12 and not (len(texts) > 3 and letters > 9):
        return best
    clues = {texts[0], *_PIECES.findall(texts[0])}
    for cycle in other_cycles(clues):
        reading = _read_names(texts, cycle, are_days) if cycle.places.keys() & clues else None
        if reading and len(reading.order) == len(labels):
            return reading
    return best


def _reading(keys: dict[int, Key], is_clear: bool = True) -> Reading | None:
    return by_keys(keys, "calendar", CLEAR if is_clear else AMBIGUOUS) if len(keys) > 1 else None


def _read_decades(labels: Sequence[str]) -> Reading | None:
    """Two-digit decades that cross 2000. Without "00s", they may as well be ages."""
    found = [re.fullmatch(r"'?(\d0)'?s", fold(label)) for label in labels]
    decades = {i: int(decade[1]) for i, decade in enumerate(found) if decade}
    if 0 not in decades.values():
        return None
    return _reading({i: (year + 100 * (year <= 20),) for i, year in decades.items()})


def _read_names(texts: Sequence[str], cycle: Cycle, are_days: bool) -> Reading | None:
    dated = {i: found for i, text in enumerate(texts) if (found := _split_name(text, cycle))}
    if len(dated) < 2 or (len({place for place, _ in dated.values()}) < 2 and cycle.is_foreign):
        return None  # one shared word may be a name by chance: "AWG" is August in Welsh
    as_years = {i: _key(place, numbers, True) for i, (place, numbers) in dated.items()}
    if cycle.kind == "season":
        reading = _read_seasons(as_years)
        has_two_years = any(len(numbers) > 1 for _, numbers in dated.values())  # a school's
        return reading and reading.at_most(AMBIGUOUS if has_two_years else CLEAR)
    # Some labels have a year, and some have none.
    is_clear = len({_has_year(numbers) for _, numbers in dated.values()}) == 1
    if any(_has_year(numbers) or 0 in numbers for _, numbers in dated.values()):
        return _reading(as_years, is_clear)
    # "Jan-20" is a month of 2020 or the twentieth of January.
    as_days = {i: _key(place, numbers, False) for i, (place, numbers) in dated.items()}
    is_clear = are_days or in_key_order(as_years) == in_key_order(as_days)
    if all(_DAY_MONTH_YEAR.fullmatch(texts[i]) for i in dated):
        return _reading(as_years, is_clear=cycle.kind == "month")
    firsts = [numbers[0] for _, numbers in dated.values() if numbers]
    if firsts and cycle.kind == "weekday":  # they may be hours, or dates in two months
        return _reading(as_days, is_clear=False)
    if not is_clear and _look_like_years(firsts):
        return _reading(as_years, is_clear=False)
    # From "Jan 4" to "Dec 28" is the long way round, so a new year may lie between them.
    months = sorted(place for place, numbers in dated.values() if numbers)
    next_year = max((month for month, later in pairwise(months) if later - month > 6), default=0)
    keys: dict[int, Key] = {i: (key[1] <= next_year, *key) for i, key in as_days.items()}
    return _reading(keys if next_year else as_days, is_clear and not next_year)


def _look_like_years(numbers: list[int]) -> bool:
    return max(numbers) - min(numbers) < 6 or len(set(numbers)) < len(numbers) / 2


def _has_year(numbers: list[int]) -> bool:
    return any(number > 31 for number in numbers)


def _read_seasons(closing: dict[int, Key]) -> Reading | None:
    """Winter 2020 may close that year or open it. The way that skips fewer seasons is taken."""
    opening = {
        i: (year, place - 4 if place >= 3 and year else place, *rest)
        for i, (year, place, *rest) in closing.items()
    }

    def seasons_spanned(keys: dict[int, Key]) -> float:
        counts = [4 * year + place for year, place, *_ in keys.values()]
        return max(counts) - min(counts)

    likelier = min(closing, opening, key=seasons_spanned)
    return _reading(likelier, is_clear=in_key_order(closing) == in_key_order(opening))


def _split_name(text: str, cycle: Cycle) -> tuple[float, list[int]] | None:
    """The place of the one name in the text, and the numbers beside it. A span has none."""
    if text in cycle.places:
        return (cycle.places[text], []) if not text.isdigit() else None
    text = re.sub(r"'(\d\d)\b", lambda year: f" {full_year(int(year[1]))}", text)
    pieces = [piece for piece in _PIECES.findall(text) if piece not in _JOINERS]
    names = [piece for piece in pieces if not piece.isdigit() and piece not in _PHASES]
    numbers = [int(piece) for piece in pieces if piece.isdigit()]
    if len(names) != 1 or len(numbers) > 2 or _TWO_DAYS.search(text):
        return None
    # Some languages write months in Roman numerals, but "v 1 2" is no date.
    if names[0] not in cycle.places or len(names[0].encode()) < 2:
        return None
    phase = sum(_PHASES.get(piece, 0) for piece in pieces) / 100
    return cycle.places[names[0]] + phase, numbers


def _key(place: float, numbers: list[int], has_year: bool) -> Key:
    if not numbers:
        return (0, place)
    if not has_year:
        return (0, place, *numbers)
    year, *day = numbers if numbers[0] > 31 else numbers[::-1]
    return (full_year(year), place, *day)
