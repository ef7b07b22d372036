"""Points out values that look like a slip for another value. They are never merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from bertsort_sql.ordering.labels.spelling import spelling_key

_SHORTEST_WORD = 5  # shorter words are one letter apart by chance: "fair", "far"
_SHORTEST_WITH_A_GAP = 6  # at five letters, a dropped one still makes a word: "heard", "hard"
_ROMAN = re.compile("[ivxlc]+")
_VOWELS = frozenset("aeiouy")


def likely_typos(values: Iterable[str]) -> dict[str, str]:
    """Each likely typo, and the value that was likely meant.

    Where the spelling does not show which of two is the slip, the rarer is, and then the later.
    So pass values with their repeats, or the established ones first.
    """
    given = list(values)
    counts = Counter(map(spelling_key, given))
    spellings: dict[str, list[str]] = {}
    for value in dict.fromkeys(given):
        spellings.setdefault(spelling_key(value), []).append(value)
    words = {key: key.split() for key in counts}
    uses = Counter(word for found in words.values() for word in found)

    typos: dict[str, str] = {}
    for first, second in _near_pairs(words):
        differing = [(a, b) for a, b in zip(words[first], words[second], strict=True) if a != b]
        if len(differing) != 1 or not _are_one_slip_apart(*differing[0]):
            continue
        merits = [
            (counts[key], uses[word], _looks_whole(word, other))
            for key, (word, other) in ((first, differing[0]), (second, differing[0][::-1]))
        ]
        meant, slip = (first, second) if merits[0] >= merits[1] else (second, first)
        typos |= dict.fromkeys(spellings[slip], spellings[meant][0])
    return typos


def _near_pairs(words: dict[str, list[str]]) -> list[tuple[str, str]]:
    """The keys that are equal once one word of each may lose a letter, as any slip leaves them."""
    keys, alike = list(words), defaultdict(list)
    for position, found in enumerate(words.values()):
        for at, word in enumerate(found):
            if word.isalpha() and len(word) >= _SHORTEST_WORD - 1:
                others = " ".join(found[:at] + found[at + 1 :])
                for form in {word[:i] + word[i + 1 :] for i in range(len(word) + 1)}:
                    alike[at, others, form].append(position)
    pairs = {pair for positions in alike.values() for pair in combinations(positions, 2)}
    return [(keys[first], keys[second]) for first, second in sorted(pairs)]


def _are_one_slip_apart(one: str, other: str) -> bool:
    """A letter dropped, doubled or swapped inside a word. Ends carry meaning: "a-typical"."""
    short, long = sorted((one, other), key=len)
    if len(long) < _SHORTEST_WORD or not (one + other).isalpha() or _ROMAN.fullmatch(long):
        return False
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if at == 0 or len(set(long[:at])) == 1 == len(set(long[: at + 1])):  # "xxlarge"
        return False
    if len(long) == len(short) + 1 and long[at + 1 :] == short[at:]:
        is_doubled = long[at] == long[at - 1]
        return is_doubled or (len(long) >= _SHORTEST_WITH_A_GAP and at < len(short))
    if len(long) != len(short):
        return False
    if long[at : at + 2] == short[at : at + 2][::-1] and long[at + 2 :] == short[at + 2 :]:
        return True
    # One vowel for another, late in a long word: "excellant". Other changes make new words.
    is_vowel_slip = {long[at], short[at]} <= _VOWELS and long[at + 1 :] == short[at + 1 :]
    return is_vowel_slip and len(long) > 7 and 2 < at < len(long) - 2


def _looks_whole(word: str, other: str) -> bool:
    """Letters are dropped more often than added, but no word has one three times in a row."""
    return not re.search(r"(.)\1\1", word) and (
        len(word) > len(other) or bool(re.search(r"(.)\1\1", other))
    )
