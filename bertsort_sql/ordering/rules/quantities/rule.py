"""Orders a set of quantities, and is confident only of what it has read in full."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.numbered_names import LEVELS, judged_by_digits, judged_by_wording
from bertsort_sql.ordering.rules.quantities import comparable, zeros
from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.amounts import SIDES, Amount, read_amount
from bertsort_sql.ordering.rules.quantities.notation import Notation, notations
from bertsort_sql.ordering.rules.quantities.rewriting import Rewritten, rewrite
from bertsort_sql.ordering.rules.quantities.tokens import tokenize
from bertsort_sql.ordering.rules.quantities.trust import differ_in_unread_words, is_gapless, trust
from bertsort_sql.ordering.rules.reading import (
    AMBIGUOUS,
    DOUBTFUL,
    LIKELY,
    TILED,
    OnCycle,
    Reading,
    by_keys,
    in_key_order,
)

Amounts = dict[int, Amount]  # by position

_BELOW_ALL = min(SIDES.values()) - 1
# A lone "less often" or "more" lies beyond every number.
_OPEN_END = re.compile(
    r"(?:(?P<low>less|fewer|seltener|menos|moins)|more|longer|haufiger|ofter)"
    r"(?: often| frequently| than that| than this| souvent)?"
)
_FIRST_PLACE = re.compile(r"(?:the )?(?:most|best|favou?rite)\b")
_USUAL_DENOMINATORS = frozenset({2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100})


def read_quantities(labels: Sequence[str]) -> Reading | None:
    """Reads the set in each notation that it may be in, and is unsure where those disagree."""
    rewritten = rewrite(labels)
    texts = [fold(label).replace("_", " ") for label in rewritten.labels]
    nothings = {i for i, text in enumerate(texts) if zeros.starts_as_a_zero(text)}
    found = [(way, _amounts(rewritten, way, nothings)) for way in notations(rewritten.labels)]
    readings = [*filter(None, (_read(amounts, texts, nothings) for amounts in _plausible(found)))]
    if not readings:
        return None
    merits = [(len(reading.order), reading.is_gapless) for reading in readings]
    best, *rivals = [r for r, merit in zip(readings, merits, strict=True) if merit == max(merits)]
    is_ambiguous = rewritten.is_ambiguous or any(
        rival.order != best.order for rival in rivals if rival.confidence > DOUBTFUL
    )
    return best.at_most(AMBIGUOUS) if is_ambiguous or _has_odd_fractions(labels) else best


def _amounts(rewritten: Rewritten, notation: Notation, nothings: set[int]) -> Amounts:
    amounts = {
        i: amount.times(-1) if i in rewritten.negated else amount
        for i, label in enumerate(rewritten.labels)
        if i not in nothings
        and (tokens := tokenize(label, notation))
        and (amount := read_amount(tokens, notation))
    }
    return comparable.in_one_dimension(comparable.without_mere_mentions(amounts))


def _plausible(found: list[tuple[Notation, Amounts]]) -> list[Amounts]:
    """A comma may be decimal unless that spreads the amounts far wider apart. It likely is where
    that brings amounts in several units far closer together."""

    def spread(amounts: Amounts) -> float:
        sizes = [abs(end) for amount in amounts.values() for end in amount.ends if end] or [1]
        return max(sizes) / min(sizes)

    (usual, first), (other, last) = found[0], found[-1]
    if (usual.decimal_mark, other.decimal_mark) == (".", ","):
        if spread(last) > 10 * spread(first):
            found = [each for each in found if each[0].decimal_mark == "."]
        elif 100 * spread(last) < spread(first) and len({a.unit_size for a in first.values()}) > 1:
            found = found[::-1]
    return [amounts for _, amounts in found]


def _read(amounts: Amounts, texts: list[str], nothings: set[int]) -> Reading | None:
    if not amounts or (len(amounts) == 1 and all(a.is_spelled for a in amounts.values())):
        return None
    keys = {i: amount.key for i, amount in amounts.items()}
    ascending = [amounts[i] for i in in_key_order(keys)]
    has_unread_words = differ_in_unread_words(ascending)
    distinct = len(set(keys.values()))
    if distinct < len(keys) and (has_unread_words or distinct == 1):
        return None  # the words, not the numbers, tell these labels apart

    # In a ranking, the place before "2nd" has a name, and it is the top of the scale.
    if all(amount.is_ordinal and amount.low > 1 for amount in ascending) and any(
        _FIRST_PLACE.match(text) for i, text in enumerate(texts) if i not in amounts
    ):
        return Reading(in_key_order(keys)[::-1], "quantity")

    # Moments in the past can run from the nearest or the earliest. Bands measure the time since.
    looks_back = any(amount.looks_back for amount in ascending)
    confidence = trust(ascending, has_unread_words)
    if looks_back:
        are_bands = len(ascending) == len(texts) > 2 and is_gapless(ascending)
        confidence = min(confidence, TILED if are_bands else AMBIGUOUS)
    if len(nothings) == 1 and zeros.is_plain_zero(texts[zero := min(nothings)], ascending):
        keys[zero] = (inf, 1) if looks_back else (0.0, _BELOW_ALL if ascending[0].low >= 0 else 0)
        if zeros.may_come_last(texts[zero], ascending[0]):
            confidence = min(confidence, LIKELY)
    for i, text in enumerate(texts):
        if end := _OPEN_END.fullmatch(text):
            keys[i] = (ascending[0].key[0], _BELOW_ALL) if end["low"] else (inf, 0)
    if "midnight" in texts:  # it may open the day or close it
        confidence = min(confidence, AMBIGUOUS)

    lowest = [i for i, text in enumerate(texts) if i not in keys and zeros.may_be_a_zero(text)]
    reading = replace(
        by_keys(keys, "quantity", confidence),
        may_descend=any(a.is_ordinal or (a.is_spelled and not a.is_span) for a in ascending)
        and ascending[0].dimension == "number",
        has_unread_words=has_unread_words,
        is_gapless=is_gapless(ascending),
        likely_lowest=() if looks_back else tuple(lowest),
        on_cycle=_on_the_clock(ascending),
    )
    if not all(map(_may_be_a_name, ascending)):
        return reading
    if len(keys) < len(texts) and ascending[0].is_ordinal:  # "second class", "premium"
        reading = reading.at_most(LIKELY)
    return _as_numbered_names(reading, ascending)


def _on_the_clock(ascending: list[Amount]) -> OnCycle | None:
    """None for a stopwatch's "58:45"."""
    if not all(a.dimension == "clock" and 0 <= a.low <= 24 for a in ascending):
        return None
    return OnCycle(24, [a.low for a in ascending], [a.high for a in ascending])


