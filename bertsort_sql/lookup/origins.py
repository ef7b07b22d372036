"""Which table each column's values came from, so that two columns of one name are not mixed.

The names are kept in each row's `state`. A fit sees the rows without them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bertsort_sql.lookup.observing import Observed
from bertsort_sql.lookup.same_value import value_key
from bertsort_sql.lookup.search import was_ruled_out_in_review
from bertsort_sql.tables.lookup import UNRANKED, LookupRow, by_column
from bertsort_sql.tables.notes import NoteKind, note_kinds

_SOURCES = "sources"


class Mixing(NamedTuple):
    """A column that this fit would change, though its ranks belong to another table."""

    column: str
    sources: list[str]  # empty where the rows do not say
    shares_a_value: bool

    def __str__(self) -> str:
        origin = " and ".join(self.sources) or "values that have nothing in common with these"
        return f"The ranks of '{self.column}' were fitted on {origin}"


class Origins:
    def __init__(self, stored: Sequence[LookupRow], source: str | None) -> None:
        self._source = source
        self._stored = by_column(row.with_state({_SOURCES: []}) for row in stored)
        self._known = {
            name: sorted({table for row in rows for table in row.read_state().get(_SOURCES, [])})
            for name, rows in by_column(stored).items()
        }

    def rows_to_fit(self) -> list[LookupRow]:
        """That another table's column was passed over says nothing of this table's. A review's
        "not a scale" does, as its ranks would: next month's file has another name."""
        return [
            row
            for name, rows in self._stored.items()
            for row in rows
            if row.value is not None or was_ruled_out_in_review(row) or not self._is_anothers(name)
        ]

    def mixings(self, rows: list[LookupRow], observed: Mapping[str, Observed]) -> list[Mixing]:
        fitted = by_column(rows)
        found = (
            self._mixing(name, fitted[name.lower()], seen) for name, seen in _of(rows, observed)
        )
        return [mixing for mixing in found if mixing]

    def recorded(
        self, rows: list[LookupRow], observed: Mapping[str, Observed], share: bool
    ) -> list[LookupRow]:
        """`rows` with their sources. This table joins those of a column that it has added to or
        passed over, and with `share` those of every column that was read."""
        fitted, sources = by_column(rows), dict(self._known)
        for column, seen in _of(rows, observed):
            name, key = column.lower(), value_key(seen.sql_type)
            before, after = _values(self._stored[name]), _values(fitted[name])
            is_passed_over = not after and (self._is_anothers(name) or not self._stored[name])
            has_added = not set(map(key, _steps(fitted[name]))) <= set(map(key, before))
            if self._source and (has_added or is_passed_over or share):
                # A table whose column was passed over has no part in its ranks.
                earlier = sources.get(name, []) if bool(before) == bool(after) else []
                sources[name] = sorted({*earlier, self._source})
        return [row.with_state({_SOURCES: sources.get(row.column_name.lower())}) for row in rows]

    def _is_anothers(self, name: str) -> bool:
        return self._source not in (self._known.get(name) or [self._source])

    def _mixing(self, name: str, rows: list[LookupRow], seen: Observed) -> Mixing | None:
        key, known = value_key(seen.sql_type), self._known.get(name.lower(), [])
        before = set(map(key, _values(self._stored[name.lower()])))
        if not before or self._source in known:
            return None
        steps = _steps(rows).intersection(seen.values)
        added = [row for row in rows if row.value in steps and key(row.value) not in before]
        shares_a_value = len(added) < len(steps)
        if known:
            is_mixed = bool(added) or not before <= set(map(key, _values(rows)))
        else:
            is_mixed = not shares_a_value and not all(row.is_confident for row in added)
        return Mixing(name, known, shares_a_value) if is_mixed else None


def _of(rows: list[LookupRow], observed: Mapping[str, Observed]) -> list[tuple[str, Observed]]:
    """A column may be read though it is not a scale, and that holds whatever its table."""
    taken_out = {r.column_name.lower() for r in rows if NoteKind.NOT_A_SCALE in note_kinds(r.note)}
    return [(name, seen) for name, seen in observed.items() if name.lower() not in taken_out]


def _values(rows: list[LookupRow]) -> set[str]:
    return {row.value for row in rows if row.value is not None}


def _steps(rows: list[LookupRow]) -> set[str]:
    return _values([row for row in rows if row.rank is not None or row.method == UNRANKED])
