"""Orders numbered parts of years: "Q3 2020", "FY21 H1", "1Q22", "2020-W07", "P03 2022/23"."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.rules.calendar.names import plain
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, DOUBTFUL, Reading, by_keys

_KINDS = {
    "quarter": "q|qtr|quarter|quartal|kwartaal|k|trimestre|trim|t",
    "half": "h|hy|half|s|sem|semester|semestre",
    "week": "w|wk|ww|cw|kw|week|semana|semaine",
    "month": "m|month|p|per|period",
    "term": "term",
}
_MOST_PARTS = {"quarter": 4, "half": 2, "week": 53, "month": 16, "term": 4}
_NTH = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th"}
_NAME = f"(?:f|fiscal )?(?P<name>{'|'.join(_KINDS.values())})"
_YEAR = (
    r"(?P<calendar>fy|cy|ay|sy|f|y|fiscal(?: year)?|year)? ?'?"
    r"(?P<year>\d{4}|\d\d)(?:[-/](?:\d{4}|\d\d)(?![\dqht]))?"
)
_PARTS = (rf"{_NAME}[ -]?(?P<part>\d\d?)", rf"(?P<part>\d)(?:st|nd|rd|th|er|e|o)? ?{_NAME}")
_JOINT = r"(?:[-/ ,:]*| of | de )"
_PATTERNS = [
    re.compile(_JOINT.join(pieces)) for part in _PARTS for pieces in ((_YEAR, part), (part, _YEAR))
]
_LENGTH = re.compile(r"\d ?[hmskw] ?\d\d|\dH(?:[0345]0|[14]5)")  # "1h30" is no half of 2030
_LONE_YEAR = re.compile(r"(?:(?:fy|cy|ay|sy) ?'?|')(\d{4}|\d\d)(?:[-/]\d\d(?:\d\d)?)?")


def full_year(year: int) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    return year if year > 99 else year + (1900 if year >= 69 else 2000)


def read_parts_of_years(labels: Sequence[str]) -> Reading | None:
    keys: dict[int, tuple[int, int]] = {}
    systems = set()
    for i, text in enumerate(map(plain, labels)):
        text = " ".join(_NTH.get(word, word) for word in text.split())
        found = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
        if year := _LONE_YEAR.fullmatch(text):
            keys[i] = (full_year(int(year[1])), 0)
            systems.add(("year", text[:2].rstrip("0123456789")))
        # "Week 100" is not week 1 of the year 00.
        elif found and not re.fullmatch(r"\D+\d+", text) and not _LENGTH.fullmatch(labels[i]):
            kind = next(k for k, names in _KINDS.items() if found["name"] in names.split("|"))
            if 0 < int(found["part"]) <= _MOST_PARTS[kind]:
                keys[i] = (full_year(int(found["year"])), int(found["part"]))
                systems.add((kind, (found["calendar"] or "")[:1]))
    # Halves have no place among quarters, nor fiscal years among calendar years.
    confidence = CLEAR if len(systems) == 1 else AMBIGUOUS
    if len(keys) > 1 and _may_be_no_years(labels, {year for year, _ in keys.values()}):
        confidence = DOUBTFUL
    return by_keys(keys, "calendar", confidence) if len(keys) > 1 else None


def _may_be_no_years(labels: Sequence[str], years: set[int]) -> bool:
    """Two digits that nothing marks as a year, and that lie far apart: "5W-20", "10W-40"."""
    is_marked = any(re.search(r"\d{4}|'|q|[fcas]y", plain(label)) for label in labels)
    return not is_marked and max(years) - min(years) > 4 * len(years)
