"""Finds groups that take several columns to name, as a shop and its own receipt numbers do.

Rows that were loaded twice are such groups too. They agree in all but the marks of the load.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.rows.repeats import MOST_DISAGREEMENT, first_alike
from bertsort_sql.plan.facts import Facts, first_rows, sampled_by_value
from bertsort_sql.plan.groups import (
    LARGEST_EVENT,
    MUCH,
    MUCH_FOR_AN_EVENT,
    is_named_for_an_event,
    placeholders,
    stand_in_runs,
)
from bertsort_sql.plan.neighbours import NO_LUCK, Neighbours
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import NUMBER_KINDS

Names = tuple[str, ...]

_MOST_PARTNERS = 40
_LEAST_EVIDENCE = 20  # more than for one column, since so many sets of them are tried


def find_joint_group(
    table: Table, target: Facts, ids: list[Facts], columns: list[Facts], has_clock: bool
) -> Names:
    """One of `ids` and some of `columns`, or nothing. Of several, those that join the most rows."""
    partners = sorted(columns, key=lambda it: (not it.is_called_an_id, -it.n_distinct))
    found: dict[Names, int] = {}
    for place, column in enumerate(sorted(ids, key=lambda it: -it.n_distinct)):
        if not (partners := [each for each in partners if each.name != column.name]):
            break
        read = [column, target, *partners[:_MOST_PARTNERS]]
        # A sample of a large table seldom holds two lines of one order.
        if len(column.sample) < column.n_rows:
            read = sampled_by_value(table, read)
        search = _Search(table, has_clock, *read)
        # Copies agree in every ID, so one will do to find them.
        for names in [*search.pairs(), *([] if place else search.copies())]:
            found[names] = search.n_joined(names)
    return max(found, key=found.__getitem__, default=())


class _Search:
    def __init__(
        self, table: Table, has_clock: bool, column: Facts, target: Facts, *partners: Facts
    ) -> None:
        self._table, self._has_clock, self._id = table, has_clock, column.name
        self._columns = {each.name: each for each in (column, *partners)}
        self._partners = [each.name for each in sorted(partners, key=lambda it: -it.n_distinct)]
        targets, self._are_numbers = target.values, target.kind in NUMBER_KINDS
        self._is_kept = (column.values.notna() & ~placeholders(column) & targets.notna()).to_numpy()
        self._targets = targets[self._is_kept]
        self._alike, self._by = cache(self._find_alike), cache(self._find_neighbours)

    def n_joined(self, names: Names) -> int:
        """The rows that agree with an earlier one in these columns."""
        return int(np.count_nonzero(self._alike(names) != np.arange(len(self._targets))))

    def pairs(self) -> Iterator[Names]:
        pairs = ((self._id, partner) for partner in self._partners)
        return (pair for pair in pairs if self._make_small_groups(pair) and self._is_a_group(pair))

    def copies(self) -> Iterator[Names]:
        """Adds each column that parts rows of unlike outcome. A load's mark parts the others."""
        names: Names = (self._id,)
        for partner in self._partners:
            if self.n_joined(more := (*names, partner)) < _LEAST_EVIDENCE:
                continue
            found = self._by(more)
            if found.settled >= self._by(names).settled - 1 / np.sqrt(found.evidence or 1):
                names = more
                if self._make_small_groups(names) and self._settle(names, names[:1]):
                    yield names
                    return

    def _find_alike(self, names: Names) -> np.ndarray:
        if names[1:]:
            return first_alike([self._alike(names[:-1]), self._alike(names[-1:])])
        return first_alike([_numbered(self._columns[names[0]])[self._is_kept]])

    def _find_neighbours(self, names: Names) -> Neighbours:
        return Neighbours(pd.Series(self._alike(names)), self._targets, False, self._are_numbers)

    def _make_small_groups(self, names: Names) -> bool:
        return self.n_joined(names) >= _LEAST_EVIDENCE and self._size(names) <= LARGEST_EVENT

    def _size(self, names: Names) -> float:
        return len(self._targets) / (len(self._targets) - self.n_joined(names))

    def _settle(self, names: Names, singles: Names) -> bool:
        """Whether rows mostly have the very same target, where each of `singles` leaves it open."""
        together, left = self._by(names), 1 - max(0, *(self._by((it,)).settled for it in singles))
        has_evidence = together.evidence * left >= _LEAST_EVIDENCE
        return bool(has_evidence and 1 - together.settled <= MOST_DISAGREEMENT * left)

    def _is_a_group(self, pair: Names) -> bool:
        """By the rules for one column, on what the better of the two leaves open."""
        if (both := self._by(pair)).explained < MUCH_FOR_AN_EVENT:
            return False
        if self._settle(pair, pair):
            return True
        left = 1 - max(0, *(self._by((name,)).explained for name in pair))
        if both.evidence * left < _LEAST_EVIDENCE:
            return False
        explained, columns = 1 - (1 - both.explained) / left, [self._columns[it] for it in pair]
        if explained < max(MUCH_FOR_AN_EVENT, NO_LUCK / np.sqrt(both.evidence * left)):
            return False
        if any(map(is_named_for_an_event, columns)):
            return True
        # With a clock, rows that came about together lie in one span.
        if explained < MUCH or self._has_clock or not all(it.is_called_an_id for it in columns):
            return False
        alike = first_alike(map(_numbered, first_rows(self._table, columns)))
        return stand_in_runs(pd.Series(alike), self._size(pair))


def _numbered(column: Facts) -> np.ndarray:
    return column.sample.dictionary_encode(null_encoding="encode").indices.to_numpy()
