"""Finds groups that take several columns to name, as a shop and its own receipt numbers do.

Rows that were loaded twice are such groups too. They agree in all but the marks of the load.
"""

from collections.abc import Iterator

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

_MOST_PARTNERS = 40
_LEAST_EVIDENCE = 20  # more than for one column, since so many sets of them are tried


def find_joint_group(
    table: Table, target: Facts, ids: list[Facts], columns: list[Facts], has_clock: bool
) -> tuple[str, ...]:
    """One of `ids` and some of `columns`, or nothing. Of several, those that join the most rows."""
    partners = sorted(columns, key=lambda it: (not it.is_called_an_id, -it.n_distinct))
    found: dict[tuple[str, ...], int] = {}
    for place, column in enumerate(sorted(ids, key=lambda it: -it.n_distinct)):
        if not (partners := [each for each in partners if each.name != column.name]):
            break
        read = [column, target, *partners[:_MOST_PARTNERS]]
        # A sample of a large table seldom holds two lines of one order.
        if len(column.sample) < column.n_rows:
            read = sampled_by_value(table, read)
        search = _Search(table, has_clock, *read)
        # Copies agree in every ID, so one will do to find them.
        for named in [*search.pairs(), *([] if place else search.copies())]:
            found[tuple(each.name for each in named)] = search.n_joined(named)
    return max(found, key=found.__getitem__, default=())


class _Search:
    def __init__(
        self, table: Table, has_clock: bool, column: Facts, target: Facts, *partners: Facts
    ) -> None:
        self._table, self._has_clock = table, has_clock
        self._column, self._partners = column, partners
        self._is_kept = column.values.notna() & ~placeholders(column) & target.values.notna()
        self._targets, self._are_numbers = target.values[self._is_kept], target.kind in NUMBER_KINDS

    def n_joined(self, named: list[Facts]) -> int:
        """The rows that agree with an earlier one in these columns."""
        return int(_numbered(named)[self._is_kept].duplicated().sum())

    def pairs(self) -> Iterator[list[Facts]]:
        for pair in ([self._column, partner] for partner in self._partners):
            both = self._in_small_groups(pair)
            if both and both.explained >= MUCH_FOR_AN_EVENT and self._is_a_group(pair, both):
                yield pair

    def copies(self) -> Iterator[list[Facts]]:
        """Adds each column that parts rows of unlike outcome. A load's mark parts the others."""
        named, settled = [self._column], 0.0
        for partner in sorted(self._partners, key=lambda it: -it.n_distinct):
            if self.n_joined(more := [*named, partner]) < _LEAST_EVIDENCE:
                continue
            if (found := self._by(more)).settled < settled - 1 / np.sqrt(found.evidence or 1):
                continue
            named, settled = more, found.settled
            if self._in_small_groups(named) and _settles(found, [self._by([self._column])]):
                yield named
                return

    def _by(self, named: list[Facts]) -> Neighbours:
        return Neighbours(_numbered(named)[self._is_kept], self._targets, False, self._are_numbers)

    def _in_small_groups(self, named: list[Facts]) -> Neighbours | None:
        is_joined = self.n_joined(named) >= _LEAST_EVIDENCE
        return self._by(named) if is_joined and self._size(named) <= LARGEST_EVENT else None

    def _size(self, named: list[Facts]) -> float:
        return len(self._targets) / (len(self._targets) - self.n_joined(named))

    def _is_a_group(self, pair: list[Facts], both: Neighbours) -> bool:
        """By the rules for one column, on what the better of the two leaves open."""
        alone = [self._by([each]) for each in pair]
        if _settles(both, alone):
            return True
        left = 1 - max(0, *(each.explained for each in alone))
        if both.evidence * left < _LEAST_EVIDENCE:
            return False
        explained = 1 - (1 - both.explained) / left
        if explained < max(MUCH_FOR_AN_EVENT, NO_LUCK / np.sqrt(both.evidence * left)):
            return False
        if any(map(is_named_for_an_event, pair)):
            return True
        # With a clock, rows that came about together lie in one span.
        if explained < MUCH or self._has_clock:
            return False
        return stand_in_runs(_numbered(first_rows(self._table, pair)), self._size(pair))


def _settles(together: Neighbours, alone: list[Neighbours]) -> bool:
    """Whether rows nearly always have the very same target, where single columns leave it open."""
    left = 1 - max(0, *(each.settled for each in alone))
    has_evidence = together.evidence * left >= _LEAST_EVIDENCE
    return bool(has_evidence and 1 - together.settled <= MOST_DISAGREEMENT * left)


def _numbered(columns: list[Facts]) -> pd.Series:
    """A number for each row of the sample, which is equal where all their values are."""
    return pd.Series(
        first_alike(
            each.sample.dictionary_encode(null_encoding="encode").indices.to_numpy()
            for each in columns
        )
    )
