"""Finds a word in another number or case: "child" and "children", "osoba" and "osoby"."""

from collections import Counter
from collections.abc import Collection

_SINGULARS = {"people": "person", "men": "man", "women": "woman"}
_SHORTEST_STEM = 3


def is_plural(word: str) -> bool:
    ends_as_one = len(word) > _SHORTEST_STEM and word.endswith(("s", "ren"))
    return ends_as_one or word in _SINGULARS


def is_among(word: str, others: Collection[str]) -> bool:
    return word in others or word in with_other_forms({word, *others})


def with_other_forms(words: Collection[str]) -> set[str]:
    """Of two forms, one adds a letter at most to their stem, and the other three at most."""
    close = {stem for word in words for stem in _stems(word, 1)}
    uses = Counter(stem for word in words for stem in _stems(word, 3))
    shared = {stem for stem in close if uses[stem] > 1}
    return {word for word in words if not shared.isdisjoint(_stems(word, 3))}


def _stems(word: str, longest_ending: int) -> list[str]:
    word = _SINGULARS.get(word, word)
    shortest = max(_SHORTEST_STEM, len(word) - longest_ending)
    return [word[:length] for length in range(shortest, len(word) + 1)]
