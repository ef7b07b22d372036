"""Fits the tables that a frame's plan calls for."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api.frame_plan import plan_frame
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.training_table import BesideX, TrainingTable
from bertsort_sql.dictionary.rows.repeats import warn_of_shared_outcomes
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.plan import Plan, Role
from bertsort_sql.plan.clocks import calendar_parts
from bertsort_sql.plan.tick_boxes import boxes_of
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of, value_type
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import identifier, literal
from bertsort_sql.support.sql_types import NUMBER_KINDS
from bertsort_sql.tables.counts import counts_table
from bertsort_sql.tables.lookup import as_arrow
from bertsort_sql.tables.manifest import FittedColumn, Manifest
from bertsort_sql.tables.saved_fit import SavedFit, TableName

_ADVICE = {
    Role.MISTYPED: "cast them, and they will be features",
    Role.NEEDS_TARGET: "with a target, it would get weights",
}
_LARGEST_SIDE_FEATURE = 1e100


class FrameFit(NamedTuple):
    saved: SavedFit  # whose manifest has yet to list the features
    folds: np.ndarray | None  # each row's in the weights table, if there is one


def fit_frame(frame: Frame, beside: BesideX, given: TableArguments) -> FrameFit:
    if frame.n_rows == 1:
        raise DataError("X has only 1 sample, and a plan needs more.")
    if beside.sample_weight is not None:  # even if no ID turns out to need it
        row_weights = frame.beside(beside.sample_weight, "sample_weight")
        if not any(row_weights.unique().to_pylist()):
            raise DataError("sample_weight is zero in every row. Give other weights.")
    plan, arrays = plan_frame(frame, beside, given)
    if given.label_delay and plan.target and not plan.folds.time:
        raise SettingsError("label_delay needs `time`, the column that it is counted from.")
    for name in plan.having(Role.MISTYPED):
        warn(f"'{name}' is left out, since it holds {_reason(plan, name, None)}")

    tables: dict[TableName, pa.Table] = {}
    folds = None
    if plan.having(Role.SCALE):
        tables["orderings"] = as_arrow([it for it in plan.lookup if it.column_name in frame.names])
    if flagged := plan.having(Role.FLAGS):
        tables["counts"] = counts_table({name: _counts(plan, arrays, name) for name in flagged})
    if plan.having(Role.ID):
        training = _training_table(frame, beside, given, plan, arrays)
        tables["weights"], folds = training.fit_with_folds()

    key = plan.folds.key or plan.folds.group
    manifest = Manifest(
        columns=[_column(plan, name, arrays[name], tables.get("weights")) for name in frame.names],
        n_rows=frame.n_rows,
        has_names=frame.is_named,
        time=plan.folds.time,
        fold_key=key if key in frame.names else None,
        arguments=given.to_store(),
    )
    return FrameFit(SavedFit(manifest, tables), folds)


def _counts(plan: Plan, arrays: dict[str, pa.Array], name: str) -> Counter[str | None]:
    array, counts = arrays[name], Counter[str | None]()
    if split := plan.split:
        array = array.filter(pc.equal(decoded(arrays[split.column]), split.training_value))
    distinct = Distinct.of(array, name, as_ids=True)
    for text, n_rows in zip([*distinct.texts, None], np.bincount(distinct.places), strict=False):
        counts[text] += int(n_rows)
    return +counts  # less a categorical's unused categories


def _training_table(
    frame: Frame, beside: BesideX, given: TableArguments, plan: Plan, arrays: dict[str, pa.Array]
) -> TrainingTable:
    ids, split, key = plan.having(Role.ID), plan.split, plan.folds.key or plan.folds.group
    numbers = [*plan.having(Role.NUMBER), *plan.having(Role.BOOLEAN)]
    settings: dict[str, Any] = {
        "ids": ids,
        "crosses": "auto",
        # With no network, these only show which IDs add nothing to them.
        "numeric": [
            name for name in numbers if name and _is_side_feature(plan, name, arrays[name])
        ],
        "nominal": [name for name in plan.having(Role.SCALE) + plan.having(Role.FLAGS) if name],
        "network": False,
        "drop_redundant": True,
        "target": plan.target if plan.target in frame.names else None,
        "time": plan.folds.time,
        "label_delay": given.label_delay,
        "fold_key": key if key in frame.names else None,
        "where": split and f"{identifier(split.column)} = {literal(split.training_value)}",
        "warn_of_bursts": False if given.time is False else None,
    }
    if settings["fold_key"]:
        if beside.groups is None and not given.fold_key:  # the key was only guessed
            own = {name: arrays[name] for name in ids}
            warn_of_shared_outcomes(own, arrays[plan.target or ""], arrays[settings["fold_key"]])
        beside = beside._replace(groups=None)
    settings = {name: it for name, it in (settings | given.weights).items() if it is not None}
    return TrainingTable(frame, beside, settings, None)


def _is_side_feature(plan: Plan, name: str, array: pa.Array) -> bool:
    """A fit of weights refuses text and infinities, though they may pass as numbers."""
    if plan.facts[name].kind == "float":
        return (pc.max(pc.abs(decoded(array))).as_py() or 0) <= _LARGEST_SIDE_FEATURE
    return plan.facts[name].kind in (*NUMBER_KINDS, "boolean")


def _column(plan: Plan, name: str, array: pa.Array, weights: pa.Table | None) -> FittedColumn:
    role, kind, reason = plan.choices[name].role, value_type(array), _reason(plan, name, weights)
    column = FittedColumn(name=name, role=role, reason=reason, sql_type=sql_type_of(kind))
    if role is Role.TIME:
        column.parts = calendar_parts(plan.facts[name], is_clock=name == plan.folds.time)
        column.zone = getattr(kind, "tz", None)
    elif role is Role.TICK_BOXES:
        boxes = boxes_of(name, Distinct.of(decoded(array), name).texts)
        column.choices, column.joints = list(boxes.choices), boxes.joints
    return column


def _reason(plan: Plan, name: str, weights: pa.Table | None) -> str:
    (role, reason), folds = plan.choices[name], plan.folds
    remarks = [_ADVICE[role]] if role in _ADVICE else []
    if weights is not None:
        if name == folds.time:
            remarks.append("a training row learns only from rows that are earlier by it")
        elif name in (folds.key, folds.group):
            remarks.append("the folds go by it")
        if role is Role.ID:
            own = weights["weight"].filter(pc.equal(weights["id_column"], name))
            remarks += [] if own.to_numpy().any() else ["its weights do not help, and are 0"]
    return "; ".join([reason, *remarks])
