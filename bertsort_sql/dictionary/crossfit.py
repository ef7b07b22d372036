"""Fit all ID columns jointly, in every copy at once, while the network stands still.

Each copy starts from what earlier runs gave that copy and sees only rows outside its fold. So no
target reaches its own row's weights, not even by way of another column's.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from bertsort_sql.dictionary.id_weights import (
    HELD_OUT_PRECISION,
    HELD_OUT_PULL,
    PRECISION,
    PULL,
    IdWeights,
    solve,
    tune_shrinkage,
)
from bertsort_sql.dictionary.model import Metric, Model
from bertsort_sql.dictionary.rows import Chunk, Rows, Totals, add_by_id
from bertsort_sql.dictionary.task import Task
from bertsort_sql.support.progress import Ticker, advance

MAX_SWEEPS = 20
# Weights that remove less of the loss than this are mostly noise, which a tree model overfits.
LEAST_GAIN = 0.001
_TUNING_SWEEPS = 6
_SETTLED = 2e-3
_LONGEST_STEP = 1.0
_CELLS_AT_ONCE = 200_000

# Given a chunk, every column's effects and one column's position: the scores, and the loss's
# downward slope and curvature in that column's effect. All are (rows, copies, outputs).
Response = Callable[[Chunk, list[np.ndarray], int], tuple[np.ndarray, np.ndarray, np.ndarray]]


def added_to(offsets: Callable[[Chunk], np.ndarray], task: Task) -> Response:
    """The response of weights that are an output bias, on top of (rows, outputs) `offsets`."""

    def respond(
        chunk: Chunk, effects: list[np.ndarray], _: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores = sum(effects, start=offsets(chunk)[:, None])
        expected = task.expected(scores)
        return scores, task.outcomes(chunk.target)[:, None] - expected, task.curvature(expected)

    return respond


def crossfit(
    model: Model, rows: Rows, respond: Response, max_sweeps: int = MAX_SWEEPS
) -> list[Metric]:
    """Add `rows` to the model's columns, one column at a time until the weights settle.

    Returns the loss curves. Only the IDs in `rows` move.
    """
    earlier = [column.evidence if model.runs else None for column in model.columns]
    # A later run may be a few odd rows, too few to take a column out of use.
    is_in_use = [model.runs > 0 and np.isfinite(column.shrinkage) for column in model.columns]
    curves, ticker = [], Ticker()
    for sweep in range(max_sweeps):
        advance("sweeps", sweep, max_sweeps)
        movement = 0.0
        for position, (name, column) in enumerate(
            zip(model.settings.ids, model.columns, strict=True)
        ):
            ticker.tick(f"fitting the weights of {name}, sweep {sweep + 1}")
            # Spark sends these to every task, so the evidence, four times their size, stays behind.
            current = [(each.weights, each.centre) for each in model.columns]
            evidence, losses = rows.aggregate(
                partial(_no_evidence, column.evidence.shape),
                partial(_add_evidence, model.task, current, respond, position),
            )
            if position == 0:
                curves += [
                    Metric("train_loss", losses[0] / losses[2], "weights", sweep),
                    Metric("validation_loss", losses[1] / losses[2], "weights", sweep),
                ]
            present = evidence[PRECISION, :, -1].sum(axis=-1) > 0
            loss = model.task.in_score_units(losses[1]) / evidence[HELD_OUT_PRECISION].sum()
            if (known := earlier[position]) is not None:
                evidence += known
            column.evidence = evidence
            if (fixed := model.settings.fixed_shrinkage(name)) is not None:
                column.shrinkage = fixed
            elif sweep < _TUNING_SWEEPS:
                near = column.shrinkage if sweep else np.inf
                least_gain = 0 if is_in_use[position] else LEAST_GAIN * loss
                column.shrinkage = tune_shrinkage(evidence, near, least_gain)
            movement = max(movement, _move(model, column, present))
        if sweep and movement < _SETTLED:
            break
    return curves


def _no_evidence(shape: tuple[int, ...]) -> Totals:
    return [np.zeros(shape), np.zeros(3)]


def _add_evidence(
    task: Task,
    weights_and_centres: list[tuple[np.ndarray, np.ndarray]],
    respond: Response,
    position: int,
    totals: Totals,
    whole: Chunk,
) -> None:
    evidence, losses = totals
    _, _, n_copies, n_outputs = evidence.shape
    at_once = max(1, _CELLS_AT_ONCE // (n_copies * n_outputs))
    for start in range(0, whole.size, at_once):
        chunk = whole.take(slice(start, start + at_once))
        effects = [
            weights.take(ids, axis=0) + centre
            for (weights, centre), ids in zip(weights_and_centres, chunk.ids.T, strict=True)
        ]
        scores, slope, precision = respond(chunk, effects, position)
        pull = slope + precision * effects[position]

        ids = chunk.ids[:, position].astype(np.intp)
        own_fold = (np.arange(chunk.size), chunk.folds)
        for values, seen, held_out in (
            (pull, PULL, HELD_OUT_PULL),
            (precision, PRECISION, HELD_OUT_PRECISION),
        ):
            by_copy = evidence[held_out].reshape(-1, n_outputs)
            add_by_id(by_copy, ids * n_copies + chunk.folds, values[own_fold])
            values[own_fold] = 0
            add_by_id(evidence[seen], ids, values)

        outcomes = task.outcomes(chunk.target)
        losses += (
            task.total_loss(scores[:, -1], outcomes),
            task.total_loss(scores[own_fold], outcomes),
            chunk.size,
        )


def _move(model: Model, column: IdWeights, present: np.ndarray) -> float:
    """Move the `present` IDs towards the optimum, and return how far a typical row's score went."""
    centre, weights = solve(column.evidence, column.shrinkage)
    exact = model.task.kind == "regression" and model.settings.placement == "bias"
    if not exact:
        # Classes that all step at once can overshoot twofold between them.
        share = 2 / 3 if model.task.n_outputs > 1 else 1.0
        centre = column.centre + _limited(share * (centre - column.centre))
        if np.isfinite(column.shrinkage):
            weights = column.weights + _limited(share * (weights - column.weights))
    weights[~present] = column.weights[~present]

    step = (centre - column.centre)[-1] + weights[:, -1] - column.weights[:, -1]
    column.centre, column.weights = centre, weights
    precision = column.evidence[PRECISION, present, -1]
    return float(np.sqrt((precision * step[present] ** 2).sum() / max(precision.sum(), 1e-300)))


def _limited(step: np.ndarray) -> np.ndarray:
    return np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
