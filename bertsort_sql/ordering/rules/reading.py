"""What a rule returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# A rule's confidence is one of two levels: the values leave no choice, or they can be read in
# two ways and we took the commoner.
CLEAR = 0.98
AMBIGUOUS = 0.6


@dataclass(frozen=True)
class Reading:
    order: list[int]  # positions of the labels that were read, least to most
    method: str
    confidence: float = CLEAR
    is_ordinal: bool = True
    # Labels that were not read may show that these run the other way: "3rd", "2nd", "best".
    may_descend: bool = False


def in_key_order(keys: Mapping[int, Any]) -> list[int]:
    return sorted(keys, key=keys.__getitem__)


def has_ties(keys: Mapping[int, Any]) -> bool:
    return len(set(keys.values())) < len(keys)
