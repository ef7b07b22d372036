"""The fit's methods and notes, for someone who knows the data and not the package."""

import re

from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.lookup.tick_boxes import TICKS_SEVERAL
from bertsort_sql.tables.lookup import ENUM, FROM_SEED, KEPT, OVERRIDE, TWO_VALUED, LookupRow
from bertsort_sql.tables.overrides import NOT_A_SCALE

NEAR_MISS = "It was a close call, and it has no codes for now."

_BY_MEANING = "Sorted by meaning, by a language model."
_BASES = {
    "model": _BY_MEANING,
    "likelihood": _BY_MEANING,
    "paper": _BY_MEANING,
    "chat": "Sorted by meaning, by your chat model.",
    "quantity": "Sorted by the amounts in the values.",
    "calendar": "Sorted by the calendar.",
    "code": "Sorted as a known series, such as sizes or grades.",
    "trivial": "There is only one answer so far.",
    TWO_VALUED: "Sorted as a pair, such as no and yes.",
    ENUM: "The data itself declares this order.",
    FROM_SEED: "This is the order in the seed file.",
    OVERRIDE: "A person set this order.",
}

# A note that matches none of these is shown as it is.
_NOTES = {
    r"may be a typo for (.*), but .*": r"Is this a typo for \1? If so, merge them.",
    r"left out of the override.*|not in the override.*": "No one has checked this value's place.",
    r"placed by a sort that disagrees.*": "This value is new, and its place is a guess.",
    r"new, and left unranked": "This value is new.",
    r"does not look ordinal, but .*": "It does not look like a scale, but codes were asked for.",
    r"does not look ordinal.*": "It does not look like a scale.",
    r"not text.*": "It holds numbers, dates or something else that is not text.",
    r"more than (\d+) distinct values.*": r"It has more than \1 different values.",
    r"a value longer than .*": "It holds long texts.",
    r"fewer than two values.*": "It has fewer than two different answers.",
    TICKS_SEVERAL: "People could tick several boxes here, so its answers have no order.",
    f"{TICKS_SEVERAL}, .*": "This answer ticks several boxes, so no one step fits it.",
    NOT_A_SCALE: "It was marked as not a scale.",
}


def basis(rows: list[LookupRow]) -> str:
    """What gave a scale its order."""
    methods = {row.method for row in rows if row.rank is not None}
    if not methods:
        return "None of its values is an answer so far."
    if methods & {OVERRIDE, KEPT} and methods != {OVERRIDE}:
        return "A person set this order, but not for every value."
    sentences = dict.fromkeys(text for method, text in _BASES.items() if method in methods)
    return " ".join(sentences) or "Sorted automatically."


def note(text: str) -> str:
    for pattern, plain in _NOTES.items():
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return found.expand(plain)
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def why_passed_over(column: ColumnSummary) -> str:
    return " ".join(map(note, column.notes))
