"""A note is stored as text, read back to its kind, and shown in plain words."""

import pytest

from bertsort_sql.review import wording
from bertsort_sql.tables.notes import NoteKind, note_kinds, read_note

# As they stand in users' tables.
STORED = {
    "not a scale": "A person said that it is not a scale.",
    "does not look ordinal": "It does not look like a scale.",
    "not text: DECIMAL(9,2)": "It holds numbers, dates",
    "more than 60 distinct values (`max_values`)": "It has more than 60 different values.",
    "a value longer than 200 characters (`max_value_length`)": "It holds long texts.",
    "fewer than two values so far": "It has fewer than two different answers.",
    "ticks several boxes": "People could tick several boxes here",
    "new, and left unranked": "This value is new.",
    "ticks several boxes, so it has no rank": "This answer ticks several boxes",
    "does not look ordinal, but was fitted as asked": "It does not look like a scale, but",
    "left out of the override, and kept in its place among the listed values": "No one has",
    "not in the override, so a sort decided": "No one has checked",
    "placed by a sort that disagrees with the stored order": "This value is new, and its place",
    "may be a typo for 'ok, but {0}', but has a rank of its own": "Is this a typo for 'ok, but {0}",
    "not text, says the shop\n{x}": "Not text, says the shop\n{x}.",
}


@pytest.mark.parametrize(("text", "shown"), STORED.items())
def test_a_stored_note_is_shown_plainly_and_written_again_alike(text, shown):
    assert wording.note(text).startswith(shown)
    kind, detail = read_note(text)
    assert kind.text(detail) == text


def test_each_kind_has_its_example():
    assert note_kinds(*STORED, None) == set(NoteKind)


def test_a_search_gives_reasons_that_are_read_back(lookup):
    lookup.connection.execute("""
        create table source as select
            n as id, 'c' || n as many, repeat('x', 5000) as long, 'same' as one
        from range(100) as numbers(n)
    """)
    lookup.fit_table()
    assert {column: read_note(note).kind for column, note in lookup.reasons().items()} == {
        "id": NoteKind.NOT_TEXT,
        "many": NoteKind.TOO_MANY_VALUES,
        "long": NoteKind.TOO_LONG,
        "one": NoteKind.TOO_FEW_VALUES,
    }
