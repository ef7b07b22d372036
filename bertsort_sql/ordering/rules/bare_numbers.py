"""Orders numbers as databases print them, exactly, and tells them from postcodes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, LIKELY, Reading, by_keys

_BARE_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d{1,3})?|inf)")
_POSTCODE = re.compile(r"\d{5}(?:-\d{3,4})?|\d{3}-\d{4}|\d\d-\d{3}|\d{4}-\d{3}")
_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[1-4]|[0-5]\d|[01]\d[0-3]\d)?")


def read_bare_numbers(labels: Sequence[str]) -> Reading | None:
    texts = [fold(label) for label in labels]
    if all(map(_POSTCODE.fullmatch, texts)) and any(map(_is_no_range, texts)):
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
    if look_like_names(texts):
        return replace(reading.at_most(LIKELY), is_ordinal=len(texts[0]) < 4)
    return reading


def _is_no_range(text: str) -> bool:
    start, dash, end = text.partition("-")
    return bool(dash) and (len(end) < len(start) or "0" in (start[0], end[0]))


def look_like_names(texts: list[str]) -> bool:
    """Long numbers of one length that are neither round, nor in a row, nor years."""
    if not all(text.isdigit() and len(text) == len(texts[0]) > 2 for text in texts):
        return False
    numbers = [int(text) for text in texts]
    are_round = sum(n % 5 == 0 or n % 8 == 0 for n in numbers) > 0.8 * len(numbers)
    are_in_a_row = len(texts[0]) < 5 and max(numbers) - min(numbers) < 2 * len(numbers)
    return not (are_round or are_in_a_row or all(map(_PERIOD.fullmatch, texts)))
