"""Units and large numbers in other languages, as Babel has them."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from babel import Locale

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.units import UNITS, Unit, find_unit
from bertsort_sql.ordering.rules.word_lists import unambiguous

_LANGUAGES = (
    "ar bg ca cs da de el es et fa fi fr he hr hu id it lt lv ms nb nl pl pt ro ru sk sl sr sv sw "
    "tr uk vi"
).split()
_NAMES = {
    "duration": "second minute hour day week month year",
    "length": "centimeter meter kilometer",
    "mass": "gram kilogram",
    "volume": "milliliter liter",
}
_TELLING_LENGTH = 5  # a shorter word is a unit in some language by chance: "dan", "jam", "gun"


def foreign_meanings(suffixes: Collection[str]) -> dict[str, Unit | float]:
    """The meanings of the words that follow a set's numbers, if one language explains them."""
    unknown = {
        word
        for word in suffixes
        if len(word.encode()) > 1
        and not (find_unit(word) or word in words.MULTIPLIERS or word in words.FILLER)
    }
    if not unknown or len(suffixes) < 2:
        return {}
    best = max(map(_meanings_in, _LANGUAGES), key=lambda known: len(known.keys() & suffixes))
    found = {word: best[word] for word in unknown & best.keys()}
    is_telling = len(found) > 1 or any(len(w) >= _TELLING_LENGTH for w in found)
    return found if is_telling else {}


@cache
def _meanings_in(language: str) -> dict[str, Unit | float]:
    locale = Locale.parse(language)
    meanings: list[tuple[str, Unit | float]] = []
    for kind, names in _NAMES.items():
        for name in names.split():
            # Babel's public functions give one form of a unit, and labels use them all.
            forms = locale._data["unit_patterns"].get(f"{kind}-{name}", {})
            meanings += [(word, UNITS[name]) for word in _words_of(forms)]
    for width in ("long", "short"):
        for patterns in locale.compact_decimal_formats.get(width, {}).values():
            for size in (10**3, 10**6, 10**9):
                pattern = getattr(patterns.get(str(size)), "pattern", "")
                if found := re.fullmatch(r"0\s?([^\W\d]{2,})\W*", fold(pattern)):
                    meanings.append((found[1], float(size)))
    return unambiguous(meanings)


def _words_of(patterns: Any) -> Iterator[str]:
    if isinstance(patterns, Mapping):
        for inner in patterns.values():
            yield from _words_of(inner)
    elif found := re.fullmatch(r"\{0\}\s?([^\W\d]{2,})\.?", fold(str(patterns))):
        yield found[1]
