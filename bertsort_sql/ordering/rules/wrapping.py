"""Doubts numbers that may have started again with a new year or century.

So may the weeks 51, 52, 1, the days 12/30, 01/02, and the years 98, 99, 00.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.calendar.parts_of_years import KINDS
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, Reading

# The first number of each cycle, and those that may be its last.
_CYCLES = ((0, {99}), (1, {52, 53}))
_COUNTER = re.compile(r"(\D*)(\d\d?)(\D*)")
_WEEK = re.compile(rf"\b(?:{KINDS['week']})[\W_]*$")
_DAY_OF_A_YEAR = re.compile(r"(\d\d)(?:[-/]|\.(?=\d\d\.))(\d\d)\.?")


def doubting_a_wrap(reading: Reading, labels: Sequence[str]) -> Reading:
    texts = [fold(labels[i]) for i in reading.order]
    may_wrap = _counter_may_wrap(texts) or (not reading.is_gapless and _days_may_wrap(texts))
    return reading.at_most(AMBIGUOUS) if may_wrap else reading


def _counter_may_wrap(texts: list[str]) -> bool:
    found = [*filter(None, map(_COUNTER.fullmatch, texts))]
    if len(found) < len(texts) or len({match.group(1, 3) for match in found}) != 1:
        return False
    numbers = sorted(int(match[2]) for match in found)
    gap = max((b - a for a, b in pairwise(numbers)), default=0)
    if gap <= numbers[-1] / 2:
        return False
    # Weeks that lie close together across the new year, unlike the visits of weeks 4, 12 and 52.
    if _WEEK.search(found[0][1]) and numbers[-1] <= 53 and 52 - gap < 2 * len(numbers):
        return True
    has_both_ends = any(numbers[0] == first and numbers[-1] in last for first, last in _CYCLES)
    return has_both_ends and all(len(match[2]) == 2 for match in found)


def _days_may_wrap(texts: list[str]) -> bool:
    """Whether, with the month first or last, they are out of order or half a year apart."""
    found = [*filter(None, map(_DAY_OF_A_YEAR.fullmatch, texts))]
    if len(found) < len(texts) or not re.search(r"\b0|\.", " ".join(texts)):
        return False  # unpadded, they are ranges or fractions
    for month, day in ((1, 2), (2, 1)):
        days = [(int(match[month]), int(match[day])) for match in found]
        are_days = all(1 <= m <= 12 and 1 <= d <= 31 for m, d in days)
        if are_days and any(b < a or b[0] - a[0] > 6 for a, b in pairwise(days)):
            return True
    return False
