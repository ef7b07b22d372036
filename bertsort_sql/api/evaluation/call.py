"""`evaluate`: holds rows out, encodes the table from the others, and has the features judged."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api.evaluation.booster import Booster, Target, check_sides
from bertsort_sql.api.evaluation.encodings import Ours, Rows, quietly
from bertsort_sql.api.evaluation.gains import Gains
from bertsort_sql.api.evaluation.holdout import hold_out
from bertsort_sql.api.frame_plan import plan_frame
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.table_encoder import TableEncoder
from bertsort_sql.api.training_table import BesideX
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.plan import Plan, Role
from bertsort_sql.plan.fitting import check_delay
from bertsort_sql.review.evaluation import Evaluation, column_row
from bertsort_sql.sources.arrow_values import decoded
from bertsort_sql.support.progress import python_warnings


@python_warnings()
def evaluate(
    X: Any,
    y: Any = None,
    *,
    roles: Mapping[Any, str] | None = None,
    target: Any = None,
    fold_key: Any = None,
    time: Any = None,
    label_delay: float | str | timedelta | None = None,
    orderings: Mapping[str, Any] | None = None,
    weights: Mapping[str, Any] | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    seed: int = 0,
) -> Evaluation:
    """What each column is worth to a boosted model, and whether TableEncoder beats its rivals.

    It gives a pandas frame with a row for each column of X. `gain` is the fraction of the held-out
    loss that the column removes, give or take `noise`. The frame's `comparison` has the whole
    table's loss beside its rivals', and its `summary` says what that comes to.

    Rows are held out by time, by group or by the table's own split, and else at random, which
    `seed` draws. The other arguments are TableEncoder's, and those of its `fit`.

    >>> n = np.arange(1000)
    >>> sales = pd.DataFrame({"size": np.array(["S", "M", "XL"])[n % 3], "till": n % 7})
    >>> evaluate(sales, n % 3 + np.sin(n * n))[["column", "role", "verdict"]]
      column    role        verdict
    0   size   scale          helps
    1   till  number  no clear gain
    """
    # A stream of its own, since the rows may have been drawn or shuffled with the same seed.
    frame, (rng,) = Frame.of(X), np.random.default_rng(seed).spawn(1)
    given = TableArguments.of(frame, locals())
    if y is None and target is None:
        raise SettingsError("evaluate needs a target. Pass y, or name a column of X as `target`.")
    # This plan sees every target, so it says only how to hold rows out. The encoder makes its own.
    with quietly():
        plan, arrays = plan_frame(frame, BesideX(y, groups, sample_weight), given)
    check_delay(plan, label_delay)
    assert plan.target
    outcome = Target.of(arrays[plan.target], plan.target, given.weights.get("task", "auto"))
    row_weights = _row_weights(frame, sample_weight)
    counts = ~np.isnan(outcome.values) & (row_weights > 0)

    # The encoder gets neither the split, which has done its job, nor the held-out targets.
    aside = [plan.target, *plan.having(Role.SPLIT)]
    if not (columns := {name: arrays[name] for name in frame.names if name not in aside}):
        raise DataError("X has no column to evaluate besides the target. Add some.")
    y_given = decoded(arrays[plan.target])

    def encoded(plan: Plan) -> Ours:
        holdout = hold_out(frame, plan, arrays, counts, label_delay, rng)
        check_sides(holdout, outcome.values[holdout.is_training])
        rows = Rows(
            pa.table(columns),
            pc.if_else(holdout.is_training, y_given, None),
            None if groups is None else frame.beside(groups, "groups"),
            None if sample_weight is None else row_weights,
            holdout,
        )
        return Ours(rows, given._replace(target=None))

    ours = encoded(plan)
    if ours.group and plan.folds.columns in ((), (plan.key,)):
        # The training rows show a group that the whole table just fails to.
        ours = encoded(replace(plan, folds=plan.folds._replace(group=ours.group)))
    holdout = ours.rows.holdout
    with progress_bar():
        booster = Booster(outcome, row_weights, holdout, len(ours.features), rng)
        gains = Gains(ours, outcome, booster, rng)
        rivals, measured = gains.over_rivals(), gains.of_columns()

    reasons = {name: f"the {plan.choices[name].role}" for name in aside} | ours.reasons
    found: dict[str, Role] = {name: plan.choices[name].role for name in aside} | ours.roles
    return Evaluation.of(
        [column_row(name, found[name], reasons[name], measured.get(name)) for name in frame.names],
        gains.loss,
        rivals,
        f"{holdout.describe()} {booster.describe()}",
    )


def roles_of_ids(X: Any, ids: list[str], arguments: Mapping[str, Any]) -> dict[str, str]:
    """As `init` takes them: one that gives the target away is left to the plan."""
    if not ids:
        return {}
    frame, given = Frame.of(X), TableEncoder(**arguments).get_params()
    with quietly():
        plan, _ = plan_frame(frame, BesideX(None, None, None), TableArguments.of(frame, given))
    unsafe = {*plan.having(Role.GIVEAWAY), plan.folds.group}
    return {name: "id" for name in ids if frame.name_of(name, "is named as an ID") not in unsafe}


def _row_weights(frame: Frame, sample_weight: Any) -> np.ndarray:
    if sample_weight is None:
        return np.ones(frame.n_rows)
    given = decoded(frame.beside(sample_weight, "sample_weight")).to_pandas()
    weights = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("sample_weight must be a finite number, from 0 up, in every row.")
    return weights
