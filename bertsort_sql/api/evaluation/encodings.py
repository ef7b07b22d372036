"""A table's features, by TableEncoder and by its rivals. Each learns from training rows alone."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.preprocessing import TargetEncoder

from bertsort_sql.api.evaluation.booster import Features, Target
from bertsort_sql.api.evaluation.holdout import Holdout
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.table_encoder import TableEncoder
from bertsort_sql.errors import BertsortWarning
from bertsort_sql.plan import Role
from bertsort_sql.sources.arrow_values import Distinct, decoded
from bertsort_sql.support.progress import LOGGER

CATEGORIES = (Role.SCALE, Role.FLAGS, Role.TICK_BOXES, Role.ID)


class Rows(NamedTuple):
    table: pa.Table  # X, less any column that is the target
    y: pa.Array  # missing outside the training rows
    groups: pa.Array | None
    sample_weight: np.ndarray | None
    holdout: Holdout


class Ours:
    """TableEncoder's features."""

    def __init__(self, rows: Rows, arguments: TableArguments) -> None:
        self.rows, self._arguments = rows, arguments
        self._encoder = TableEncoder(**arguments._asdict())
        seen, held_out = map(np.flatnonzero, (rows.holdout.is_seen, rows.holdout.is_held_out))
        beside = (rows.y, rows.groups, rows.sample_weight)
        encoded = self._encoder.fit_transform(
            rows.table.take(seen), *(None if it is None else it.take(seen) for it in beside)
        )
        self.features: dict[str, np.ndarray] = {}
        for name, later in self._transformed(rows.table.take(held_out)).items():
            values = self.features[name] = np.full(rows.table.num_rows, np.nan)
            values[seen], values[held_out] = np.asarray(encoded[name]), later
        plan = self._encoder.plan_.set_index("column")
        self.roles = {column: Role(role) for column, role in plan["role"].items()}
        self.reasons: dict[str, str] = plan["reason"].to_dict()
        self._names: dict[str, list[str]] = plan["features"].to_dict()
        key = self._encoder.fit_.manifest.fold_key
        self.group = key if key in self.having(Role.GIVEAWAY) else None  # which its plan found

    def having(self, *roles: Role) -> list[str]:
        return [column for column, role in self.roles.items() if role in roles]

    def of(self, *columns: str) -> Features:
        return {name: self.features[name] for column in columns for name in self._names[column]}

    def is_entangled(self, column: str) -> bool:
        """IDs are fitted together, and have sums and crosses in common."""
        return self.roles[column] is Role.ID and len(self.having(Role.ID)) > 1

    def without(self, column: str) -> Features:
        """What the table would give if it lacked the column."""
        if not self.is_entangled(column):
            return {n: it for n, it in self.features.items() if n not in self._names[column]}
        given = self._arguments
        roles, weights = given.roles | {column: Role.LEFT_OUT}, _not_naming(column, given.weights)
        with quietly():
            return Ours(self.rows, given._replace(roles=roles, weights=weights)).features

    def shuffled(self, column: str, rows: np.ndarray, others: np.ndarray) -> Features:
        """The features that change if these rows have the values of the others in the column."""
        if not self.is_entangled(column):
            return {name: values[others] for name, values in self.of(column).items()}
        table = self.rows.table
        place = table.column_names.index(column)
        found = self._transformed(
            table.take(rows).set_column(place, column, table[column].take(others))
        )
        return {name: found[name] for name in self._names[column]}

    def _transformed(self, table: pa.Table) -> Features:
        with quietly():  # or it warns of the held-out rows' new values
            encoded = self._encoder.transform(table)
        return {name: np.asarray(encoded[name]) for name in self._encoder.get_feature_names_out()}


def alphabetical_codes(rows: Rows, column: str) -> np.ndarray:
    """A value that no training row has is missing."""
    values = decoded(rows.table[column].combine_chunks())
    known = pc.unique(values.filter(rows.holdout.is_training)).drop_null().sort()
    return np.asarray(pc.index_in(values, known), float)


def target_means(
    rows: Rows, column: str, target: Target, folds: np.ndarray, *, centred: bool
) -> list[np.ndarray]:
    """TargetEncoder, cross-fitted. On a trend, folds by time differ in level until centred."""
    x = Distinct.of(rows.table[column].combine_chunks(), column, as_ids=True).places[:, None]
    is_training, found = rows.holdout.is_training, []
    for y in target.outputs(is_training):
        means = np.empty(len(y))
        for fold in np.unique(folds):  # the rows that do not train have one too
            is_other, is_own = is_training & (folds != fold), folds == fold
            encoder = TargetEncoder(target_type="continuous").fit(x[is_other], y[is_other])
            means[is_own] = np.asarray(encoder.transform(x[is_own]))[:, 0]
            means[is_own] -= encoder.target_mean_ if centred else 0
        found.append(means)
    return found


def _not_naming(column: str, weights: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of a weights table, as they are without one of its IDs."""
    kept = dict(weights)
    if isinstance(shrinkage := kept.get("shrinkage"), Mapping):
        kept["shrinkage"] = {name: it for name, it in shrinkage.items() if str(name) != column}
    if isinstance(crosses := kept.get("crosses"), list | tuple):
        kept["crosses"] = [pair for pair in crosses if column not in map(str, pair)]
        kept["vector_size"] = kept.get("vector_size") if kept["crosses"] else None
    return kept


@contextmanager
def quietly() -> Iterator[None]:
    """For work whose warnings and log would only repeat or confuse those of the main fit."""

    def nothing(_: object) -> bool:
        return False

    LOGGER.addFilter(nothing)
    try:
        with warnings.catch_warnings(action="ignore", category=BertsortWarning):
            yield
    finally:
        LOGGER.removeFilter(nothing)
