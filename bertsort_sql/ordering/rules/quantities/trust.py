"""Says how far an order of amounts can be trusted, by what was left unread in them."""

from collections.abc import Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.numbered_names import IDENTIFIERS, LEVELS
from bertsort_sql.ordering.rules.quantities.amounts import Amount
from bertsort_sql.ordering.rules.quantities.units import LONE_UNITS
from bertsort_sql.ordering.rules.quantities.vocabulary import YESES
from bertsort_sql.ordering.rules.quantities.word_forms import is_among, is_plural, with_other_forms
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, DOUBTFUL, LIKELY, TILED

_KEEP_THE_DIRECTION = LONE_UNITS | LEVELS | IDENTIFIERS | YESES


def is_gapless(ascending: Sequence[Amount]) -> bool:
    """Whether these are bands that meet end to end: "under 18", "18-24", "25+"."""

    def meet(one: Amount, following: Amount) -> bool:
        gap = following.low - one.high
        is_running_total = following.side < 0 and (one.side < 0 or one.is_zero)
        is_a_point = not (one.is_span or one.looks_back or one.unread)
        if is_a_point and 0 != one.low == following.low < following.high:
            return False  # "1 year" is no step before "1-30"
        return gap >= 0 and (gap <= max(one.step, following.step) * 1.001 or is_running_total)

    spans = sum(amount.is_span for amount in ascending)
    has_enough = spans > 1 or (spans == 1 and len(ascending) > 2)
    return has_enough and all(meet(*pair) for pair in pairwise(ascending))


def differ_in_unread_words(ascending: Sequence[Amount]) -> bool:
    """Words that every label holds cannot change the sequence. Any others might."""
    # A bare zero is zero in any unit.
    amounts = [a for a in ascending if not a.is_zero or a.unread] or ascending
    unread = [amount.unread for amount in amounts]
    fullest = max(unread, key=len)
    if not all(is_among(word, fullest) for found in unread for word in found):
        return True
    if all(is_among(word, found) for found in unread for word in fullest):
        return False
    # Bands may leave out what they count: "1-2", "3-4", "5+ children".
    names_its_band = any(amount.leading for amount in amounts) and sum(map(bool, unread)) == 1
    return names_its_band or not is_gapless(ascending)


def are_tangled(ascending: Sequence[Amount]) -> bool:
    """Whether ranges nest, or an open end is not at its end."""
    if any(b.low < a.low or b.high < a.high for a, b in pairwise(ascending)):
        return True
    # "More than once a week" may come before "almost every day".
    bands = [a for a in ascending if a.is_span and not a.dimension.endswith("rate")]
    if any(a.side > 0 >= b.side for a, b in pairwise(bands)):
        return True
    # "100-90" is a band among bands, and "60601-1234" is none.
    descending = sum(a.ends[0] > a.ends[-1] >= 0 for a in ascending)
    return descending == 1 or (descending > 1 and not is_gapless(ascending))


def _may_count_downwards(ascending: Sequence[Amount]) -> bool:
    """In an unknown unit a greater number may be less: 18 AWG is thinner than 10 AWG.

    Things that are counted, money and bands always ascend. A letter before a length of time may
    mean "every", as in "q8h".
    """
    if all(a.dimension == "time" and any(len(word) == 1 for word in a.leading) for a in ascending):
        return True
    if any(a.dimension != "number" or a.currencies or a.is_span or a.is_ordinal for a in ascending):
        return False
    unknown = {word for amount in ascending for word in amount.unread}
    are_counted = any(map(is_plural, unknown)) or with_other_forms(unknown)
    return bool(unknown) and not are_counted and unknown.isdisjoint(_KEEP_THE_DIRECTION)


def trust(ascending: list[Amount], has_unread_words: bool) -> float:
    has_borrowed = any(amount.borrows_its_unit for amount in ascending)
    if any(amount.is_loose for amount in ascending) and not is_gapless(ascending):
        return DOUBTFUL
    if are_tangled(ascending):
        return DOUBTFUL if has_unread_words or ascending[0].dimension == "number" else AMBIGUOUS
    if len({currency for amount in ascending for currency in amount.currencies}) > 1:
        return AMBIGUOUS
    if len({a.unit_size for a in ascending if a.currencies and a.dimension.endswith("rate")}) > 1:
        return LIKELY  # pay by the hour does not run all week
    if has_borrowed and len({amount.unit_size for amount in ascending}) > 1:
        return AMBIGUOUS
    if is_gapless(ascending):
        return TILED if has_unread_words else CLEAR
    if has_unread_words:
        has_units = all(amount.dimension != "number" or amount.currencies for amount in ascending)
        are_only_named = len({amount.unread for amount in ascending}) == 1
        return LIKELY if (has_units and not has_borrowed) or are_only_named else DOUBTFUL
    if has_borrowed:
        return AMBIGUOUS
    return LIKELY if _may_count_downwards(ascending) else CLEAR
