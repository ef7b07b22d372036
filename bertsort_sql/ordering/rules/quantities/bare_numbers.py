"""Orders numbers as databases print them, exactly, and tells them from postcodes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.numbered_names import judged_by_digits
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, Reading, by_keys

_BARE_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d{1,3})?|inf)")
_POSTCODE = re.compile(r"\d{5}(?:-\d{3,4})?|\d{3}-\d{4}|\d\d-\d{3}|\d{4}-\d{3}")
_COORDINATES = re.compile(r"-?\d{1,3}\.\d{2,}(?:, ?| )-?\d{1,3}\.\d{2,}")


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
    if len(set(numbers)) < len(numbers):
        reading = reading.at_most(AMBIGUOUS)
    # Postcodes and account numbers keep their leading zeros; counts have none.
    if any(re.fullmatch(r"0\d{3,}", text) for text in texts):
        return replace(reading, is_ordinal=False)
    return judged_by_digits(reading, texts)


def _is_no_range(text: str) -> bool:
    start, dash, end = text.partition("-")
    return bool(dash) and (len(end) < len(start) or "0" in (start[0], end[0]))
