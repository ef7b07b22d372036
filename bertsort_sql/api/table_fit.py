"""Fits the tables that a frame's plan calls for."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api.drift.profiling import profile_of
from bertsort_sql.api.frame_plan import joint_groups, plan_frame
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.training_table import BesideX, TrainingTable, details_of
from bertsort_sql.api.transformer import batch_of
from bertsort_sql.dictionary.rows.repeats import warn_of_shared_outcomes
from bertsort_sql.encoding.levels import UNKNOWN
from bertsort_sql.encoding.whole_table import describe_fit
from bertsort_sql.errors import DataError
from bertsort_sql.plan import Plan, Role
from bertsort_sql.plan.fitting import check_delay, fitted_column, weights_settings
from bertsort_sql.plan.profile import profile_arguments
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of, value_type
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.counts import counts_table
from bertsort_sql.tables.lookup import as_arrow
from bertsort_sql.tables.manifest import FittedColumn, Manifest
from bertsort_sql.tables.saved_fit import SavedFit

_ADVICE = {
    Role.MISTYPED: "cast them, and they will be features",
    Role.NEEDS_TARGET: "with a target, it would get weights",
}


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
    check_delay(plan, given.label_delay)
    for name, role in given.roles.items():
        if role in (Role.NUMBER, Role.BOOLEAN, Role.TIME):
            _check_role(frame, _column(plan, name, arrays[name], None))
    for name in plan.having(Role.MISTYPED):
        warn(f"'{name}' is left out, since it holds {_reason(plan, name, None)}")

    tables: dict[str, pa.Table] = {}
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
    asked = profile_arguments(plan)
    profile = profile_of(manifest.columns, arrays, asked.get("time"), asked.get("order_by"))
    tables["profile"] = profile.as_table()
    return FrameFit(SavedFit(manifest, tables), folds)


def _check_role(frame: Frame, column: FittedColumn) -> None:
    """By encoding it, so that the fit refuses just what `transform` could not read."""
    features = describe_fit(SavedFit(Manifest(columns=[column]), {}))
    batch = batch_of(frame, features)
    batch.values(features[0].formula)
    for levels, distinct in batch.distinct.items():
        if len(unread := distinct.places[batch.rows(levels) == UNKNOWN]):
            raise DataError(
                f"'{column.name}' has the role 'boolean', but holds {distinct.texts[unread[0]]!r}. "
                "Make it true and false, or give it the role 'flags'."
            )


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
    ids, key = plan.having(Role.ID), plan.folds.key or plan.folds.group
    settings = weights_settings(plan, given.label_delay) | {
        "target": plan.target if plan.target in frame.names else None,
        "fold_key": key if key in frame.names else None,
    }
    if plan.folds.joint:
        beside = beside._replace(groups=joint_groups(plan, arrays))
    elif settings["fold_key"]:
        if beside.groups is None and not given.fold_key:  # the key was only guessed
            own = {name: arrays[name] for name in ids}
            warn_of_shared_outcomes(own, arrays[plan.target or ""], arrays[settings["fold_key"]])
        beside = beside._replace(groups=None)
    settings = {name: it for name, it in (settings | given.weights).items() if it is not None}
    return TrainingTable(frame, beside, settings, None, caller="TableEncoder")


def _column(plan: Plan, name: str, array: pa.Array, weights: pa.Table | None) -> FittedColumn:
    column = fitted_column(plan, name, sql_type_of(kind := value_type(array)))
    column.reason = _reason(plan, name, weights)
    column.zone = column.zone and getattr(kind, "tz", None)
    return column


def _reason(plan: Plan, name: str, weights: pa.Table | None) -> str:
    (role, reason), folds = plan.choices[name], plan.folds
    remarks = [_ADVICE[role]] if role in _ADVICE else []
    if weights is not None:
        if name == folds.time and details_of(weights)["settings"].get("look_ahead"):
            remarks.append("the folds are spans of it")
        elif name == folds.time:
            remarks.append("a training row learns only from rows that are earlier by it")
        elif name in folds.joint:
            remarks.append(f"rows with one {folds.in_words} never see each other")
        elif name in (folds.key, folds.group) and folds.time:
            remarks.append("a training row learns from no row that has its value")
        elif name in (folds.key, folds.group):
            remarks.append("the folds go by it")
        if role is Role.ID:
            own = weights["weight"].filter(pc.equal(weights["id_column"], name))
            remarks += [] if own.to_numpy().any() else ["its weights do not help, and are 0"]
    return "; ".join([reason, *remarks])
