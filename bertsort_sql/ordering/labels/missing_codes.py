"""Numbers that stand for missing data: 98, 99 or -1 beside 1 to 5, "-7. No interview"."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bertsort_sql.ordering.rules.reading import AMBIGUOUS, LIKELY, TILED

_HIGH_CODE = re.compile(r"([5-9])\1+|9+[4-8]")
_INTEGER = re.compile(r"([-−+]?\d{1,9})(?:\.0)?")
_HAS_OPEN_TOP = re.compile(r"\+|>|\b(?:more|over|older|above)\b", re.IGNORECASE)


class Missing(NamedTuple):
    positions: frozenset[int] = frozenset()
    confidence: float = 1.0  # that these, and no others, are codes


def is_usual_high_code(number: int) -> bool:
    return bool(_HIGH_CODE.fullmatch(str(number)))


def bare_integers(labels: Sequence[str]) -> dict[int, int]:
    matches = enumerate(map(_INTEGER.fullmatch, labels))
    return {i: int(found[1].replace("−", "-")) for i, found in matches if found}


def negative_codes(codes: Mapping[int, int]) -> frozenset[int]:
    """Of numbered labels, those below zero, unless the scale itself runs through zero."""
    negatives = {code for code in codes.values() if code < 0}
    others = set(codes.values()) - negatives
    if len(others) < 2 or _runs_through_zero(negatives, others):
        return frozenset()
    return frozenset(i for i, code in codes.items() if code < 0)


def bare_codes(labels: Sequence[str]) -> Missing:
    """Bare numbers that stand apart from the scale, and have a form that such codes take."""
    numbers = bare_integers(labels)
    highs = {n for n in numbers.values() if is_usual_high_code(n)}
    negatives = {n for n in numbers.values() if n < 0}
    steps = sorted(set(numbers.values()) - highs - negatives)
    others = [label for i, label in enumerate(labels) if i not in numbers]
    if steps and any(re.fullmatch(r"[-+]?[\d.,]+", other) for other in others):
        return Missing()  # measurements
    if steps:
        found = [_high(highs, steps), _negative(negatives, steps), _last_digits(steps)]
    else:
        found = [_beside_labels(highs, negatives, others)]
    codes = {code for chosen, _ in found for code in chosen}
    positions = frozenset(i for i, number in numbers.items() if number in codes)
    return Missing(positions, min(confidence for _, confidence in found))


Found = tuple[set[int], float]
_NONE: Found = (set(), 1.0)


def _runs_through_zero(negatives: set[int], others: set[int]) -> bool:
    mirrors = {-n for n in negatives} == {n for n in others if n > 0 and not is_usual_high_code(n)}
    return mirrors or (0 in others and negatives == set(range(-len(negatives), 0)))


def _is_a_run(steps: list[int]) -> bool:
    return len(steps) > 1 and steps[-1] - steps[0] < 1.5 * len(steps)


def _high(highs: set[int], steps: list[int]) -> Found:
    apart = {n for n in highs if n > steps[-1] + 9}
    if not apart or len(steps) < 2:
        return _NONE
    top = max({*steps, *highs} - apart)
    if _is_a_run(steps):
        is_plain = min(apart) > 2 * top and max(apart) > 66 and steps[0] < 3
        return apart, TILED if is_plain else AMBIGUOUS
    far = {n for n in apart if n > 5 * top}
    return (far, AMBIGUOUS) if max(apart) > 2 * top else _NONE


def _negative(negatives: set[int], steps: list[int]) -> Found:
    if not negatives or not all(n >= -9 or is_usual_high_code(-n) for n in negatives):
        return _NONE
    if not (_is_a_run(steps) and steps[0] < 2):
        is_far = len(steps) > 1 and max(negatives) <= -97 and -max(negatives) > steps[-1]
        return (negatives, AMBIGUOUS) if is_far else _NONE
    if _runs_through_zero(negatives, set(steps)):
        return (set(), LIKELY) if negatives == {-1} and steps[-1] > 2 else _NONE
    if max(negatives) <= -7 and -max(negatives) > steps[-1] + 1:
        return negatives, TILED
    if len(steps) < 3 or 0 in steps:
        return set(), AMBIGUOUS
    return negatives, TILED if len(steps) > len(negatives) + 1 or min(negatives) < -6 else AMBIGUOUS


def _last_digits(steps: list[int]) -> Found:
    """A 9 beside 1 to 5 may be a code, or the largest count."""
    scale = [n for n in steps if n < 7]
    late = set(steps) - set(scale)
    is_whole = len(scale) > 2 and scale == list(range(scale[0], scale[-1] + 1)) and scale[0] < 2
    if not (is_whole and late and max(late) in (8, 9) and min(late) > scale[-1] + 1):
        return _NONE
    is_apart = len(scale) > 3 and (min(late) > scale[-1] + 2 or late == {7, 9})
    return (late, AMBIGUOUS) if is_apart else (set(), LIKELY)


def _beside_labels(highs: set[int], negatives: set[int], labels: list[str]) -> Found:
    if len(labels) < 2:
        return _NONE
    text = " | ".join(labels)
    if not re.search(r"\d", text):
        return highs | negatives, TILED
    usual = {n for n in negatives if n >= -9 or is_usual_high_code(-n)}
    codes = set() if re.search(r"(?<![\w%] )(?<![\w%])[-−]\W?\d", text) else usual
    codes |= highs if _HAS_OPEN_TOP.search(text) else set()
    return (codes, LIKELY) if codes else _NONE