def _as_numbered_names(reading: Reading, ascending: list[Amount]) -> Reading:
    leading = frozenset.intersection(*(amount.leading for amount in ascending)) - words.YESES
    if leading - LEVELS or all(a.unread <= {"/", "tcp", "udp"} for a in ascending):
        numbers = [f"{amount.low:.0f}" for amount in ascending]
        reading = judged_by_digits(reading, numbers, is_labelled=bool(leading))
    places = [word for amount in ascending if amount.is_ordinal for word in amount.unread]
    return judged_by_wording(reading, leading, places)


def _may_be_a_name(amount: Amount) -> bool:
    """A plain whole number, as in "Store 12"."""
    is_percent_or_money = "%" in amount.unread or amount.currencies
    is_plain = amount.dimension == "number" and amount.step == 1 and not is_percent_or_money
    return is_plain and not amount.is_span and amount.low >= 0 and amount.low.is_integer()


def _has_odd_fractions(labels: Sequence[str]) -> bool:
    """Such as "1/15" and "2/3", which may be days, or "120/80"."""
    found = re.findall(r"(?<![\d/])(?!(?:19|20)\d\d)(\d{1,4})/(\d{1,4})(?![\d/])", " ".join(labels))
    if len({above for above, _ in found}) < 2 or len({below for _, below in found}) < 2:
        return False
    return any(
        above[0] == "0" or int(below) not in _USUAL_DENOMINATORS or int(above) >= int(below)
        for above, below in found
    )
