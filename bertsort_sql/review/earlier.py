"""What earlier reviews decided. The page's file replaces theirs, so it must say all that again."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bertsort_sql.lookup.search import was_ruled_out_in_review
from bertsort_sql.tables.lookup import FROM_SEED, OVERRIDE, SKIPPED, UNRANKED, LookupRow
from bertsort_sql.tables.notes import NoteKind, note_kinds
from bertsort_sql.tables.overrides import CONFIRMED, NOT_A_SCALE, SEEN, OverrideRow


@dataclass(frozen=True)
class News:
    """What no earlier review has seen. In a first review, nothing is new."""

    columns: set[str]
    values: set[tuple[str, str]]  # each with its column


def news_in(rows: list[LookupRow], earlier: list[OverrideRow], given: list[OverrideRow]) -> News:
    """A decision lists all of its column's values. Only a file from the page, if that is what was
    `given`, lists all the columns."""
    decided = {line.column_name.lower() for line in earlier if line.decision and line.value}
    listed = {(line.column_name.lower(), line.value) for line in earlier}
    known = {line.column_name.lower() for line in (*given, *by_column(rows, given))}
    is_from_the_page = any(line.decision for line in given)
    coded = [(row.column_name, row.value) for row in rows if row.value is not None]
    return News(
        {name for name, _ in coded if is_from_the_page and name.lower() not in known},
        {
            (n, value)
            for n, value in coded
            if n.lower() in decided and (n.lower(), value) not in listed
        },
    )


def by_column(rows: list[LookupRow], given: list[OverrideRow]) -> list[OverrideRow]:
    """The overrides in `given`, with a line that names a scale said of each of its columns, as the
    page says it."""
    given = [line for line in given if line.decision != SEEN]
    columns = {row.column_name.lower() for row in rows}
    told = {line.column_name.lower() for line in given}
    members: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        scale = (row.scale_name or "").lower()
        if scale not in columns and row.column_name.lower() not in told:
            members[scale][row.column_name] = None
    return [
        replace(line, column_name=name)
        for line in given
        for name in members.get(line.column_name.lower(), [line.column_name])
    ]


def earlier_decisions(rows: list[LookupRow], given: list[OverrideRow]) -> list[OverrideRow]:
    """`given`, and for the columns that it leaves out, the overrides that `rows` were fitted to."""
    told = {line.column_name.lower() for line in given}
    # One column's override serves its whole scale. Other lines for the rest could part them.
    scales = {row.scale_name for row in rows if row.column_name.lower() in told} - {None}
    fitted = []
    for row in rows:
        if row.column_name.lower() in told or row.scale_name in scales:
            continue
        if was_ruled_out_in_review(row):
            fitted.append(OverrideRow(row.column_name, None, None, NOT_A_SCALE))
        elif row.method == OVERRIDE:
            decision = CONFIRMED if row.is_reviewed else None
            fitted.append(OverrideRow(row.column_name, row.value, row.rank, decision))
    return given + fitted


def is_borne_out(lines: list[OverrideRow], rows: list[LookupRow]) -> bool:
    """Whether `rows` show that they were fitted to some of these overrides."""
    by_people = {
        (row.column_name.lower(), row.value, row.rank)
        for row in rows
        if row.method in (OVERRIDE, FROM_SEED) or NoteKind.NOT_A_SCALE in note_kinds(row.note)
    }
    said = {(each.column_name.lower(), each.value, each.rank) for each in by_column(rows, lines)}
    return not said.isdisjoint(by_people)


def as_decided(rows: list[LookupRow], lines: list[OverrideRow]) -> list[LookupRow]:
    """`rows`, with the decisions that were saved but have not been fitted yet."""
    lines_of, rows_of = defaultdict(list), defaultdict(list)
    for line in lines:
        lines_of[line.column_name.lower()].append(line)
    for row in rows:
        rows_of[row.column_name.lower()].append(row)
    return [row for name, own in rows_of.items() for row in _column(own, lines_of[name])]


def _column(rows: list[LookupRow], lines: list[OverrideRow]) -> list[LookupRow]:
    if not lines:
        return rows
    blank = LookupRow(
        column_name=rows[0].column_name,
        value=None,
        rank=None,
        method=OVERRIDE,
        is_confident=True,
        fitted_at=datetime.now(UTC),
    )
    if any(line.decision == NOT_A_SCALE for line in lines):
        return [blank.but(method=SKIPPED, note=NoteKind.NOT_A_SCALE.text())]
    stored = {row.value: row for row in rows if row.value is not None}
    decided = {line.value: line.rank for line in lines if line.value is not None}
    moves = any(
        rank is not None and (value not in stored or stored[value].rank != rank)
        for value, rank in decided.items()
    )
    for value, row in stored.items():
        if moves and value not in decided and row.rank is not None:
            # Its rank belongs to the old order, and only a fit can say where it goes now.
            stored[value] = row.but(rank=None, method=UNRANKED)
    state = rows[0].state if stored else None
    for value, rank in decided.items():
        label = stored[value].label if value in stored else None
        stored[value] = blank.but(value=value, rank=rank, label=label, state=state)
    return list(stored.values())
