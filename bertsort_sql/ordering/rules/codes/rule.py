"""Orders standard codes: sizes, grades, ratings and Roman numerals."""

from collections.abc import Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.codes.catalogue import read_catalogue
from bertsort_sql.ordering.rules.codes.ladders import read_ladders
from bertsort_sql.ordering.rules.codes.roman import read_roman
from bertsort_sql.ordering.rules.codes.sizes import read_sizes
from bertsort_sql.ordering.rules.common_wording import codes_and_wording
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, in_key_order

_GRADED = frozenset({"grade", "rating", "rated"})
_LEVELLED = frozenset({"class", "tier", "level", "band", "stage", "phase"})


def read_standard_codes(labels: Sequence[str]) -> Reading | None:
    """The fullest reading, which is unsure if another as full gives another order."""
    codes, wording = codes_and_wording(labels)
    if reading := _read_letters(codes, wording):
        return reading
    found = [read_roman(codes, wording), read_sizes(codes), *read_ladders([*map(fold, labels)])]
    readings = [*filter(None, found), *read_catalogue(codes, wording)]
    best = max(readings, key=lambda r: (len(r.order), r.confidence), default=None)
    if best and any(len(r.order) == len(best.order) and r.order != best.order for r in readings):
        return best.at_most(AMBIGUOUS)
    return best


def _read_letters(letters: list[str], wording: set[str]) -> Reading | None:
    """Letters from the start of the alphabet: grades if anything says so, else mere names."""
    if not set(letters) <= set("abcdefghijk") or {"i"} <= set(letters) <= {"i", "h"}:
        return None
    order = in_key_order(dict(enumerate(letters)))
    skips_e = len(letters) > 2 and "f" in letters and set(letters) <= set("abcdf")
    if skips_e or wording & _GRADED:
        return Reading(order[::-1], "code", CLEAR if skips_e else AMBIGUOUS)
    is_run = all(ord(b) - ord(a) == 1 for a, b in pairwise(sorted(letters)))
    is_ordinal = bool(wording & _LEVELLED) or (is_run and len(letters) > 4 and not wording)
    return Reading(order, "code", AMBIGUOUS, is_ordinal)
