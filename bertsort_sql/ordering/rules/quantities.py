"""Orders a set of quantities, and is sure only of what it has read in full."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bertsort_sql.ordering.rules import vocabulary as words
from bertsort_sql.ordering.rules.accounting import (
    are_tangled,
    differ_in_unread_words,
    is_gapless,
)
from bertsort_sql.ordering.rules.amounts import Amount
from bertsort_sql.ordering.rules.bare_numbers import look_like_names
from bertsort_sql.ordering.rules.brackets import read_label, split_brackets, words_of
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.frames import LEVELS, in_frame
from bertsort_sql.ordering.rules.notation import Notation, notations
from bertsort_sql.ordering.rules.reading import (
    AMBIGUOUS,
    CLEAR,
    DOUBTFUL,
    LIKELY,
    TILED,
    Reading,
    by_keys,
    in_key_order,
)
from bertsort_sql.ordering.rules.rewriting import Rewritten, rewrite
from bertsort_sql.ordering.rules.shared_parts import is_among
from bertsort_sql.ordering.rules.units import find_unit
from bertsort_sql.ordering.rules.zeros import starts_as_a_zero

Key = tuple[float, int]

_INFINITY = float("inf")
_OPEN_END = re.compile(
    r"(?:(?P<low>less|fewer|seltener|menos|moins)|more|longer|haufiger|ofter)"
    r"(?: often| frequently| than that| than this| souvent)?"
)
_FIRST_PLACE = re.compile(r"(?:the )?(?:most|best|favou?rite)\b")
_USUAL_DENOMINATORS = frozenset({2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100})


def read_quantities(labels: Sequence[str]) -> Reading | None:
    """Reads the set in each notation that it may be in, and is unsure where those disagree."""
    rewritten = rewrite(labels)
    found = [_read_in(rewritten, notation) for notation in notations(rewritten.labels)]
    readings = [reading for reading in found if reading]
    if not readings:
        return None
    merits = [(len(reading.order), reading.is_gapless) for reading in readings]
    best, *rivals = [r for r, merit in zip(readings, merits, strict=True) if merit == max(merits)]
    is_ambiguous = rewritten.is_ambiguous or any(rival.order != best.order for rival in rivals)
    return best.at_most(AMBIGUOUS) if is_ambiguous or _has_odd_fractions(labels) else best


def _read_in(rewritten: Rewritten, notation: Notation) -> Reading | None:
    labels = rewritten.labels
    texts = [fold(label).replace("_", " ") for label in labels]
    zeros = [i for i, text in enumerate(texts) if starts_as_a_zero(text)]
    amounts = {
        i: amount.times(-1) if i in rewritten.negated else amount
        for i, label in enumerate(labels)
        if i not in zeros and (amount := read_label(label, notation))
    }
    amounts, has_borrowed = _in_one_dimension(_without_mere_mentions(amounts))
    if not amounts or (len(amounts) == 1 and all(a.is_spelled for a in amounts.values())):
        return None
    keys = {i: amount.key for i, amount in amounts.items()}
    ascending = [amounts[i] for i in in_key_order(keys)]
    has_unread_words = differ_in_unread_words(ascending)
    if has_unread_words and len(set(keys.values())) < len(keys):
        return None  # the words, not the numbers, tell these values apart

    # In a ranking, the place before "2nd" has a name, and it is the top of the scale.
    if all(amount.is_ordinal and amount.low > 1 for amount in ascending) and any(
        _FIRST_PLACE.match(text) for i, text in enumerate(texts) if i not in amounts
    ):
        return Reading(in_key_order(keys)[::-1], "quantity")

    # "When did you last ...?" can run from the shortest time or from the earliest.
    looks_back = any(amount.looks_back for amount in ascending)
    confidence = _trust(ascending, has_unread_words, has_borrowed)
    if looks_back:
        confidence = min(confidence, AMBIGUOUS)
    if len(zeros) == 1 and _is_plain_zero(texts[zeros[0]], ascending):
        keys[zeros[0]] = (_INFINITY, 1) if looks_back else (0.0, -3 if ascending[0].low >= 0 else 0)
        # "Never" may follow "over 5 years" as well as come before "under 1 year".
        is_a_time = ascending[0].dimension == "clock" or (
            not ascending[0].dimension.endswith("rate")
            and (ascending[0].dimension == "time" or ascending[0].low > 5)
        )
        if is_a_time and words_of(texts[zeros[0]]) & words.NEVERS:
            confidence = min(confidence, LIKELY)
    keys |= _open_ends(texts, ascending)
    if "midnight" in texts:  # it may open the day or close it
        confidence = min(confidence, AMBIGUOUS)

    reading = replace(
        by_keys(keys, "quantity", confidence),
        may_descend=any(a.is_ordinal or (a.is_spelled and not a.is_span) for a in ascending)
        and ascending[0].dimension == "number",
        has_unread_words=has_unread_words,
        is_gapless=is_gapless(ascending),
        likely_lowest=() if looks_back else tuple(i for i in zeros if i not in keys),
    )
    if all(map(_may_be_a_name, ascending)):
        leading = frozenset.intersection(*(amount.leading for amount in ascending))
        places = [word for amount in ascending if amount.is_ordinal for word in amount.unread]
        reading = in_frame(reading, leading - {"yes", "sim", "si", "ja", "oui"}, places)
        if leading - LEVELS and look_like_names([f"{amount.low:.0f}" for amount in ascending]):
            return replace(reading.at_most(LIKELY), is_ordinal=False)
        if len(keys) < len(labels) and ascending[0].is_ordinal:  # "second class", "premium"
            return reading.at_most(LIKELY)
    return reading


def _may_be_a_name(amount: Amount) -> bool:
    """A plain whole number, as in "Store 12"."""
    is_share_or_money = "%" in amount.unread or amount.currencies
    is_plain = amount.dimension == "number" and amount.step == 1 and not is_share_or_money
    return is_plain and not amount.is_span and amount.low >= 0 and amount.low.is_integer()


def _trust(ascending: list[Amount], has_unread_words: bool, has_borrowed: bool) -> float:
    if any(amount.is_loose for amount in ascending) and not is_gapless(ascending):
        return DOUBTFUL
    if are_tangled(ascending):
        return DOUBTFUL if has_unread_words or ascending[0].dimension == "number" else AMBIGUOUS
    if len({currency for amount in ascending for currency in amount.currencies}) > 1:
        return AMBIGUOUS
    if len({a.scale for a in ascending if a.currencies and a.dimension.endswith("rate")}) > 1:
        return LIKELY  # pay by the hour does not run all week
    if is_gapless(ascending):
        return TILED if has_unread_words else CLEAR
    if has_unread_words:
        has_units = all(amount.dimension != "number" or amount.currencies for amount in ascending)
        are_only_named = len({amount.unread for amount in ascending}) == 1
        return LIKELY if (has_units and not has_borrowed) or are_only_named else DOUBTFUL
    return AMBIGUOUS if has_borrowed else CLEAR


def _is_plain_zero(text: str, amounts: list[Amount]) -> bool:
    """As "none" is, and "no children" beside "2 children". "No limit" is not."""
    counted = {word for amount in amounts for word in amount.unread}
    rest = words_of(split_brackets(text)[0]) - words.NOTHINGS - {"0", "almost", "hardly", "ever"}
    return all(find_unit(word) or is_among(word, counted) for word in rest)


def _open_ends(texts: list[str], ascending: list[Amount]) -> dict[int, Key]:
    """A lone "less often" or "more" lies beyond every number."""
    return {
        i: (ascending[0].key[0], -3) if end["low"] else (_INFINITY, 0)
        for i, text in enumerate(texts)
        if (end := _OPEN_END.fullmatch(text))
    }


def _has_odd_fractions(labels: Sequence[str]) -> bool:
    """Such as "1/15" and "2/3", which may be days, or "120/80"."""
    found = re.findall(r"(?<![\d/])(?!(?:19|20)\d\d)(\d{1,4})/(\d{1,4})(?![\d/])", " ".join(labels))
    if len({above for above, _ in found}) < 2 or len({below for _, below in found}) < 2:
        return False
    return any(
        above[0] == "0" or int(below) not in _USUAL_DENOMINATORS or int(above) >= int(below)
        for above, below in found
    )


def _without_mere_mentions(amounts: dict[int, Amount]) -> dict[int, Amount]:
    """Drops labels that hold a number without being one: "one of the best", "Boeing 747"."""
    uses = Counter(word for amount in amounts.values() for word in amount.unread)
    shared = {word for word in uses if uses[word] > 1 or is_among(word, uses.keys() - {word})}

    def is_quantity(amount: Amount) -> bool:
        has_own_words = any(word.isalpha() for word in amount.unread - shared)
        if amount.is_spelled and amount.dimension == "number" and not amount.is_span:
            return not has_own_words
        is_measure = amount.is_span or amount.dimension != "number" or bool(amount.currencies)
        return is_measure or amount.starts_with_digits or not has_own_words

    return {i: amount for i, amount in amounts.items() if is_quantity(amount)}


def _in_one_dimension(amounts: dict[int, Amount]) -> tuple[dict[int, Amount], bool]:
    """Keeps the commonest dimension, and says whether any label had to borrow its unit."""
    counts = Counter(amount.dimension for amount in amounts.values())
    stated = sorted(counts.keys() - {"number"}, key=lambda d: (-counts[d], -len(d), d))
    if not stated:
        return amounts, False
    dimension = stated[0]
    if f"{dimension} rate" in counts:
        dimension += " rate"
    kept = {i: amount for i, amount in amounts.items() if amount.dimension == dimension}
    scales = {amount.scale for amount in kept.values()}
    has_borrowed = False
    for i, amount in amounts.items():
        # In "0", "1-2", "3+ hours a week" the bare numbers are hours a week too.
        is_zero = amount.ends == (0.0,)
        is_occasion = amount.is_spelled and dimension == "number rate"  # "only once"
        may_borrow = amount.dimension in ("number", dimension.removesuffix(" rate"))
        if i not in kept and may_borrow and (is_zero or len(scales) == 1) and not is_occasion:
            kept[i] = replace(amount.times(min(scales) / amount.scale), dimension=dimension)
            has_borrowed |= not is_zero
    return dict(sorted(kept.items())), has_borrowed
