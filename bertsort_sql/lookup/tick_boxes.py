"""Answers to "tick all that apply", which a survey tool joins in one cell: "Monday, Friday"."""

import re
from collections.abc import Iterable

from bertsort_sql.ordering import caseless_key

# The choices may hold commas where another mark joins them. No comma in 1,500 or in brackets does.
_JOINTS = [re.compile(rf"(?:{mark})(?![^(]*\))") for mark in (r"[;|\n]", r"(?<!\d),|,(?!\d)")]
_AMOUNT = re.compile(r"[\d.]+ ?([^\W\d]+?)s?")


def choices_ticked(values: Iterable[str]) -> dict[str, list[str]] | None:
    """Each value's choices, as it spells them. None unless some answer ticks several boxes.

    "Yes, often" is one answer, since none begins with "often". A choice can come first.
    """
    values = list(values)
    for joint in _JOINTS:
        ticks = {v: [part.strip() for part in joint.split(v) if part.strip()] for v in values}
        firsts = {caseless_key(own[0]) for own in ticks.values() if own}
        for own in ticks.values():
            if len(firsts.intersection(map(caseless_key, own))) > 1 and not _is_one_amount(own):
                return ticks
    return None


def ticking_several(values: Iterable[str]) -> set[str]:
    return {value for value, own in (choices_ticked(values) or {}).items() if own[1:]}


def _is_one_amount(parts: list[str]) -> bool:
    """As in "1 year, 6 months"."""
    units = {found[1] for part in parts if (found := _AMOUNT.fullmatch(part))}
    return len(units) == len(parts)
