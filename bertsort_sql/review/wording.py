"""The fit's methods and notes, for someone who knows the data and not the package."""

from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.tables.lookup import ENUM, FROM_SEED, KEPT, OVERRIDE, TWO_VALUED, LookupRow
from bertsort_sql.tables.notes import NoteKind, read_note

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

_NOTES = {
    NoteKind.NOT_A_SCALE: "A person said that it is not a scale.",
    NoteKind.LOOKS_NOMINAL: "It does not look like a scale.",
    NoteKind.NOT_TEXT: "It holds numbers, dates or something else that is not text.",
    NoteKind.TOO_MANY_VALUES: "It has more than {} different values.",
    NoteKind.TOO_LONG: "It holds long texts.",
    NoteKind.TOO_FEW_VALUES: "It has fewer than two different answers.",
    NoteKind.TICK_BOXES: "People could tick several boxes here, so its answers have no order.",
    NoteKind.LEFT_UNRANKED: "This value is new.",
    NoteKind.TICKS_SEVERAL: "This answer ticks several boxes, so no one step fits it.",
    NoteKind.FITTED_AS_ASKED: "It does not look like a scale, but codes were asked for.",
    NoteKind.KEPT_BESIDE_OVERRIDE: "No one has checked this value's place.",
    NoteKind.SORTED_BESIDE_OVERRIDE: "No one has checked this value's place.",
    NoteKind.SORT_DISAGREES: "This value is new, and its place is a guess.",
    NoteKind.TYPO: "Is this a typo for {}? If so, merge them.",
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
    kind, detail = read_note(text)
    if kind is NoteKind.REMARK:
        return f"{detail[:1].upper()}{detail[1:].removesuffix('.')}."
    return _NOTES[kind].format(detail)


def why_passed_over(column: ColumnSummary) -> str:
    return " ".join(map(note, column.notes))
