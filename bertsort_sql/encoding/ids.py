"""What a table of weights, means or counts does to a row, as its macro has it."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.encoding.description import PAIR_BASE, Code, Feature, Formula, Pairs
from bertsort_sql.encoding.levels import MISSING, UNKNOWN, Levels
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.weights import FIGURES, CrossSummary

WEIGHT_SUFFIX = "_weight"
MAIN_FIGURES = ("weight", "mean", "frequency")  # a table has one of these
_BY_FOLD = dict(FIGURES.values())
_COUNT = FIGURES["count"][0]
# The stored columns that new rows need.
ID_TABLE_COLUMNS = {
    **dict.fromkeys(["kind", "details", "id_column", "id", "class"], "varchar"),
    **dict.fromkeys(["subject", "other_column", "other_id"], "varchar"),
    **dict.fromkeys([*MAIN_FIGURES, *_BY_FOLD, "step", "n_rows"], "double"),
}


def check_features(features: object) -> None:
    if features not in ("weight", "all"):
        raise SettingsError(f"features is {features!r}. Give 'weight' or 'all'.")


class Id(NamedTuple):
    levels: Levels
    weights: list[Code]  # or means, or frequencies: one for each class


class Cross(NamedTuple):
    first: Id
    second: Id
    affinities: list[Formula]  # one for each class
    weights: list[Code]  # likewise
    n_rows: Code

    def effect(self, output: int) -> Formula:
        """What it adds to a class's score, beyond the two IDs' own weights."""
        return [*self.affinities[output], (self.weights[output],)]


class IdTable:
    def __init__(self, table: pa.Table, with_folds: bool = False) -> None:
        """`with_folds` gives each code its `copies`, for the training rows of a weights table."""
        wanted = [*ID_TABLE_COLUMNS, *(_BY_FOLD.values() if with_folds else [])]
        self._table = table.select([name for name in wanted if name in table.column_names])
        self.figure = next(name for name in MAIN_FIGURES if name in table.column_names)
        self.fit = stored_fit(self._table)
        self._classes: list[str] = self.fit.get("classes") or []
        self._n_folds: int = self.fit["folds"] if with_folds else 0
        self.columns: list[str] = self.fit["columns"]

    def describe(
        self, columns: Sequence[str] = (), suffix: str | None = None, features: str = "weight"
    ) -> list[Feature]:
        """As `dictionary_encode` names and orders them. No `columns` means all that are fitted."""
        check_features(features)
        usual = f"_{self.figure}"
        suffix = usual if suffix is None else suffix
        # Another suffix ends every name, so that two tables can encode one relation.
        ending = "" if suffix == usual else suffix
        has_blocks = features == "all" and self.fit.get("has_blocks")
        if features == "all" and not has_blocks and not self._n_folds:
            warn(
                "This weights table is from an earlier release, and has no counts or spreads: "
                "refit it."
            )
        ids, found = self.ids(columns or self.columns), list[Feature]()
        for column, own in ids.items():
            found += map(Feature.of, self._names(column + suffix), own.weights)
            for block in ("count", "spread") if has_blocks else ():
                code = self.figure_of(own.levels, FIGURES[block][0])
                found.append(Feature.of(f"{column}_{block}{ending}", code))
        if features == "weight":
            return found
        found += self._together(ids, suffix, ending)
        ((name, count),) = Counter(each.name for each in found).most_common(1)
        if count > 1:
            raise SettingsError(
                f"Two features would be named '{name}'. Rename an ID column, or pass another "
                "suffix."
            )
        return found

    def ids(self, columns: Iterable[str]) -> dict[str, Id]:
        """An unknown ID gets the figure over all IDs, where the table has one, and else 0."""
        prior = self._rows(kind="prior")
        figures = np.nan_to_num(self._copies(prior, self.figure)[:, 0])
        unknown = [max(figures[own], default=0.0) + 0.0 for own in self._by_class(prior)]
        found = {}
        for column in columns:
            rows = self._rows_of_ids(column)
            levels = Levels(column, pc.unique(rows["id"]).drop_null().sort().to_pylist())
            places, copies = _places(rows["id"], levels), self._copies(rows, self.figure)
            weights = [
                self._code(levels, places[own], copies[own], otherwise)
                for own, otherwise in zip(self._by_class(rows), unknown, strict=True)
            ]
            found[column] = Id(levels, weights)
        return found

    def figure_of(self, levels: Levels, name: str) -> Code:
        """A stored column that is the same for each class. It is 0 where it is not in use."""
        rows = self._rows_of_ids(levels.column)
        copies = np.nan_to_num(self._copies(rows, name))
        return self._code(levels, _places(rows["id"], levels), copies)

    def crosses(self, ids: dict[str, Id]) -> list[Cross]:
        """Those that have both their columns among `ids`."""
        found = []
        for summary in map(CrossSummary.model_validate, self.fit.get("crosses", [])):
            first, second = (find_name(name, ids) for name in summary.columns)
            if first and second:
                found.append(self._cross(summary, ids[first], ids[second]))
        return found

    def _together(self, ids: dict[str, Id], suffix: str, ending: str) -> list[Feature]:
        """The features that take more than one column."""
        found: list[Feature] = []

        def add(names: list[str], formulas: Iterable[Formula], columns: Iterable[str]) -> None:
            for name, formula in zip(names, formulas, strict=True):
                found.append(Feature(name, [*ids][-1], formula, made_from=tuple(columns)))

        if len(ids) > 1:
            add(self._names(f"weight_sum{ending}"), _sums_of_weights(ids.values()), ids)
        for cross in self.crosses(ids):
            pair = cross.first.levels.column, cross.second.levels.column
            stem, sums = "_".join(pair), _sums_of_weights([cross.first, cross.second])
            add(self._names(f"{stem}_affinity{ending}"), cross.affinities, pair)
            add(self._names(f"{stem}{suffix}"), ([(weight,)] for weight in cross.weights), pair)
            add([f"{stem}_count{ending}"], [[(cross.n_rows,)]], pair)
            totals = (own + cross.effect(output) for output, own in enumerate(sums))
            add(self._names(f"{stem}_sum{ending}"), totals, pair)
        return found

    def _cross(self, summary: CrossSummary, first: Id, second: Id) -> Cross:
        name, other = summary.columns
        vectors = (
            self._vectors(first.levels, name, other, summary.size),
            self._vectors(second.levels, other, name, summary.size),
        )
        affinities: list[Formula] = [
            list(zip(one, two, strict=True)) for one, two in zip(*vectors, strict=True)
        ]
        rows = self._rows(kind="pair", subject=name, other_column=other)
        keys = self._numbering(first.levels), self._numbering(second.levels)
        one = keys[0].values[_places(rows["id"], first.levels)].astype(np.int64)
        two = keys[1].values[_places(rows["other_id"], second.levels)].astype(np.int64)
        weights, counts = self._copies(rows, "weight"), self._copies(rows, _COUNT)
        # A pair may outlast one of its IDs, or be stored only to go on learning from.
        is_kept = (one > 0) & (two > 0) & ~(np.isnan(weights[:, 0]) & np.isnan(counts[:, 0]))
        numbers, places = np.unique((one * PAIR_BASE + two)[is_kept], return_inverse=True)
        pairs = Pairs(json.dumps(summary.columns), *keys, numbers)
        weights, counts = np.nan_to_num(weights[is_kept]), np.nan_to_num(counts[is_kept])
        by_class = [
            self._code(pairs, places[own[is_kept]], weights[own[is_kept]])
            for own in self._by_class(rows)
        ]
        return Cross(first, second, affinities, by_class, self._code(pairs, places, counts))

    def _vectors(self, levels: Levels, name: str, other: str, size: int) -> list[list[Code]]:
        """For each class, a code for each step."""
        rows = self._rows(kind="vector", subject=name, other_column=other)
        places, copies = _places(rows["id"], levels), self._copies(rows, "weight")
        steps = [_stored(rows, "step").to_numpy() == step + 1 for step in range(size)]
        return [
            [self._code(levels, places[own & step], copies[own & step]) for step in steps]
            for own in self._by_class(rows)
        ]

    def _numbering(self, levels: Levels) -> Code:
        """Each fitted ID's number, from 1. NULL is the last."""
        has_null = self._rows_of_ids(levels.column)["id"].null_count > 0
        numbers = np.arange(1.0, len(levels.texts) + 3)
        numbers[len(levels.texts) + has_null :] = 0
        return Code(levels, numbers)

    def _code(
        self, table: Levels | Pairs, places: np.ndarray, copies: np.ndarray, otherwise: float = 0.0
    ) -> Code:
        n_rows = len(table.texts) + 2 if isinstance(table, Levels) else len(table.numbers) + 1
        values = np.full((n_rows, 1 + self._n_folds), otherwise)
        values[places], values[UNKNOWN] = copies, otherwise
        return Code(table, values[:, 0], values if self._n_folds else None)

    def _copies(self, rows: pa.Table, name: str) -> np.ndarray:
        """A stored figure, as the columns of a code's `copies`. NULL is NaN."""
        copies = np.full((len(rows), 1 + self._n_folds), np.nan)
        copies[:, 0] = _stored(rows, name).to_numpy()
        if self._n_folds and name in _BY_FOLD:
            lists = _stored(rows, _BY_FOLD[name])
            by_fold = pc.list_flatten(lists).to_numpy().reshape(-1, self._n_folds)
            copies[lists.is_valid().to_numpy(), 1:] = by_fold
        return copies

    def _rows(self, **cells: str) -> pa.Table:
        masks = (pc.equal(_stored(self._table, name), cell) for name, cell in cells.items())
        return self._table.filter(reduce(pc.and_, masks))

    def _rows_of_ids(self, column: str) -> pa.Table:
        names = self._table["id_column"]
        return self._table.filter(pc.equal(pc.utf8_lower(names), pc.utf8_lower(column)))

    def _by_class(self, rows: pa.Table) -> list[np.ndarray]:
        """For each class, which of the rows are its own."""
        masks = [pc.equal(_stored(rows, "class"), each).fill_null(False) for each in self._classes]
        return [mask.to_numpy() for mask in masks] or [np.ones(len(rows), bool)]

    def _names(self, stem: str) -> list[str]:
        """One for each class. As in the macros, the later of 'a' and 'A' gets part of a hash."""
        names, holders = [], self.fit.get("class_name_holders") or self._classes
        for each in self._classes:
            is_holder = find_name(each, holders) == each
            names.append(f"{stem}_{each}" if is_holder else f"{stem}_{each}_{level_digest(each)}")
        return names or [stem]


def stored_fit(table: pa.Table) -> dict[str, Any]:
    """What a table of IDs says of its own fit."""
    details = _stored(table, "details").filter(pc.equal(_stored(table, "kind"), "model"))
    return json.loads(details[0].as_py())["encoding"] if len(details) else {"columns": []}


def level_digest(level: str | None) -> str:
    """What ends a feature's name where another level, or another class, holds the plain one."""
    return hashlib.md5(json.dumps(level).encode(), usedforsecurity=False).hexdigest()[:6]


def _sums_of_weights(ids: Iterable[Id]) -> list[Formula]:
    by_class = zip(*(each.weights for each in ids), strict=True)
    return [[(weight,) for weight in weights] for weights in by_class]


def _places(ids: pa.ChunkedArray, levels: Levels) -> np.ndarray:
    """The row of `levels` for each stored ID."""
    found = pc.index_in(ids, pa.array(levels.texts, ids.type)).fill_null(UNKNOWN)
    return np.where(ids.is_null().to_numpy(), MISSING, found.to_numpy())


def _stored(rows: pa.Table, name: str) -> pa.ChunkedArray:
    if name not in rows.column_names:
        raise DataError(f"The table has no column '{name}'. Restore the table, or refit it.")
    return rows[name]
