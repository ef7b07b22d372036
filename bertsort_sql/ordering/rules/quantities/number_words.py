"""Reads numbers in words: "twenty-first", "two hundred and five", "three quarters", "twice"."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest

from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.units import find_unit


@dataclass(frozen=True)
class Number:
    value: float
    is_spelled: bool = False
    is_ordinal: bool = False
    is_clock: bool = False  # written with a colon, and counted in hours


Token = Number | str


def read_number_words(tokens: list[Token], foreign: Mapping[str, float]) -> list[Token]:
    """`foreign` holds the cardinals of the set's language, if that is not English."""
    read: list[Token] = []
    for token, following in zip_longest(tokens, tokens[1:]):
        last = read[-1] if read else None
        counts_next = isinstance(following, str) and (
            following in words.TIMES or find_unit(following) is not None
        )
        if isinstance(token, Number):
            read.append(token)
        elif token in foreign:
            read.append(Number(foreign[token], True))
        elif token in words.FRACTIONS and (parts := _parts_taken(token, read)):
            _append_fraction(read, parts * words.FRACTIONS[token])
        elif token == "second" and (isinstance(last, Number) or last in words.PER):
            read.append(token)  # the unit
        elif token in words.CARDINALS or token in words.ORDINALS:
            is_ordinal = token in words.ORDINALS
            value = words.ORDINALS[token] if is_ordinal else words.CARDINALS[token]
            read.append(Number(value + _pop_leading_part(read, value), True, is_ordinal))
        elif token in ("hundred", "thousand") and isinstance(last, Number) and last.is_spelled:
            read[-1] = Number(last.value * words.MULTIPLIERS[token], True)
        elif token in words.REPETITIONS:
            read += [Number(words.REPETITIONS[token], True), "times"]
        elif token in words.VAGUE_COUNTS and (counts_next or token == "couple"):
            read.append(Number(words.VAGUE_COUNTS[token], True))
        elif token in words.ONES and counts_next:
            read.append(Number(1.0, True))
        elif token in ("raz", "раз") and not isinstance(last, Number):  # "раз в неделю"
            read += [Number(1.0, True), "times"]
        else:
            read.append(token)
    return read


def _parts_taken(fraction: str, read: list[Token]) -> float:
    """How many halves, thirds or quarters. Zero where the word is no fraction: "third grade"."""
    last = read[-1] if read else None
    if last == "a" and not any(token in words.TIMES for token in read):  # not "once a quarter"
        return 1.0
    if isinstance(last, Number) and last.is_spelled and not last.is_ordinal and last.value < 4:
        return last.value
    return 1.0 if fraction == "half" and not isinstance(last, Number) else 0.0


def _append_fraction(read: list[Token], value: float) -> None:
    if read and (isinstance(read[-1], Number) or read[-1] == "a"):
        read.pop()
    if len(read) > 1 and read[-1] == "and" and isinstance(whole := read[-2], Number):
        value += whole.value
        del read[-2:]
    read.append(Number(value, True))


def _pop_leading_part(read: list[Token], value: float) -> float:
    """Takes back the "twenty" of "twenty one", or the "one hundred and" before "five"."""
    after_and = len(read) > 1 and read[-1] == "and"
    lead = read[-2] if after_and else read[-1] if read else None
    if not (isinstance(lead, Number) and lead.is_spelled and lead.value >= 20):
        return 0.0
    if not (lead.value % 100 == 0 or (lead.value % 10 == 0 and value < 10 and not after_and)):
        return 0.0
    del read[-2 if after_and else -1 :]
    return lead.value
