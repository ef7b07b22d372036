"""Finds groups that take several columns to name, as a shop and its own receipt numbers do.

Rows that were loaded twice are such groups too. They agree in all but the marks of the load.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.rows.repeats import first_alike
from bertsort_sql.plan.facts import Facts, first_rows, sampled_by_value, snake_case
from bertsort_sql.plan.groups import (
    LARGEST_EVENT,
    MUCH,
    MUCH_FOR_AN_EVENT,
    is_named_for_an_event,
    is_named_for_what_lasts,
    placeholders,
    stand_in_runs,
)
from bertsort_sql.plan.leaks import SUSPECT
from bertsort_sql.plan.neighbours import NO_LUCK, Neighbours
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import NUMBER_KINDS

Names = tuple[str, ...]

_MOST_PARTNERS, _NEARLY_ALL = 40, 0.99
_NAME_OF_A_COUNTER = re.compile(".+_(no|nr|nbr|num|number|seq)")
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
        for pair in ((self._id, partner) for partner in self._partners):
            if self.n_joined(pair) >= _LEAST_EVIDENCE and self._is_a_group(pair):
                yield pair

    def copies(self) -> Iterator[Names]:
        """Adds each column that parts rows of unlike outcome. A load's mark parts the others."""
        names: Names = (self._id,)
        marks = []
        for partner in self._partners:
            if self.n_joined((*names, partner)) < _LEAST_EVIDENCE:
                continue
            if self._parts_copies(partner, names, by=1):
                marks.append(partner)
            else:
                names = (*names, partner)
        if not (names[1:] and self._make_small_groups(names)):
            return
        if self._settle(names, names[:1]) or any(
            self._parts_copies(mark, names, by=NO_LUCK) for mark in marks
        ):
            yield names

    def _parts_copies(self, column: str, names: Names, by: float) -> bool:
        """Whether rows agree less, by so many standard errors, if they also have this in common."""
        finer = self._by((*names, column))
        return bool((self._by(names).settled - finer.settled) * np.sqrt(finer.evidence) > by)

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
        # A shop and a product may well all but settle an outcome.
        do_last = all(is_named_for_what_lasts(self._columns[name]) for name in names)
        needed = _NEARLY_ALL if do_last else SUSPECT
        return bool(has_evidence and 1 - together.settled <= (1 - needed) * left)

    def _is_a_group(self, pair: Names) -> bool:
        """By the rules for one column, on what the better of the two leaves open."""
        columns = [self._columns[name] for name in pair]
        is_event, is_small = any(map(is_named_for_an_event, columns)), self._make_small_groups(pair)
        if not (is_event or is_small) or (both := self._by(pair)).explained < MUCH_FOR_AN_EVENT:
            return False
        if self._settle(pair, pair):
            return True
        left = 1 - max(0, *(self._by((name,)).explained for name in pair))
        if not is_small or both.evidence * left < _LEAST_EVIDENCE:
            return False
        needed = max(
            MUCH_FOR_AN_EVENT if is_event else MUCH, NO_LUCK / np.sqrt(both.evidence * left)
        )
        return 1 - (1 - both.explained) / left >= needed and (
            is_event or any(map(_counts_events, columns)) or self._stand_in_runs(columns)
        )

    def _stand_in_runs(self, columns: list[Facts]) -> bool:
        """With a clock, rows that came about together lie in one span anyway."""
        if self._has_clock or not all(each.is_called_an_id for each in columns):
            return False
        alike = first_alike(map(_numbered, first_rows(self._table, columns)))
        return stand_in_runs(pd.Series(alike), self._size(tuple(it.name for it in columns)))


def _counts_events(column: Facts) -> bool:
    is_a_counter = _NAME_OF_A_COUNTER.fullmatch(snake_case(column.name))
    return bool(is_a_counter) and not is_named_for_what_lasts(column)


def _numbered(column: Facts) -> np.ndarray:
    return column.sample.dictionary_encode(null_encoding="encode").indices.to_numpy()
