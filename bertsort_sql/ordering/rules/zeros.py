"""Spots labels that start as a zero in words does: "none", "did not study", "no income"."""

import re

from bertsort_sql.ordering.rules.vocabulary import NOTHINGS

_HELPERS = r"(?:i |we )?(?:(?:do|does|did|have|has|had|am|was) )?"
_ZERO = re.compile(rf"{_HELPERS}(?:{'|'.join(sorted(NOTHINGS - {'zero'}))})(?![^\W\d])")
_BOUND = re.compile(r"(?:no|not) (?:\w+ than|over|under|above|below)\b|no\.? ?\d")


def starts_as_a_zero(folded: str) -> bool:
    return bool(_ZERO.match(folded)) and not _BOUND.match(folded)
