"""Holds one column's new cells against what the fit expects, as the test `no_drift` does."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bertsort_sql.api.drift.expectations import Expected
from bertsort_sql.api.drift.tallies import tally, usual_outside
from bertsort_sql.encoding.batch import find_levels
from bertsort_sql.encoding.levels import UNKNOWN, Levels
from bertsort_sql.sources.arrow_values import Distinct
from bertsort_sql.tables.drift import (
    IDS_A_FORM,
    IN_A_NUMBER,
    NAMED_SHIFTS,
    NAMED_VALUES,
    clustering_at,
    has_shifted,
)
from bertsort_sql.tables.manifest import Role
from bertsort_sql.tables.profile import Kind, Level, Usual
from bertsort_sql.tables.unseen_ids import has_too_few_known

_LOOKED_UP = (Role.SCALE, Role.FLAGS, Role.ID, Role.BOOLEAN)
# One row of these is drift, if the fit had none.
_GRAVE = (Kind.MISSING, Kind.NEW, Kind.BLANK, Kind.ZEROS, Kind.UNREADABLE, Kind.FAR)
_NOT_OF_A_FORM = str.maketrans("", "", IN_A_NUMBER)


class Finding(NamedTuple):
    level: Level
    usual: Usual
    n_rows: int
    values: list[str]  # the commonest of those at fault


class Comparison:
    def __init__(self, expected: Expected, array: pa.Array) -> None:
        self._expected, self._role, self.n_rows = expected, expected.column.role, len(array)
        self.usual = expected.levels | {Level(Kind.OUTSIDE): usual_outside(expected.levels)}
        found = tally(expected.column, array, expected.levels).counts()
        names = self._looked_up(array, found) if self._role in _LOOKED_UP else {}
        self._values: dict[Level, Counter[str | None]] = defaultdict(Counter)
        for level, n_rows in found.items():
            own = names.get(level, level)
            self._values[own if own.kind is Kind.LEVEL else Level(own.kind)][level.id] += n_rows

    def findings(self) -> list[Finding]:
        """Any fault moves the other levels' fractions too, so then those go unsaid."""
        faults = [Level(kind) for kind in sorted(Kind) if kind is not Kind.LEVEL]
        drifted = [it for it in faults if self._has_drifted(it, self._rows_of(it))]
        if not drifted:
            levels = (it for it in {*self.usual, *self._values} if it.kind is Kind.LEVEL)
            shifts = [it for it in levels if self._has_drifted(it, self._rows_of(it))]
            drifted = sorted(shifts, key=lambda it: (-abs(self._gain(it)), it))[:NAMED_SHIFTS]
        return list(map(self._finding, drifted))

    def could_show(self, kind: Kind) -> bool:
        """Whether this many rows would be named if all of them, or none, had one such level."""
        levels = [level for level in self.usual if level.kind is kind] or [Level(kind)]
        return any(self._has_drifted(it, n_rows) for it in levels for n_rows in (0, self.n_rows))

    def _has_drifted(self, level: Level, n_rows: int) -> bool:
        kind, usual, fitted_rows = level.kind, self.usual.get(level, Usual()), self._expected.n_rows
        if not fitted_rows:  # a lookup table has no counts, and a number no table
            return kind in _GRAVE and kind is not Kind.MISSING and n_rows > 0
        if kind is Kind.NEW and self._role is Role.ID:
            clustering = clustering_at(usual, self.n_rows, fitted_rows)
            expected = usual.n_rows / fitted_rows
            return has_too_few_known(self.n_rows / clustering, n_rows / clustering, expected)
        if kind in _GRAVE and not usual.n_rows:
            return n_rows > 0
        now = n_rows / self.n_rows
        if kind in (Kind.LEVEL, Kind.MISSING):
            counts = self._expected.is_profiled
        else:  # fewer faults are no news
            counts = now > usual.n_rows / fitted_rows
        return counts and has_shifted(usual, now, self.n_rows, fitted_rows)

    def _gain(self, level: Level) -> float:
        then = self.usual.get(level, Usual()).n_rows / self._expected.n_rows
        return self._rows_of(level) / self.n_rows - then

    def _rows_of(self, level: Level) -> int:
        return self._values[level].total() if level in self._values else 0

    def _finding(self, level: Level) -> Finding:
        counted = sorted(
            (-n, it) for it, n in self._values.get(level, {}).items() if it is not None
        )
        values = [text for _, text in counted[:NAMED_VALUES]] if level.id is None else [level.id]
        return Finding(level, self.usual.get(level, Usual()), self._rows_of(level), values)

    def _looked_up(self, array: pa.Array, found: Counter[Level]) -> dict[Level, Level]:
        """For each text, the level that the encoder takes it for."""
        name = self._expected.column.name
        fitted = Levels(name, [level.id for level in self.usual if level.id is not None])
        if self._expected.ranks:
            known = self._by_rank(self._expected.ranks, Distinct.of(array, name))
        elif self._role is Role.BOOLEAN:
            known = {"false": "false", "true": "true"}
        else:
            distinct = Distinct.of(array, name, as_ids=self._role is not Role.SCALE)
            rows = zip(distinct.texts, find_levels(fitted, distinct), strict=False)
            known = {text: fitted.texts[row] for text, row in rows if row != UNKNOWN}
        names = {Level(Kind.LEVEL, text): Level(Kind.LEVEL, it) for text, it in known.items()}
        new = [it for it in found if it.id is not None and it not in names and it not in self.usual]
        forms = self._forms() if new and self._role is Role.ID else None
        return names | {level: Level(_kind_of_new(level.id, fitted, forms)) for level in new}

    def _forms(self) -> set[str] | None:
        ids = [level.id for level in self.usual if level.kind is Kind.LEVEL]
        forms = set(map(_form, ids))
        return forms if len(forms) * IDS_A_FORM <= len(ids) else None

    def _by_rank(self, ranks: Levels, distinct: Distinct) -> dict[str, str]:
        """Values with one rank are one level, at the fit and now. So are all the non-answers."""
        texts = sorted(level.id for level in self.usual if level.id is not None)
        stored = Distinct(pa.array(texts, pa.string()), texts, np.arange(len(texts)))
        labels: dict[float | None, str] = {}
        known = {
            text: labels.setdefault((ranks.ranks or [])[row], text)
            for each in (stored, distinct)
            for text, row in sorted(zip(each.texts, find_levels(ranks, each), strict=False))
            if row != UNKNOWN
        }
        for text in (text for text in texts if known.get(text, text) != text):
            one, other = self.usual.pop(Level(Kind.LEVEL, text)), Level(Kind.LEVEL, known[text])
            self.usual[other] = Usual(
                one.n_rows + self.usual[other].n_rows,
                clusterings=list(map(max, one.clusterings, self.usual[other].clusterings)),
            )
        return known


def _kind_of_new(text: str | None, fitted: Levels, forms: set[str] | None) -> Kind:
    if not text:
        return Kind.BLANK
    if fitted.has_with_other_zeros(text):
        return Kind.ZEROS
    return Kind.ODD if forms and _form(text) not in forms else Kind.NEW


def _form(text: str | None) -> str:
    return (text or "").translate(_NOT_OF_A_FORM)
