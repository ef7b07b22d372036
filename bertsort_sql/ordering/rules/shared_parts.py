"""What several labels or words have in common."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

_SINGULARS = {"people": "person", "men": "man", "women": "woman"}
_LONGEST_ENDING = 3


def shared_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    """The letters, or the words, that all of them start with."""
    columns = zip(*sequences, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def is_among(word: str, others: Iterable[str]) -> bool:
    """In any number or case: "child" among "children", "osoba" among "osoby"."""
    return any(_is_same_word(word, other) for other in others)


def _is_same_word(one: str, other: str) -> bool:
    one, other = (_SINGULARS.get(word, word) for word in (one, other))
    stem = len(shared_start([one, other]))
    short, long = sorted((len(one), len(other)))
    return one == other or (stem >= 3 and short - stem <= 1 and long - stem <= _LONGEST_ENDING)
