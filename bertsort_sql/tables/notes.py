"""A lookup row's note. It is stored as text, and only this module knows the words."""

import re
from enum import Enum
from typing import NamedTuple


class NoteKind(Enum):
    """Each value is the stored text, with `{}` for a detail. Users' tables and seeds hold these
    words, so a change to one needs a new version of the format."""

    # Why a column was passed over.
    NOT_A_SCALE = "not a scale"  # macros/internal/lookup_table.sql looks for this one
    LOOKS_NOMINAL = "does not look ordinal"
    NOT_TEXT = "not text: {}"
    TOO_MANY_VALUES = "more than {} distinct values (`max_values`)"
    TOO_LONG = "a value longer than {} characters (`max_value_length`)"
    TOO_FEW_VALUES = "fewer than two values so far"
    TICK_BOXES = "ticks several boxes"

    # Why a value has no rank.
    LEFT_UNRANKED = "new, and left unranked"
    TICKS_SEVERAL = "ticks several boxes, so it has no rank"

    # Why a value's rank needs a check.
    FITTED_AS_ASKED = "does not look ordinal, but was fitted as asked"
    KEPT_BESIDE_OVERRIDE = "left out of the override, and kept in its place among the listed values"
    SORTED_BESIDE_OVERRIDE = "not in the override, so a sort decided"
    SORT_DISAGREES = "placed by a sort that disagrees with the stored order"
    TYPO = "may be a typo for {}, but has a rank of its own"

    # What a person wrote in a seed. Any text fits it, so it comes last.
    REMARK = "{}"

    def text(self, detail: object = "") -> str:
        return self.value.format(detail)


class Note(NamedTuple):
    kind: NoteKind
    detail: str


_PATTERNS = {
    kind: re.compile("(.*)".join(map(re.escape, kind.value.split("{}"))), re.DOTALL)
    for kind in NoteKind
}


def read_note(text: str) -> Note:
    return next(
        Note(kind, "".join(found.groups()))
        for kind, pattern in _PATTERNS.items()
        if (found := pattern.fullmatch(text))
    )


def note_kinds(*texts: str | None) -> set[NoteKind]:
    return {read_note(text).kind for text in texts if text}
