"""Doubts an order that may have started again with a new day, week, year or century.

So may 23:00, 00:00, or Dec, Jan, or the weeks 52, 1, the days 12/30, 01/02, and the years 99, 00.
The order stays as it is: one that turned with the data would contradict the ranks already stored.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from bertsort_sql.ordering.rules.calendar.parts_of_years import KINDS
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, OnCycle, Reading

_COUNT = r"(\d\d?)(?:[.h]?00)?"
_COUNT_OR_RANGE = re.compile(rf"\D*{_COUNT}(?:\D*(?:-| to )\D*{_COUNT})?\D*")
_PADDED = r"(?<![\d.])0\d"
# What shows that numbers may count a cycle; its numbers; its length; and their widest mean step.
# Further apart they are visits, as in the weeks 4, 12, 52 or the months 3, 6, 12.
_COUNTED = (
    (rf"\b(?:{KINDS['week']})[\W_]*\d", range(54), 52, 2),
    (r"\b(?:q|qtr|quarter)[\W_]*\d", range(1, 5), 4, 1),
    (rf"\b(?:month|period)[\W_]*\d|{_PADDED}", range(1, 13), 12, 1),
    (rf"\bhour[\W_]*\d|\d ?(?:h\b|h00|uhr|時|시)|{_PADDED}", range(24), 24, 1),
)
# The first number of each cycle, and those that may be its last.
_CYCLES = ((0, {99}), (1, {52, 53}))
_TWO_DIGITS = re.compile(r"(\D*)(\d\d)(\D*)")
_DAY_OF_A_YEAR = re.compile(r"(\d\d)(?:[-/]|\.(?=\d\d\.))(\d\d)\.?")


def doubting_a_wrap(reading: Reading, labels: Sequence[str]) -> Reading:
    texts = [fold(labels[i]) for i in reading.order]
    may_wrap = (
        (reading.on_cycle and _straddles(reading.on_cycle))
        or _counts_may_wrap(texts)
        or _has_both_ends(texts)
        or (not reading.is_gapless and _days_may_wrap(texts))
    )
    return reading.at_most(AMBIGUOUS) if may_wrap else reading


def _straddles(cycle: OnCycle) -> bool:
    """Whether one gap stands out, and is not the one that holds the cycle's usual start."""
    following = [*cycle.starts[1:], cycle.starts[0] + cycle.length]
    gaps = [start - end for end, start in zip(accumulate(cycle.ends, max), following, strict=True)]
    *others, widest = sorted(gaps)
    return widest > gaps[-1] and widest >= max(1.5 * max(others), cycle.length / 6)


def _counts_may_wrap(texts: list[str]) -> bool:
    found = [*filter(None, map(_COUNT_OR_RANGE.fullmatch, texts))]
    if not 2 <= len(found) == len(texts):
        return False
    starts = [int(match[1]) for match in found]
    numbers = sorted({*starts, *(n for m in found for n in range(int(m[1]), int(m[2] or 0) + 1))})
    gap = max((b - a for a, b in pairwise(numbers)), default=0)
    return any(
        any(re.search(sign, text) for text in texts)
        and all(start in possible for start in starts)
        and length - gap < step * len(numbers)
        and _straddles(OnCycle(length, numbers, numbers))
        for sign, possible, length, step in _COUNTED
    )


def _has_both_ends(texts: list[str]) -> bool:
    found = [*filter(None, map(_TWO_DIGITS.fullmatch, texts))]
    if len(found) < len(texts) or len({match.group(1, 3) for match in found}) != 1:
        return False
    numbers = sorted(int(match[2]) for match in found)
    if all(b - a <= numbers[-1] / 2 for a, b in pairwise(numbers)):
        return False
    return any(numbers[0] == first and numbers[-1] in last for first, last in _CYCLES)


def _days_may_wrap(texts: list[str]) -> bool:
    """Whether, with the month first or last, they are out of order or leave a long gap."""
    found = [*filter(None, map(_DAY_OF_A_YEAR.fullmatch, texts))]
    if len(found) < len(texts) or not re.search(r"\b0|\.", " ".join(texts)):
        return False  # unpadded, they are ranges or fractions
    for month, day in ((1, 2), (2, 1)):
        days = [(int(match[month]), int(match[day])) for match in found]
        months = [m for m, _ in days]
        if all(1 <= m <= 12 and 1 <= d <= 31 for m, d in days) and (
            any(b < a or b[0] - a[0] > 6 for a, b in pairwise(days))
            or _straddles(OnCycle(12, months, months))
        ):
            return True
    return False
