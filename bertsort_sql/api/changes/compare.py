"""Two saved fits, compared by what they do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bertsort_sql.api.changes import numbers, stored
from bertsort_sql.api.changes.findings import Features, Finding, Other, Reading, Roles, Uncounted
from bertsort_sql.api.changes.numbers import Touched
from bertsort_sql.api.changes.subjects import Piece, Subject, features_of, pieces_of, subjects_of
from bertsort_sql.api.frames import Frame
from bertsort_sql.encoding.cells import Boxes, Moments, Numbers
from bertsort_sql.encoding.description import Feature, cells_in
from bertsort_sql.tables.kinds import TableKind
from bertsort_sql.tables.manifest import FittedColumn
from bertsort_sql.tables.saved_fit import SavedFit

_HARDLY_ANY = 0.1  # of a column's values


class Change(NamedTuple):
    subject: Subject
    findings: list[Finding]

    @property
    def shows_in_new_rows(self) -> bool:
        return not all(isinstance(each, Uncounted) for each in self.findings)


class Comparison:
    def __init__(self, old: SavedFit, new: SavedFit, file_names: tuple[str, str]) -> None:
        self._old, self._new = old, new
        self._subjects = subjects_of(*map(pieces_of, (old, new), file_names))
        found = [Change(subject, self._findings(subject)) for subject in self._subjects]
        self.changes = [change for change in found if change.findings]
        # What belongs to no one column, with the name of its table in the new fit.
        self.others: list[tuple[str | None, Uncounted]] = list(self._others())

    @property
    def columns(self) -> list[str]:
        """Those that give features in either fit."""
        pieces = (piece for it in self._subjects for piece in [*it.old.values(), *it.new.values()])
        return list(dict.fromkeys(name for it in pieces if it.features for name in it.columns))

    def count_rows(self, frames: Sequence[Frame]) -> tuple[list[Touched | None], Touched]:
        """For each change, and in all. One whose column the rows lack is not counted."""
        counts, in_all = list[Touched | None](), np.zeros(frames[0].n_rows, bool)
        for change in self.changes:
            if change.shows_in_new_rows and _is_in(change.subject, frames):
                in_all |= (touched := numbers.touched_rows(change.subject, frames))
                counts.append(Touched(int(touched.sum()), len(in_all)))
            else:
                counts.append(None)
        return counts, Touched(int(in_all.sum()), len(in_all))

    def strange_columns(self, frames: Sequence[Frame]) -> dict[str, Touched]:
        """Those of which hardly a value is known to either fit, with how many are."""
        columns = (it for it in self._subjects if len(it.columns) == 1 and _is_in(it, frames))
        known = {it.columns[0]: numbers.known_rows(it, frames) for it in columns}
        return {name: it for name, it in known.items() if it.n_rows < _HARDLY_ANY * it.of_rows}

    def estimate_rows(self) -> list[Touched | None]:
        """For each change, where the old fit has counts."""
        return [
            numbers.estimated_rows(change.subject) if change.shows_in_new_rows else None
            for change in self.changes
        ]

    def _findings(self, subject: Subject) -> list[Finding]:
        old, new = features_of(subject.old), features_of(subject.new)
        lost = [feature.name for name, feature in old.items() if name not in new]
        added = [feature.name for name, feature in new.items() if name not in old]
        found: list[Finding] = [Features(lost, added)] if lost or added else []
        found += [finding for pair in subject.pairs for finding in _changes_of(*pair)]
        if (TableKind.HISTORY in subject.old) != (is_new := TableKind.HISTORY in subject.new):
            found.append(Uncounted.NEW_HISTORY if is_new else Uncounted.LOST_HISTORY)
        if not found:  # a role that changes no feature is no change
            return []
        roles = Roles(_fitted_column(self._old, subject), _fitted_column(self._new, subject))
        return [roles, *found] if len({it and it.role for it in roles}) > 1 else found

    def _others(self) -> Iterator[tuple[str | None, Uncounted]]:
        """Of a table, they go unsaid if one of its columns has changed."""
        changed = {new.table_name for it in self.changes for _, new in it.subject.pairs}
        pairs = (pair for subject in self._subjects for pair in subject.pairs)
        for old, new in {(a.table_name, b.table_name): (a, b) for a, b in pairs}.values():
            if new.table_name not in changed:
                yield from ((new.table_name, it) for it in stored.changes_in_a_table(old, new))
        orders = [list(map(str.lower, fit.manifest.features)) for fit in (self._old, self._new)]
        if orders[0] != orders[1] and set(orders[0]) == set(orders[1]):
            yield None, Uncounted.ORDER


def _is_in(subject: Subject, frames: Sequence[Frame]) -> bool:
    return all(
        frame.find(name) is not None
        for frame, side in zip(frames, (subject.old, subject.new), strict=True)
        for feature in features_of(side).values()
        for name in feature.columns
    )


def _changes_of(old: Piece, new: Piece) -> list[Finding]:
    found: list[Finding]
    if old.kind is None:
        reading = Reading(_read_as(old.features), _read_as(new.features))
        return [reading] if reading.old != reading.new else []
    if not old.columns:
        added_up = [set(map(str.lower, piece.features[0].columns)) for piece in (old, new)]
        return [Other.SUM] if added_up[0] != added_up[1] else []
    if old.kind is TableKind.ORDERINGS:
        found = [*numbers.rank_changes(old, new)]
    else:
        found = [*numbers.code_changes(old, new)]
        found += [Other.VECTORS] if stored.have_vectors_moved(old, new) else []
    if found or old.names != new.names:
        return found
    return [*stored.changes_in_a_column(old, new)]


def _read_as(features: list[Feature]) -> str:
    match cells_in(features):
        case [Numbers()]:
            return "numbers"
        case [Moments(zone=zone)]:  # its parts are those of UTC, whichever zone it has
            return "times with a zone, in UTC" if zone else "times with no zone"
        case [Boxes(joints=joints)]:
            return f"choices joined by {' or '.join(map(repr, sorted(set(joints))))}"
    return "booleans"


def _fitted_column(fit: SavedFit, subject: Subject) -> FittedColumn | None:
    wanted = list(map(str.lower, subject.columns))
    return next((it for it in fit.manifest.columns if [it.name.lower()] == wanted), None)
