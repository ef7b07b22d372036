"""Orders dates in digits. Where the day, month and year may lie in two ways, both are tried."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.rules.calendar.years import by_date, full_year
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import Reading, in_key_order

Date = tuple[int, int, int, float]  # year, month, day, seconds

_TIME = re.compile(r",?[ t](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([ap])m)?(?:z| utc)?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?)[日일]?|[月월])?")
_MONTH_YEAR = re.compile(r"(\d\d?)(?:[-/]|\.(?=19|20))(\d{4})")
_THREE_PARTS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_TWO_PARTS = re.compile(r"(\d\d)/(\d\d)")


def read_numeric_dates(labels: Sequence[str]) -> Reading | None:
    texts = [fold(label) for label in labels]
    # Without a padded number among them, "10/16" and "11/32" are fractions.
    is_padded = any(re.search(r"\b0\d", text) for text in texts)
    found = {i: _ways_to_read(text, is_padded) for i, text in enumerate(texts)}
    dated = {i: ways for i, ways in found.items() if ways}
    if len(dated) < 2:
        return None
    month_first, day_first, year_first = (
        {i: ways[min(way, len(ways) - 1)] for i, ways in dated.items()} for way in range(3)
    )
    candidates = [month_first, day_first]
    # "21-03-09" may start with its year, if the years then lie closer together.
    if _years_in(year_first) < _years_in(day_first):
        candidates.insert(0, year_first)
    possible = [
        dates
        for dates in candidates
        if all(1 <= month <= 12 and day <= 31 for _, month, day, _ in dates.values())
    ]
    if not possible:
        return None
    is_clear = len({tuple(in_key_order(dates)) for dates in possible}) == 1
    if all(_TWO_PARTS.fullmatch(texts[i]) for i in dated):
        is_clear &= in_key_order(possible[0]) == sorted(dated, key=texts.__getitem__)
    return by_date(possible[0], labels, is_clear)


def _ways_to_read(text: str, is_padded: bool) -> list[Date]:
    """With the month first, the day first and the year first, as far as those differ."""
    time = _TIME.search(text)
    date, seconds = (text[: time.start()], _seconds(time)) if time else (text, 0.0)
    if (found := _YEAR_FIRST.fullmatch(date)) and not re.fullmatch(r"\d+\.\d+", date):
        return [(int(found[1]), int(found[2]), int(found[3] or 0), seconds)]
    if found := _MONTH_YEAR.fullmatch(date):
        return [(int(found[2]), int(found[1]), 0, seconds)]
    if is_padded and (found := _TWO_PARTS.fullmatch(date)):
        first, second = int(found[1]), int(found[2])
        return [(full_year(second), first, 0, seconds), (0, second, first, seconds)]
    found = _THREE_PARTS.fullmatch(date)
    if not found or (found[2] == "." and len(date) < 8):  # a version, such as 1.2.10
        return []
    first, second, last = int(found[1]), int(found[3]), int(found[4])
    ways = [(full_year(last), first, second, seconds), (full_year(last), second, first, seconds)]
    is_short = len(found[1]) == len(found[3]) == len(found[4])
    return ways + [(full_year(first), second, last, seconds)] * is_short


def _seconds(time: re.Match[str]) -> float:
    hour = int(time[1]) % 12 + 12 * (time[4] == "p") if time[4] else int(time[1])
    return 3600 * hour + 60 * int(time[2]) + float(time[3] or 0)


def _years_in(dates: dict[int, Date]) -> int:
    years = [date[0] for date in dates.values()]
    return max(years) - min(years)
