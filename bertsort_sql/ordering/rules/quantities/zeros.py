"""Spots a zero put in words: "none", "did not study", "no income"."""

import re

from bertsort_sql.ordering.rules.quantities.amounts import Amount
from bertsort_sql.ordering.rules.quantities.units import find_unit
from bertsort_sql.ordering.rules.quantities.vocabulary import FILLER, NEVERS, NOTHINGS
from bertsort_sql.ordering.rules.quantities.word_forms import is_among

_HELPERS = r"(?:i |we )?(?:(?:do|does|did|have|has|had|am|was) )?"
_ZERO = re.compile(rf"{_HELPERS}(?:{'|'.join(sorted(NOTHINGS - {'zero'}))})(?![^\W\d])")
_BOUND = re.compile(r"(?:no|not) (?:\w+ than|over|under|above|below)\b|no\.? ?\d")
_UNBOUNDED = re.compile(r"\b(?:limit|cap\b|max|ceiling|end\b|expir|restrict|deadline|fixed)")
_ZERO_ANYWHERE = re.compile(r"\b(?:for free|zero|none|nothing|unpaid|nobody)\b")


def may_be_a_zero(folded: str) -> bool:
    """As "did not study" and "I work for free" are, and "no limit" is not."""
    has_a_zero = starts_as_a_zero(folded) or _ZERO_ANYWHERE.search(folded)
    return bool(has_a_zero and not _UNBOUNDED.search(folded))


def starts_as_a_zero(folded: str) -> bool:
    return bool(_ZERO.match(folded)) and not _BOUND.match(folded)


def is_plain_zero(text: str, amounts: list[Amount]) -> bool:
    """As "none" is, and "no children" beside "2 children". "No limit" is not."""
    counted = {word for amount in amounts for word in amount.unread}
    rest = _words_of(text) - NOTHINGS - {"0", "almost", "hardly", "ever"}
    return all(find_unit(word) or is_among(word, counted) for word in rest)


def may_come_last(text: str, least: Amount) -> bool:
    """Among times or ages, "never" may follow "over 5 years" as well as precede "under 1"."""
    is_a_time = least.dimension in ("time", "clock") or (
        least.dimension == "number" and least.low > 5
    )
    return is_a_time and not NEVERS.isdisjoint(_words_of(text))


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+(?:'t)?|[^\w\s]", text)) - FILLER
