"""Orders standard codes: sizes, grades, ratings, Roman numerals and repeated marks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.codes.catalogue import PLACES
from bertsort_sql.ordering.rules.codes.ladders import read_ladders
from bertsort_sql.ordering.rules.codes.sizes import read_sizes
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.frames import IDENTIFIERS, codes_and_frame, in_frame
from bertsort_sql.ordering.rules.reading import (
    AMBIGUOUS,
    CLEAR,
    Reading,
    by_keys,
    has_ties,
    in_key_order,
)

_GRADED = frozenset({"grade", "rating", "rated"})
_LEVELLED = frozenset({"class", "tier", "level", "band", "stage", "phase"})
_LONGEST_STEP = 8

_ROMAN = re.compile(r"(?P<numeral>0|x{0,3}(?:ix|iv|v?i{0,3})) ?(?P<letter>(?:[a-c]\d?)?)")
_ROMAN_DIGITS = {"0": 0, "i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_LONG_ROMAN = re.compile(r"(?=.)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")


def read_standard_codes(labels: Sequence[str]) -> Reading | None:
    """The fullest reading, which is unsure if another as full gives another order."""
    codes, frame = codes_and_frame(labels)
    if all(re.fullmatch("[a-z]", code) for code in codes) and (
        reading := _read_letters(codes, frame)
    ):
        return reading
    found = [_read_roman(codes, frame), read_sizes(codes), *read_ladders([*map(fold, labels)])]
    readings = [*filter(None, found), *_read_catalogue(codes, frame)]
    best = max(readings, key=lambda r: (len(r.order), r.confidence), default=None)
    if best and any(len(r.order) == len(best.order) and r.order != best.order for r in readings):
        return best.at_most(AMBIGUOUS)
    return best


def _read_catalogue(codes: list[str], frame: set[str]) -> Iterator[Reading]:
    for places in PLACES.values():
        keys = {i: places[code] for i, code in enumerate(codes) if code in places}
        # "M" and "F" are not coin grades, and "A+", "B-", "O+" are blood groups.
        is_telling = len(keys) > 2 or any(len(codes[i]) > 1 for i in keys)
        strays = [code for code in codes if code not in places]
        has_letters = any(re.match(r"[a-z]|\d+[a-z:]", codes[i]) for i in keys)
        is_a_grid = all(re.fullmatch(r"[a-z]\d", code) for code in codes)  # "A1", "A2", "B1"
        if (
            len(keys) > 1
            and not is_a_grid
            and is_telling
            and has_letters
            and all(len(c) > 3 for c in strays)
            and not has_ties(keys)
        ):
            # Two short codes can meet in some list by chance, as the states "SD" and "PR" do.
            is_clear = len(keys) > 2 or any(len(codes[i]) > 2 for i in keys)
            may_be_names = frame & IDENTIFIERS or set(codes) <= {"a+", "a-", "b+", "b-"}
            is_sure = is_clear and not may_be_names and not _leaps(keys.values(), places)
            yield by_keys(keys, "code", CLEAR if is_sure else AMBIGUOUS)


def _leaps(found: Iterable[int], places: Mapping[str, int]) -> bool:
    """Short codes from a long scale's two ends, and none between, may well be something else."""
    longest = max(b - a for a, b in pairwise(sorted(found)))
    return longest > max(_LONGEST_STEP, max(places.values()) / 2)


def _read_letters(letters: list[str], frame: set[str]) -> Reading | None:
    """Letters from the start of the alphabet: grades if anything says so, else mere names."""
    if max(letters) > "k" or {"i"} <= set(letters) <= {"i", "h"}:
        return None
    order = in_key_order(dict(enumerate(letters)))
    skips_e = len(letters) > 2 and "f" in letters and set(letters) <= set("abcdf")
    if skips_e or frame & _GRADED:
        return Reading(order[::-1], "code", CLEAR if skips_e else AMBIGUOUS)
    is_run = all(ord(b) - ord(a) == 1 for a, b in pairwise(sorted(letters)))
    is_ordinal = bool(frame & _LEVELLED) or (is_run and len(letters) > 4 and not frame)
    return Reading(order, "code", AMBIGUOUS, is_ordinal)


def _read_roman(codes: list[str], frame: set[str]) -> Reading | None:
    # Without a small numeral among them, "MD" and "DC" are states, and "XL" and "L" sizes.
    if all(map(_LONG_ROMAN.fullmatch, codes)) and {"ii", "iii", "iv", "ix"} & {*codes}:
        return in_frame(by_keys(dict(enumerate(map(roman_value, codes))), "code"), frame)
    keys = {}
    for i, code in enumerate(codes):
        if (found := _ROMAN.fullmatch(code)) and found["numeral"]:
            keys[i] = (roman_value(found["numeral"]), found["letter"])
    return in_frame(by_keys(keys, "code"), frame) if len(keys) > 1 else None


def roman_value(numeral: str) -> int:
    digits = [_ROMAN_DIGITS[digit] for digit in numeral]
    return sum(-digit if digit < after else digit for digit, after in pairwise([*digits, 0]))


def read_marks(labels: Sequence[str]) -> Reading | None:
    """Ratings that repeat a sign: "$$", "★★☆", "--", "++"."""
    marks = [re.sub(r"[\s☆\ufe0f]", "", fold(label)) for label in labels]
    signs = set("".join(marks))
    if signs <= set("-0+") and "+" in signs:
        keys = {i: mark.count("+") - mark.count("-") for i, mark in enumerate(marks)}
    elif len(signs) == 1 and not any(sign.isalnum() for sign in signs):
        keys = dict(enumerate(map(len, marks)))
    else:
        return None
    return None if has_ties(keys) else Reading(in_key_order(keys), "code")
