"""Orders clothing sizes in any mix of notations: "XS", "Small", "M/L", "X-Large", "2XL"."""

import re
from collections.abc import Sequence
from statistics import fmean

from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, by_keys

_SIZE = re.compile(
    r"(?:(?P<count>10|[1-9])x|(?P<extras>(?:x|extra)*))"
    r"(?:(?P<small>s|sm|sml|small)|l|lg|lrg|large|(?<=\dx))"
)
_MEDIUM = frozenset({"m", "md", "med", "medium"})
_IN_LETTERS = re.compile(r"[\dxsml/]+")


def read_sizes(texts: Sequence[str]) -> Reading | None:
    """Takes folded codes. Sizes wholly in words are left to the model, as other words are."""
    codes = [re.sub(r"(?<=x)-|(?<=extra)-", "", code) for code in texts]
    keys = {i: size for i, code in enumerate(codes) if (size := _size(code)) is not None}
    has_short_strays = any(len(code) < 3 for i, code in enumerate(codes) if i not in keys)
    if len(keys) < 2 or has_short_strays or not any(_IN_LETTERS.fullmatch(codes[i]) for i in keys):
        return None
    if all(re.fullmatch(r"\dx", codes[i]) for i in keys):
        return None  # "1x", "2x" count times
    # "L" and "M" may be low and medium, and "S" and "M" single and married.
    is_clear = len(keys) > 2 or any(len(codes[i]) > 1 for i in keys)
    return by_keys(keys, "code", CLEAR if is_clear else AMBIGUOUS)


def _size(code: str) -> float | None:
    """Steps from medium. "S/M" lies between its two sizes."""
    steps = []
    for part in re.split("[/-]", code):
        if part in _MEDIUM:
            steps.append(0)
        elif found := _SIZE.fullmatch(part):
            extras = int(found["count"] or found["extras"].count("x"))
            steps.append((1 + extras) * (-1 if found["small"] else 1))
        else:
            return None
    return fmean(steps)
