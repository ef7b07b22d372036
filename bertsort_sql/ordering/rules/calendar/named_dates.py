"""Orders months, weekdays, seasons and quarters by name, with or without days and years."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from bertsort_sql.ordering.labels.patterns import NTH
from bertsort_sql.ordering.rules.calendar.names import Cycle, other_cycles, plain
from bertsort_sql.ordering.rules.calendar.years import Key, by_date, full_year
from bertsort_sql.ordering.rules.reading import OnCycle, Reading, in_key_order

TWO_DAYS = re.compile(r"(?<!\d)(\d\d?) ?(?:-|to) ?(\d\d?)(?!\d)")
_PHASES = {"early": 5, "mid": 15, "middle": 15, "late": 25, "end": 28}
_JOINERS = frozenset({"to", "of", "de", "del", "г", *NTH.split("|")})
_PIECES = re.compile(r"\d+|[^\d\s,/'()-]+")
_DAY_MONTH_YEAR = re.compile(r"(?:\d\d?\W?[^\W\d]+|[^\W\d]+\W?\d\d?,?)\W\d\d")
_WEEKDAY_BEFORE_A_DATE = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?=.*[a-z]{3})(?=.*\d)"
)


class _Parts(NamedTuple):
    name: str
    phase: float  # "late May" is a little after "May"
    numbers: list[int]


class NamedDates:
    """Labels that are taken apart once, to be tried in one cycle of names after another."""

    def __init__(self, labels: Sequence[str], are_days: bool) -> None:
        self._texts = [_WEEKDAY_BEFORE_A_DATE.sub("", plain(label)) for label in labels]
        self._parts = [_parts_of(text) for text in self._texts]
        self._are_days = are_days  # the numbers are known to be no years

    def read_in_another_language(self) -> Reading | None:
        """Only if that language explains every label."""
        texts = self._texts
        # Among hundreds of languages, a few short words are month names by chance.
        letters = sum(len(text.encode()) for text in texts if not text.isdigit())
        if letters < 12 and not (len(texts) > 3 and letters > 9):
            return None
        clues = {texts[0], *_PIECES.findall(texts[0])}
        readings = (self.read(c) for c in other_cycles(clues) if c.places.keys() & clues)
        return next((r for r in readings if r and r.settles(len(texts))), None)

    def read(self, cycle: Cycle) -> Reading | None:
        texts, dated = self._texts, self._found_in(cycle)
        if len({place for place, _ in dated.values()}) < 1 + cycle.is_foreign:
            return None  # one shared word may be a name by chance: "AWG" is August in Welsh
        as_years = {i: _with_year(place, numbers) for i, (place, numbers) in dated.items()}
        numbered = [numbers for _, numbers in dated.values() if numbers]
        if numbered and cycle.kind == "season":
            likelier, is_clear = _with_winters_placed(as_years)
            has_two_years = any(len(numbers) > 1 for numbers in numbered)  # a school's
            return by_date(likelier, texts, is_clear and not has_two_years)
        with_years = sum(max(numbers) > 31 for numbers in numbered)
        if with_years or any(0 in numbers for numbers in numbered):
            return by_date(as_years, texts, is_clear=with_years in (0, len(dated)))
        if all(_DAY_MONTH_YEAR.fullmatch(texts[i]) for i in dated):
            return by_date(as_years, texts, is_clear=cycle.kind == "month")

        # "Jan-20" is a month of 2020 or the twentieth of January.
        as_days = {i: (0, place, *numbers) for i, (place, numbers) in dated.items()}
        if numbered and cycle.kind == "weekday":  # they may be hours, or dates in two months
            return by_date(as_days, texts, is_clear=False)
        is_clear = self._are_days or in_key_order(as_years) == in_key_order(as_days)
        firsts = [numbers[0] for numbers in numbered]
        if not is_clear and (max(firsts) - min(firsts) < 6 or len({*firsts}) < len(firsts) / 2):
            return by_date(as_years, texts, is_clear=False)  # they are too alike for days
        # From "Jan 4" to "Dec 28" is the long way round, so a new year may lie between them.
        months = sorted(place for place, numbers in dated.values() if numbers)
        if next_year := max((a for a, b in pairwise(months) if b - a > 6), default=0):
            keys = {i: (key[1] <= next_year, *key) for i, key in as_days.items()}
            return by_date(keys, texts, is_clear=False)
        places = sorted(place for place, _ in dated.values())
        on_cycle = OnCycle(len({*cycle.places.values()}), places, places)
        reading = by_date(as_days, texts, is_clear)
        return reading and replace(reading, on_cycle=on_cycle)

    def _found_in(self, cycle: Cycle) -> dict[int, tuple[float, list[int]]]:
        """By position, the place of a label's name, and the numbers beside it."""
        found: dict[int, tuple[float, list[int]]] = {}
        for i, (text, parts) in enumerate(zip(self._texts, self._parts, strict=True)):
            if text in cycle.places and not text.isdigit():
                found[i] = cycle.places[text], []
            elif parts and parts.name in cycle.places:
                found[i] = cycle.places[parts.name] + parts.phase, parts.numbers
        return found


def _parts_of(text: str) -> _Parts | None:
    """None unless the text is one word, with two numbers at most, and no span."""
    text = re.sub(r"'(\d\d)\b", lambda year: f" {full_year(int(year[1]))}", text)
    pieces = [piece for piece in _PIECES.findall(text) if piece not in _JOINERS]
    names = [piece for piece in pieces if not piece.isdigit() and piece not in _PHASES]
    numbers = [int(piece) for piece in pieces if piece.isdigit()]
    # Some languages write months in Roman numerals, but "v 1 2" is no date.
    if len(names) != 1 or len(names[0].encode()) < 2 or len(numbers) > 2 or TWO_DAYS.search(text):
        return None
    return _Parts(names[0], sum(_PHASES.get(piece, 0) for piece in pieces) / 100, numbers)


def _with_year(place: float, numbers: list[int]) -> Key:
    if not numbers:
        return (0, place)
    year, *day = numbers if numbers[0] > 31 else numbers[::-1]
    return (full_year(year), place, *day)


def _with_winters_placed(closing: dict[int, Key]) -> tuple[dict[int, Key], bool]:
    """Winter 2020 may close that year or open it.

    Gives the way that skips fewer seasons, and whether the other has the same order.
    """
    opening = {
        i: (year, place - 4 if place >= 3 and year else place, *rest)
        for i, (year, place, *rest) in closing.items()
    }

    def seasons_spanned(keys: dict[int, Key]) -> float:
        counts = [4 * year + place for year, place, *_ in keys.values()]
        return max(counts) - min(counts)

    likelier = min(closing, opening, key=seasons_spanned)
    return likelier, in_key_order(closing) == in_key_order(opening)
