"""Parts numbered labels into their codes and their words: "1. Always", "b) Good", "Low (P4)"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bertsort_sql.ordering.labels.missing_codes import is_usual_high_code
from bertsort_sql.ordering.labels.patterns import LETTER
from bertsort_sql.ordering.rules.codes.roman import roman_value
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.numbered_names import LEVELS, RANKINGS
from bertsort_sql.ordering.rules.quantities import vocabulary
from bertsort_sql.ordering.rules.quantities.units import find_unit

_NAME = rf"(?P<name>{LETTER}{{1,12}}[ _]?|)"
_CODE = r"(?P<code>[-+−]?\d{1,9})"
_WORDS = r"(?P<words>\S.*)"
_BARE = re.compile(rf"{_NAME}[(\[]?{_CODE}[.)\]]?")
_NUMBER_STYLES = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME}[(\[]?{_CODE}(?P<joint> ?(?:[.:=)\]|,_–—-] ?)+| ){_WORDS}",
        rf"{_WORDS}(?P<joint> ?[(\[]| ?= ?| [-–] |: ){_CODE}[)\]]?(?P<name>)",
        rf"{_WORDS}(?P<joint> ?[(\[]){_NAME}{_CODE}[)\]]",
    )
]
_ROMAN = re.compile(rf"(?:[^\W\d]+ )?(?P<code>0|[IVX]{{1,4}})(?: ?[.):,] | [-–=] | (?=\()){_WORDS}")
_LETTERED = re.compile(rf"\(?(?P<code>[A-Za-z])(?:\) ?|[.:] | [-–=] |_){_WORDS}")
_LOOSE_JOINTS = frozenset(" -_")
# After a number and a space, these go on with a quantity: "1 to 2", "3 times".
_GOES_ON = vocabulary.TIMES | {"to", "or", "and", "ou", "o", "oder", "et", "bis", "%", "+"}


@dataclass(frozen=True)
class Numbering:
    words: list[str]  # each label without its code; empty for a bare number
    codes: dict[int, int]  # by position; a few labels may have none
    counts_upwards: bool = False  # the codes are levels, or start from a zero
    is_loose: bool = False  # joined to the words as a count might be: "2 people"

    @property
    def bare(self) -> list[int]:
        return [i for i, words in enumerate(self.words) if not words]

    @property
    def apart(self) -> list[int]:
        """The labels whose code stands away from the rest, as 8 and 98 do from 1 to 5."""
        usual = sorted(code for code in self.codes.values() if not is_usual_high_code(code))
        run = [code for code in usual if code < 7]
        is_a_run = len(run) > 1 and run[-1] - run[0] < len(run)
        if is_a_run and usual[-1] < 10 and run[-1] + 1 not in usual and not self.bare:
            return [i for i, code in self.codes.items() if code > run[-1]]
        return [i for i, code in self.codes.items() if usual and code > usual[-1] + 9]

    @property
    def sequence(self) -> list[int]:
        return sorted(self.codes.keys() - self.apart, key=self.codes.__getitem__)


def find_numbering(labels: Sequence[str]) -> Numbering | None:
    found = (_numbered(labels, style) for style in _NUMBER_STYLES)
    return next(filter(None, found), None) or _lettered(labels)


def _numbered(labels: Sequence[str], style: re.Pattern[str]) -> Numbering | None:
    bare = {i: found for i, label in enumerate(labels) if (found := _BARE.fullmatch(label))}
    worded = {i: found for i, label in enumerate(labels) if (found := style.fullmatch(label))}
    coded = bare | worded
    codes = {i: int(found["code"].replace("−", "-")) for i, found in coded.items()}
    names = {fold(found["name"]).strip(" _") for i, found in coded.items() if codes[i] >= 0}
    if len(codes) < max(2, 0.7 * len(labels)) or len(set(codes.values())) < len(codes):
        return None
    if not worded or len(names) != 1 or not _are_list_numbers(list(worded.values()), codes):
        return None
    words = [
        _unbracketed(worded[i]["words"]) if i in worded else "" if i in bare else label
        for i, label in enumerate(labels)
    ]
    counts_upwards = bool(names & LEVELS) or (0 in codes.values() and not names & RANKINGS)
    is_loose = any(found["joint"] in _LOOSE_JOINTS for found in worded.values())
    return Numbering(words, codes, counts_upwards, is_loose)


def _are_list_numbers(worded: list[re.Match[str]], codes: dict[int, int]) -> bool:
    """As opposed to counts ("2 rooms"), decimals ("1.5 kg") and ranges ("1 - 5 years")."""
    texts = [fold(_unbracketed(found["words"])) for found in worded]
    if len(worded) > 1 and len(set(texts)) == 1:
        return False
    run = [code for code in codes.values() if code >= 0 and not is_usual_high_code(code)]
    is_a_run = bool(run) and min(run) < 3 and max(run) - min(run) < 1.3 * len(run)
    joints = {found["joint"] for found in worded}
    if joints & _LOOSE_JOINTS:
        firsts = [re.match(r"[^\W\d]+|.", text)[0] for text in texts]  # type: ignore[index]
        is_counted = len(firsts) == len(codes) and len({first[:4] for first in firsts}) == 1
        if is_counted or any(first in _GOES_ON or find_unit(first) for first in firsts):
            return False
    goes_on = [bool(re.match(r"(?:under|less than|up to)? ?\W{0,2}\d", text)) for text in texts]
    if any(goes_on) and not all(re.fullmatch(r" ?[.):=\]]+ | ?[)=\]]| ?[(\[]", j) for j in joints):
        has_ranges = sum(bool(re.search(r"\d ?(?:[-–+]|to)", text)) for text in texts) > 1
        return is_a_run and len(run) > 2 and (has_ranges or not all(goes_on))
    return is_a_run or not joints & {" ", "-"} or 0 in codes.values() or max(codes.values()) < 11


def _unbracketed(words: str) -> str:
    return found[1] if (found := re.fullmatch(r"\(([^()]+)\)", words)) else words.strip()


def _lettered(labels: Sequence[str]) -> Numbering | None:
    for pattern in (_ROMAN, _LETTERED):
        parts = [found for label in labels if (found := pattern.fullmatch(label))]
        letters = [part["code"].lower() for part in parts]
        if len(set(letters)) < len(labels):
            continue
        words = [_unbracketed(part["words"]) for part in parts]
        if pattern is _ROMAN:
            return Numbering(words, dict(enumerate(map(roman_value, letters))), counts_upwards=True)
        # Other letters are initials, or were drawn by lot: they give no sequence.
        codes = {i: ord(letter) - ord("a") + 1 for i, letter in enumerate(letters)}
        is_listing = max(codes.values()) <= len(labels) + 1
        return Numbering(words, codes if is_listing else {})
    return None
