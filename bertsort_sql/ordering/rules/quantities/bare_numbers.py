"""Orders numbers as databases print them, exactly, and tells them from postcodes and ports."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from math import gcd

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, LIKELY, Reading, by_keys

_BARE_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d{1,3})?|inf)")
_POSTCODE = re.compile(r"\d{5}(?:-\d{3,4})?|\d{3}-\d{4}|\d\d-\d{3}|\d{4}-\d{3}")
_COORDINATES = re.compile(r"-?\d{1,3}\.\d{2,}(?:, ?| )-?\d{1,3}\.\d{2,}")
_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[1-4]|[0-5]\d|[01]\d[0-3]\d)?")
_PORTS = frozenset(
    "21 22 23 25 53 80 110 123 135 139 143 161 389 443 445 465 587 636 993 995 1433 1521 2049 "
    "3306 3389 5432 5672 5900 6379 8080 8443 9092 9200 11211 27017".split()
)


def read_bare_numbers(labels: Sequence[str]) -> Reading | None:
    texts = [fold(label) for label in labels]
    are_postcodes = all(map(_POSTCODE.fullmatch, texts)) and any(map(_is_no_range, texts))
    if are_postcodes or all(map(_COORDINATES.fullmatch, texts)):
        return replace(by_keys(dict(enumerate(texts)), "code", AMBIGUOUS), is_ordinal=False)
    with_points = [text for text in texts if "." in text]
    may_group_thousands = with_points and all(re.search(r"\.\d{3}$", t) for t in with_points)
    if may_group_thousands or not all(map(_BARE_NUMBER.fullmatch, texts)):
        return None

    numbers = [Decimal(text) for text in texts]
    # Of the sizes "00" and "0", the first is the smaller.
    reading = by_keys({i: (n, -len(texts[i])) for i, n in enumerate(numbers)}, "quantity")
    reading = reading.at_most(CLEAR if len(set(numbers)) == len(numbers) else AMBIGUOUS)
    # Postcodes and account numbers keep their leading zeros; counts have none.
    if any(re.fullmatch(r"0\d{3,}", text) for text in texts):
        return replace(reading, is_ordinal=False)
    return doubting_names(reading, texts)


def doubting_names(reading: Reading, texts: list[str], is_labelled: bool = False) -> Reading:
    """Steps are round or evenly spaced. Ports, dialling codes and "TQ3181" are neither."""
    if _look_like_names(texts):
        return replace(reading.at_most(LIKELY), is_ordinal=len(texts[0]) < 4 and not is_labelled)
    if not all(re.fullmatch(r"\+?[1-9]\d{0,4}", text) for text in texts):
        return reading
    whole = sorted(map(int, texts))
    uneven = [n for n in whole if n > 12 and not _is_round(n) and not _PERIOD.fullmatch(str(n))]
    if not uneven or _are_in_step(whole):
        return reading
    ports = _PORTS.intersection(texts)
    are_ports = len(ports) > len(texts) / 2 and (len(ports) == len(texts) > 3 or uneven[-1] > 110)
    if are_ports or all(text[0] == "+" for text in texts):
        return replace(reading.at_most(LIKELY), is_ordinal=False)
    return reading.at_most(LIKELY) if sum(n > 99 for n in uneven) > len(whole) / 3 else reading


def _is_round(number: int) -> bool:
    return number % 5 == 0 or number % 8 == 0


def _are_in_step(ascending: list[int]) -> bool:
    gaps = {b - a for a, b in pairwise(ascending)}
    return max(gaps, default=0) < 3 or (
        len(ascending) > 2 and gcd(*gaps) == min(gaps) > max(gaps) / 4
    )


def _is_no_range(text: str) -> bool:
    start, dash, end = text.partition("-")
    return bool(dash) and (len(end) < len(start) or "0" in (start[0], end[0]))


def _look_like_names(texts: list[str]) -> bool:
    """Long numbers of one length that are neither round, nor in a row, nor years."""
    if not all(text.isdigit() and len(text) == len(texts[0]) > 2 for text in texts):
        return False
    numbers = [int(text) for text in texts]
    are_round = sum(map(_is_round, numbers)) > 0.8 * len(numbers)
    are_in_a_row = len(texts[0]) < 5 and max(numbers) - min(numbers) < 2 * len(numbers)
    return not (are_round or are_in_a_row or all(map(_PERIOD.fullmatch, texts)))
