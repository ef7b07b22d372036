"""What a rule returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

# A rule's confidence is one of these levels. docs/results/orders.md measures them.
CLEAR = 0.98  # every character in which the labels differ was read, in the only way possible
TILED = 0.95  # some words were not read, but the ranges meet end to end
LIKELY = 0.8  # the reading is the usual one, and nothing in the labels proves it
AMBIGUOUS = 0.6  # the labels can be read in two ways, and we took the commoner
DOUBTFUL = 0.4  # what was not read may well change the order


class OnCycle(NamedTuple):
    """Where labels lie in a day, a week or a year. Each is a stretch, from a start to an end."""

    length: int
    starts: Sequence[float]
    ends: Sequence[float]


@dataclass(frozen=True)
class Reading:
    order: list[int]  # positions of the labels that were read, least to most
    method: str
    confidence: float = CLEAR
    is_ordinal: bool = True
    # Labels that were not read may show that these run the other way: "3rd", "2nd", "best".
    may_descend: bool = False
    # The labels in `order` also differ in words that the rule does not know.
    has_unread_words: bool = False
    # Each step starts where the last one ends, so nothing else fits between them.
    is_gapless: bool = False
    # Labels that were not read, but look like a zero in words: "did not study".
    likely_lowest: tuple[int, ...] = ()
    on_cycle: OnCycle | None = None  # of the labels in `order`, if they come round again

    def settles(self, label_count: int) -> bool:
        """Whether there is nothing left for a model to read."""
        return len(self.order) == label_count and not self.has_unread_words

    def is_complete(self, label_count: int) -> bool:
        """Whether no other rule need try."""
        return self.settles(label_count) and self.confidence > DOUBTFUL

    def at_most(self, confidence: float) -> "Reading":
        return replace(self, confidence=min(self.confidence, confidence))


Rule = Callable[[Sequence[str]], Reading | None]


def in_key_order(keys: Mapping[int, Any]) -> list[int]:
    return sorted(keys, key=keys.__getitem__)


def has_ties(keys: Mapping[int, Any]) -> bool:
    return len(set(keys.values())) < len(keys)


def by_keys(keys: Mapping[int, Any], method: str, confidence: float = CLEAR) -> Reading:
    """Two labels with one key have no order that a rule can be confident of."""
    reading = Reading(in_key_order(keys), method, confidence)
    return reading.at_most(AMBIGUOUS) if has_ties(keys) else reading
