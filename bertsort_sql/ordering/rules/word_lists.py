"""Turns the rules' word lists, which are written as folded text, into look-ups."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def by_word(meanings: dict[str, T]) -> dict[str, T]:
    """Each key lists the words that have one meaning."""
    return {word: meaning for words, meaning in meanings.items() for word in words.split()}


def places(words: str, start: int = 0, step: int = 1) -> dict[str, int]:
    """Numbers the words in turn. A slash joins those that have one place: "autumn/fall"."""
    entries = enumerate(words.split())
    return {word: start + step * i for i, entry in entries for word in entry.split("/")}


def unambiguous(meanings: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Leaves out each word that comes with two different meanings."""
    found: dict[str, set[T]] = {}
    for word, meaning in meanings:
        found.setdefault(word, set()).add(meaning)
    return {word: options.pop() for word, options in found.items() if len(options) == 1}
