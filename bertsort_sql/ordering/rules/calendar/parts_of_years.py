"""Orders numbered parts of years: "Q3 2020", "FY21 H1", "1Q22", "2020-W07", "P03 2022/23"."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.labels.patterns import NTH
from bertsort_sql.ordering.rules.calendar.names import plain
from bertsort_sql.ordering.rules.calendar.years import by_date, full_year
from bertsort_sql.ordering.rules.reading import DOUBTFUL, Reading

KINDS = {
    "quarter": "q|qtr|quarter|quartal|kwartaal|k|trimestre|trim|t",
    "half": "h|hy|half|s|sem|semester|semestre",
    "week": "w|wk|ww|cw|kw|week|semana|semaine",
    "month": "m|month|p|per|period",
    "term": "term",
}
_MOST_PARTS = {"quarter": 4, "half": 2, "week": 53, "month": 16, "term": 4}
_IN_DIGITS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th"}
_NAME = f"(?:f|fiscal )?(?P<name>{'|'.join(KINDS.values())})"
_YEAR = (
    r"(?P<calendar>fy|cy|ay|sy|f|y|fiscal(?: year)?|year)? ?'?"
    r"(?P<year>\d{4}|\d\d)(?:[-/](?:\d{4}|\d\d)(?![\dqht]))?"
)
_PARTS = (rf"{_NAME}[ -]?(?P<part>\d\d?)", rf"(?P<part>\d)(?:{NTH}|er|e|o)? ?{_NAME}")
_JOINT = r"(?:[-/ ,:]*| of | de )"
_PATTERNS = [
    re.compile(_JOINT.join(pieces)) for part in _PARTS for pieces in ((_YEAR, part), (part, _YEAR))
]
_LENGTH = re.compile(r"\d ?[hmskw] ?\d\d|\dH(?:[0345]0|[14]5)")  # "1h30" is no half of 2030
_LONE_YEAR = re.compile(r"(?:(?:fy|cy|ay|sy) ?'?|')(\d{4}|\d\d)(?:[-/]\d\d(?:\d\d)?)?")


def read_parts_of_years(labels: Sequence[str]) -> Reading | None:
    keys: dict[int, tuple[int, int]] = {}
    systems = set()
    for i, text in enumerate(map(plain, labels)):
        text = " ".join(_IN_DIGITS.get(word, word) for word in text.split())
        found = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
        if year := _LONE_YEAR.fullmatch(text):
            keys[i] = (full_year(int(year[1])), 0)
            systems.add(("year", text[:2].rstrip("0123456789")))
        # "Week 100" is not week 1 of the year 00.
        elif found and not re.fullmatch(r"\D+\d+", text) and not _LENGTH.fullmatch(labels[i]):
            kind = next(k for k, names in KINDS.items() if found["name"] in names.split("|"))
            if 0 < int(found["part"]) <= _MOST_PARTS[kind]:
                keys[i] = (full_year(int(found["year"])), int(found["part"]))
                systems.add((kind, (found["calendar"] or "")[:1]))
    # Halves have no place among quarters, nor fiscal years among calendar years.
    if not (reading := by_date(keys, labels, is_clear=len(systems) == 1)):
        return None
    # Two digits that nothing calls a year, and that lie far apart, may be none: "5W-20", "10W-40".
    years = {year for year, _ in keys.values()}
    says_year = any(re.search(r"\d{4}|'|q|[fcas]y", plain(label)) for label in labels)
    are_years = says_year or max(years) - min(years) <= 4 * len(years)
    return reading if are_years else reading.at_most(DOUBTFUL)
