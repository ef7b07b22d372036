"""Orders standard codes: sizes, grades, ratings, Roman numerals and numbered names."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bertsort_sql.ordering.rules.catalogue import PLACES
from bertsort_sql.ordering.rules.numerals import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, has_ties, in_key_order
from bertsort_sql.ordering.rules.vocabulary import IDENTIFIERS

_GRADED = frozenset({"grade", "rating", "rated"})
_LEVELLED = frozenset({"class", "tier", "level", "band", "stage", "phase"})

_ROMAN = re.compile(r"(?P<numeral>0|x{0,3}(?:ix|iv|v?i{0,3})) ?(?P<letter>[a-c]?\d?)")
_ROMAN_DIGITS = {"0": 0, "i": 1, "v": 5, "x": 10}


def read_standard_codes(labels: Sequence[str]) -> Reading | None:
    codes, frame = _without_shared_words([fold(label).replace("_", " ") for label in labels])
    if all(re.fullmatch("[a-z]", code) for code in codes) and (
        reading := _read_letters(codes, frame)
    ):
        return reading
    candidates = [_read_roman(codes, frame)]
    for places in PLACES.values():
        keys = {i: places[code] for i, code in enumerate(codes) if code in places}
        # "M" and "F" are not coin grades, and "A+", "B-", "O+" are blood groups.
        is_telling = len(keys) > 2 or any(len(codes[i]) > 1 for i in keys)
        strays = [code for code in codes if code not in places]
        has_letters = any(re.match(r"[a-z]|\d+[a-z:]", codes[i]) for i in keys)
        if is_telling and has_letters and all(len(c) > 3 for c in strays) and not has_ties(keys):
            # Two short codes can meet in some list by chance, as the states "SD" and "PR" do.
            is_clear = len(keys) > 2 or any(len(codes[i]) > 2 for i in keys)
            candidates.append(Reading(in_key_order(keys), "code", CLEAR if is_clear else AMBIGUOUS))
    return max(filter(None, candidates), key=lambda reading: len(reading.order), default=None)


def _without_shared_words(texts: list[str]) -> tuple[list[str], set[str]]:
    """Parts "stage ii", "stage iv" into the codes and the words around them."""
    split = [text.split() for text in texts]
    frame = set.intersection(*map(set, split))
    return ["".join(word for word in found if word not in frame) for found in split], frame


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
    keys = {}
    for i, code in enumerate(codes):
        if (found := _ROMAN.fullmatch(code)) and found["numeral"]:
            digits = [_ROMAN_DIGITS[digit] for digit in found["numeral"]]
            value = sum(-d if d < after else d for d, after in pairwise([*digits, 0]))
            keys[i] = (value, found["letter"])
    if len(keys) < 2:
        return None
    return Reading(in_key_order(keys), "code", is_ordinal=not frame & IDENTIFIERS)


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


def read_numbered_codes(labels: Sequence[str]) -> Reading | None:
    """Codes such as "B2", "T1a" and "v1.10.2", and answers listed as "a) ...", "b) ..."."""
    texts = [fold(label) for label in labels]
    if all(re.match(r"\(?[a-z](?:[.):]| -) ", text) for text in texts):
        letters = {i: text.lstrip("(")[0] for i, text in enumerate(texts)}
        is_listing = not has_ties(letters) and max(letters.values()) <= chr(ord("a") + len(texts))
        return Reading(in_key_order(letters), "code", AMBIGUOUS) if is_listing else None
    codes, frame = _without_shared_words([re.sub(r"(?<=\d) \(.*\)$", "", text) for text in texts])
    is_lettered = all(re.fullmatch(r"[a-z]-?\d+(?:\.\d+)*[a-f]?|\d+[a-f]?", c) for c in codes)
    is_version = all(re.fullmatch(r"v?\d+(?:\.\d+)*", code) for code in codes) and any(
        re.search(r"\.\d\d?\.", code) for code in codes
    )
    # Bare numbers, and those whose letter may be a unit ("7d", "20c"), are quantities.
    if not (is_version or (is_lettered and any(re.search(r"^[a-z]|a$", c) for c in codes))):
        return None
    stems = sorted({re.split(r"[-\d]", code)[0] for code in codes})
    # A1, A2, B1 is a graded series. LH4, BA2 is not.
    is_series = all(len(stem) == 1 for stem in stems) and len(stems) < len(codes)
    if len(stems) > 1 and not (is_series and ord(stems[-1]) - ord(stems[0]) < len(stems)):
        return None
    keys = {
        i: [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", code)]
        for i, code in enumerate(codes)
    }
    confidence = CLEAR if len(stems) == 1 else AMBIGUOUS
    return Reading(in_key_order(keys), "code", confidence, is_ordinal=not frame & IDENTIFIERS)
