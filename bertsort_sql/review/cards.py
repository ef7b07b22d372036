"""A lookup table's columns as cards: one for each thing that a person has to judge."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from bertsort_sql.lookup.search import MAX_VALUES_IN_A_SEARCH
from bertsort_sql.lookup.summary import ColumnSummary, summarise
from bertsort_sql.ordering import caseless_key
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.review import wording
from bertsort_sql.review.earlier import News
from bertsort_sql.tables.lookup import OVERRIDE, UNRANKED, LookupRow
from bertsort_sql.tables.notes import NoteKind, note_kinds
from bertsort_sql.tables.seed_cells import escape

# Rows by column, then by value. NULL is left out.
Counts = dict[str, dict[str, int]]
Places = dict[str | None, tuple[float | None, bool]]  # each value's rank, and whether it awaits one
Group = Literal["new", "unsure", "near_miss", "confident", "reviewed", "left_out"]


@dataclass(frozen=True)
class Column:
    name: str
    label: str  # the name, less what the card's title says already
    key: str
    cell: str  # as the overrides file spells it
    rows: int | None
    is_new: bool


@dataclass(frozen=True)
class Value:
    text: str
    cell: str
    rank: float | None
    rows: int | None
    notes: list[str]
    is_waiting: bool = False  # it has no rank, but is no non-answer either
    is_new: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    name: str  # which tells it from the others when it is spoken
    group: Group
    is_scale: bool
    reasons: list[str]
    columns: list[Column]
    values: list[Value]


def was_judged(column: ColumnSummary) -> bool:
    """Whether it was passed over on a judgement, which a person may overturn."""
    return bool(note_kinds(*column.notes) & {NoteKind.NOT_A_SCALE, NoteKind.LOOKS_NOMINAL})


def cards_of(rows: list[LookupRow], counts: Counts, news: News) -> list[Card]:
    """The new come first, then the least confident. A column that was passed over needs `counts`
    for its values."""
    summaries = summarise(rows)
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[row.column_name].append(row)
    scales = _alike([each for each in summaries if not each.is_passed_over], rows_of)
    scales.sort(key=lambda columns: min(each.confidence or 0 for each in columns))
    cards = [
        _scale_card(columns, [row for each in columns for row in rows_of[each.name]], counts, news)
        for columns in scales
    ]
    cards.sort(key=lambda card: card.group != "new")

    passed_over = defaultdict(list)
    for column in summaries:
        values = counts.get(column.name, {})
        could_be_one = was_judged(column) and 1 < len(values) <= MAX_VALUES_IN_A_SEARCH
        if column.is_passed_over and could_be_one:
            passed_over[frozenset(values), _is_ruled_out(column)].append(column)
    return cards + [_passed_over_card(columns, counts) for columns in passed_over.values()]


def _is_ruled_out(column: ColumnSummary) -> bool:
    return NoteKind.NOT_A_SCALE in note_kinds(*column.notes)


def _alike(
    columns: list[ColumnSummary], rows_of: dict[str, list[LookupRow]]
) -> list[list[ColumnSummary]]:
    """A scale's columns share a card, and so do columns that were fitted apart to the same steps.

    A card has one rank for each value, so columns that differ on any value stay apart.
    """
    found: dict[object, list[tuple[Places, list[ColumnSummary]]]] = defaultdict(list)
    for column in columns:
        rows = rows_of[column.name]
        steps = tuple((step.rank, caseless_key(step.label)) for step in column.steps)
        own = {row.value: (row.rank, row.method == UNRANKED) for row in rows}
        cards = found[column.scale_name or (steps or column.name, _is_reviewed(rows))]
        for places, members in cards:
            if all(places.get(value, place) == place for value, place in own.items()):
                places.update(own)
                members.append(column)
                break
        else:
            cards.append((own, [column]))
    return [members for cards in found.values() for _, members in cards]


def _is_reviewed(rows: list[LookupRow]) -> bool:
    ranked = [row for row in rows if row.rank is not None]
    return bool(ranked) and all(row.method == OVERRIDE for row in ranked)


def _scale_card(
    columns: list[ColumnSummary], rows: list[LookupRow], counts: Counts, news: News
) -> Card:
    names = [column.name for column in columns]
    by_value = defaultdict(list)
    for row in rows:
        if row.value is not None:
            by_value[row.value].append(row)
    notes = {text: {row.note for row in own if row.note} for text, own in by_value.items()}
    steps = [text for text, own in by_value.items() if own[0].rank is not None]
    common = set.intersection(*(notes[text] for text in steps)) if steps else set()

    def place(text: str) -> tuple[bool, float, bool]:
        row = by_value[text][0]
        return row.rank is None, row.rank or 0, row.label != text

    values = [
        Value(
            text,
            escape(text),
            by_value[text][0].rank,
            _rows_with(text, names, counts),
            [wording.note(note) for note in sorted(notes[text] - common)],
            by_value[text][0].method == UNRANKED,
            any((name, text) in news.values for name in names),
        )
        for text in sorted(by_value, key=place)
    ]
    title, name, listed = _named(names, counts, columns[0].scale_name, news.columns)
    group: Group = "reviewed" if _is_reviewed(rows) else "confident"
    if any(column.is_new for column in listed) or any(value.is_new for value in values):
        group = "new"
    elif any(v.is_waiting for v in values) or not all(each.is_confident for each in columns):
        group = "unsure"
    reasons = [wording.basis(rows), *map(wording.note, sorted(common))]
    return Card(title, name, group, True, reasons, listed, values)


def _passed_over_card(columns: list[ColumnSummary], counts: Counts) -> Card:
    names = [column.name for column in columns]
    # No order is stored for it, so a person starts from the alphabet.
    texts = sorted(counts[names[0]])
    keys = sorted(set(map(caseless_key, texts)))
    unanswered = find_non_answers(keys)
    answers = [key for position, key in enumerate(keys) if position not in unanswered]
    ranks = {key: rank for rank, key in enumerate(answers)}
    values = [
        Value(
            text, escape(text), ranks.get(caseless_key(text)), _rows_with(text, names, counts), []
        )
        for text in sorted(texts, key=caseless_key)
    ]
    group: Group = "near_miss" if any(each.is_near_miss for each in columns) else "left_out"
    if _is_ruled_out(columns[0]):
        group = "reviewed"
    reason = wording.NEAR_MISS if group == "near_miss" else wording.why_passed_over(columns[0])
    title, name, listed = _named(names, counts, None, set())
    return Card(title, name, group, False, [reason], listed, values)


def _rows_with(text: str, names: list[str], counts: Counts) -> int | None:
    """A sum over some of the columns would pass for the whole, so it takes all or gives none."""
    if not all(name in counts for name in names):
        return None
    return sum(counts[name].get(text, 0) for name in names)


def _named(
    names: list[str], counts: Counts, scale_name: str | None, new: set[str]
) -> tuple[str, str, list[Column]]:
    """The card's title, name and columns. A grid of questions goes by their common wording."""
    shared = re.match(r"(?s).{15,}[\s_]", os.path.commonprefix(names))  # noqa: RUF071
    stem = example = ""
    if scale_name is not None and scale_name.lower() not in map(str.lower, names):
        title = scale_name
    elif len(names) == 1 or len(", ".join(names)) <= 50:
        title = ", ".join(names)
    elif shared and all(name[shared.end() :].strip() for name in names):
        stem = shared[0]
        title = stem.rstrip().rstrip("-:|/_").rstrip()
        title += "" if title.endswith(("?", ".")) else "…"
    else:
        title, example = f"{len(names)} columns with the same answers", f", such as {names[0]}"
    totals = {name: sum(counts[name].values()) for name in names if name in counts}
    columns = [
        Column(n, n.removeprefix(stem), n.lower(), escape(n), totals.get(n), n in new)
        for n in names
    ]
    return title, title + example, columns
