"""Orders a set of quantities. What one label leaves open, the others settle."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bertsort_sql.ordering.rules import vocabulary as words
from bertsort_sql.ordering.rules.amounts import Amount, read_amount
from bertsort_sql.ordering.rules.numerals import Token, fold, tokenize
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, has_ties, in_key_order
from bertsort_sql.ordering.rules.vocabulary import Unit

_INFINITY = float("inf")
_BARE_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d{1,3})?|inf)")
_OPEN_END = re.compile(r"(?:(?P<low>less|fewer)|more|longer)(?: often| frequently| than that)?")
_FIRST_PLACE = re.compile(r"(?:the )?(?:most|best|favou?rite)\b")
_LOOKS_BACK = re.compile(r"\bago\b|\b(?:last|past)\b")


def read_quantities(labels: Sequence[str]) -> Reading | None:
    if reading := _read_bare_numbers(labels):
        return reading
    with_point, with_comma = (_read_with(labels, mark) for mark in ".,")
    if not (with_point and with_comma) or with_point.order == with_comma.order:
        return with_point or with_comma
    # Both marks fit, so each is followed by three digits: most likely they group thousands.
    if any(re.search(r"\d,\d{3}", label) for label in labels):
        return with_point
    return replace(with_comma, confidence=AMBIGUOUS)


def _read_bare_numbers(labels: Sequence[str]) -> Reading | None:
    """Numbers as databases print them, exactly, and the number words of other languages."""
    folded = [fold(label) for label in labels]
    with_points = [text for text in folded if "." in text]
    may_group_thousands = with_points and all(re.search(r"\.\d{3}$", t) for t in with_points)
    if all(map(_BARE_NUMBER.fullmatch, folded)) and not may_group_thousands:
        # Postcodes and account numbers keep their leading zeros; counts have none.
        are_names = any(re.fullmatch(r"0\d{3,}", text) for text in folded)
        order = in_key_order(dict(enumerate(map(Decimal, folded))))
        return Reading(order, "quantity", is_ordinal=not are_names)
    for numbers in words.FOREIGN_CARDINALS:
        if all(text in numbers for text in folded):
            return Reading(in_key_order(dict(enumerate(map(numbers.get, folded)))), "quantity")
    return None


def _read_with(labels: Sequence[str], decimal_mark: str) -> Reading | None:
    tokens = [found for label in labels if (found := tokenize(label, decimal_mark)) is not None]
    if len(tokens) < len(labels):
        return None
    texts = [fold(label).replace("_", " ") for label in labels]
    nothings = [
        i
        for i, text in enumerate(texts)
        if words.NOTHING.match(text) and tokens[i][:1] not in (["≤"], ["≥"])
    ]
    if not any(token in ("$", "€", "£", "k", "m") for found in tokens for token in found):
        tokens = [[token for token in found if token != "b"] for found in tokens]  # no billions
    m_means = _meaning_of_m(tokens)
    amounts = {
        i: amount
        for i, found in enumerate(tokens)
        if i not in nothings and (amount := read_amount(found, m_means))
    }
    amounts = _in_one_dimension(_without_mere_mentions(amounts))
    if not amounts or (len(amounts) == 1 and all(a.is_spelled for a in amounts.values())):
        return None

    keys = {i: amount.key for i, amount in amounts.items()}
    # "When did you last ...?" can run from the shortest time or from the earliest.
    looks_back = all(a.dimension == "time" for a in amounts.values()) and any(
        _LOOKS_BACK.search(texts[i]) for i in amounts
    )
    currencies = {currency for amount in amounts.values() for currency in amount.currencies}
    is_clear = len(currencies) < 2 and not looks_back
    if len(nothings) == 1:
        is_clear = is_clear and not looks_back
        keys[nothings[0]] = (_INFINITY, 1) if looks_back else (0.0, -1)
        is_clear = is_clear and not looks_back
    for i, text in enumerate(texts):
        if end := _OPEN_END.fullmatch(text):
            keys[i] = (
                (min(a.key[0] for a in amounts.values()), -3) if end["low"] else (_INFINITY, 0)
            )
    if any(re.search("[a-z]", texts[i]) for i in _tied(keys)):
        return None  # the words, not the numbers, tell these values apart

    # In a ranking, the place before "2nd" has a name, and it is the top of the scale.
    is_ranking = all(a.is_ordinal and a.ends[0] > 1 for a in amounts.values()) and any(
        _FIRST_PLACE.match(text) for i, text in enumerate(texts) if i not in amounts
    )
    if is_ranking:
        return Reading(in_key_order(keys)[::-1], "quantity")

    shared_words = frozenset.intersection(*(amount.other_words for amount in amounts.values()))
    has_spans = any(amount.is_span for amount in amounts.values())
    return Reading(
        in_key_order(keys),
        "quantity",
        confidence=CLEAR if is_clear and not has_ties(keys) else AMBIGUOUS,
        is_ordinal=has_spans or not (shared_words and shared_words <= words.IDENTIFIERS),
        may_descend=any(amount.is_ordinal or amount.is_spelled for amount in amounts.values()),
    )


def _tied(keys: dict[int, tuple[float, int]]) -> list[int]:
    counts = Counter(keys.values())
    return [i for i, key in keys.items() if counts[key] > 1]


def _meaning_of_m(tokens: list[list[Token]]) -> Unit | float:
    present = {token for found in tokens for token in found if isinstance(token, str)}
    units = {words.UNITS[token] for token in present - {"m"} if token in words.UNITS}
    times = [unit.size for unit in units if unit.dimension == "time"]
    if present & {"$", "€", "£", "k", "b", "bn"}:
        return words.MULTIPLIERS["million"]
    if times and "/" not in present:
        return words.UNITS["minute" if min(times) < words.DAY else "month"]
    return words.UNITS["m"]


def _without_mere_mentions(amounts: dict[int, Amount]) -> dict[int, Amount]:
    """Drops labels that hold a number without being one: "one of the best", "Boeing 747"."""
    uses = Counter(word for amount in amounts.values() for word in amount.other_words)
    # "1 poor", "2 fair" are numbered, and "Low (0-9)", "High (10+)" explain themselves.
    if len(amounts) > 2 and all(amount.starts_with_digits for amount in amounts.values()):
        return amounts

    def is_shared(word: str) -> bool:  # "child" and "children" count as one word
        return sum(n for other, n in uses.items() if other[:4] == word[:4]) > 1

    def is_quantity(amount: Amount) -> bool:
        own_words = [word for word in amount.other_words if not is_shared(word)]
        if amount.is_spelled and amount.dimension == "number":
            return not own_words
        if amount.is_span or amount.dimension != "number" or amount.starts_with_digits:
            return True
        return not own_words

    return {i: amount for i, amount in amounts.items() if is_quantity(amount)}


def _in_one_dimension(amounts: dict[int, Amount]) -> dict[int, Amount]:
    """Keeps the commonest dimension. Metres and minutes have no order between them."""
    counts = Counter(amount.dimension for amount in amounts.values())
    stated = [dimension for dimension, _ in counts.most_common() if dimension != "number"]
    if not stated:
        return amounts
    kept = {i: amount for i, amount in amounts.items() if amount.dimension == stated[0]}
    scales = {amount.scale for amount in kept.values()}
    for i, amount in amounts.items():
        # In "0", "1-2", "3+ hours" the bare numbers are hours too.
        if amount.dimension == "number" and (len(scales) == 1 or amount.ends == (0.0,)):
            ends = tuple(end * min(scales) for end in amount.ends)
            is_occasion = amount.is_spelled and stated[0] == "number rate"  # "only once"
            if not is_occasion:
                kept[i] = replace(amount, ends=ends, dimension=stated[0])
    return dict(sorted(kept.items()))
