"""Fit all ID columns jointly, in every copy at once, while the network stands still.

Each copy starts from what earlier runs gave that copy and sees only rows outside its fold. So no
target reaches its own row's weights, not even by way of another column's.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bertsort_sql.dictionary.learn.copies import Copies
from bertsort_sql.dictionary.learn.id_weights import (
    HELD_OUT_PRECISION,
    HELD_OUT_PULL,
    PRECISION,
    PULL,
    IdWeights,
    Optimum,
    parts_of,
    tune_shrinkage,
)
from bertsort_sql.dictionary.learn.merit import Judge
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows, Totals, add_by_id
from bertsort_sql.support.progress import Progress
from bertsort_sql.tables.weights import block_name

MAX_SWEEPS = 20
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
    model: Model, rows: Rows, respond: Response, judge: Judge, max_sweeps: int = MAX_SWEEPS
) -> list[Metric]:
    """Add `rows` to the model's columns, one column at a time until the weights settle.

    Returns the loss curves. Only the IDs in `rows` move, unless all are fading.
    """
    earlier = [column.evidence if model.runs else None for column in model.columns]
    curves, progress = [], Progress("sweeps", max_sweeps * len(model.columns))
    for sweep in range(max_sweeps):
        movement = 0.0
        for position, column in enumerate(model.columns):
            train_loss, held_out_loss, weight = _gather(model, rows, respond, position)
            if position == 0 and weight:
                curves += [
                    Metric("train_loss", train_loss / weight, "weights", sweep),
                    Metric("validation_loss", held_out_loss / weight, "weights", sweep),
                ]
            present = column.evidence[PRECISION, :, -1].sum(axis=-1) > 0
            present |= bool(model.settings.half_life)
            precision = max(column.evidence[HELD_OUT_PRECISION].sum(), 1e-300)
            if (known := earlier[position]) is not None:
                column.evidence += known
            if sweep < _TUNING_SWEEPS:
                loss = model.task.in_score_units(held_out_loss) / precision
                _tune(model, position, judge, loss, near=column.shrinkage if sweep else np.inf)
            movement = max(movement, _move(model, column, present))
            progress.advance()
        if sweep and movement < _SETTLED:
            break
    return curves


def _gather(model: Model, rows: Rows, respond: Response, position: int) -> np.ndarray:
    """Give a column the evidence of these rows. Returns their two losses, and their weight."""
    column = model.columns[position]
    column.forget_evidence()
    # Spark sends these to every task, so the evidence, four times their size, stays behind.
    current = [(each.weights, each.centre) for each in model.columns]
    column.evidence, losses = rows.aggregate(
        partial(_no_evidence, column.evidence.shape),
        partial(_add_rows, model.task, model.copies(), current, respond, position),
    )
    return losses


def _tune(model: Model, position: int, judge: Judge, loss: float, near: float) -> None:
    """`loss` is today's on held-out rows, for each unit of precision."""
    name, column = model.settings.ids[position], model.columns[position]
    fixed = model.settings.fixed_shrinkage(name)
    shrinkage, saved = tune_shrinkage(column.evidence, near, fixed)
    without_it = loss + max(saved, 0) * column.weights.any()
    gain = saved / without_it if without_it else 0.0
    is_on = judge.passes(block_name("weight", name), gain, [position], is_due=fixed is not None)
    column.shrinkage = shrinkage if is_on else np.inf


def _no_evidence(shape: tuple[int, ...]) -> Totals:
    return [np.zeros(shape), np.zeros(3)]


def pieces(whole: Chunk, cells_a_row: int) -> Iterator[Chunk]:
    """Parts small enough that every copy's scores fit in the cache."""
    at_once = max(1, _CELLS_AT_ONCE // cells_a_row)
    return (whole.take(slice(start, start + at_once)) for start in range(0, whole.size, at_once))


def effects_of(
    weights_and_centres: list[tuple[np.ndarray, np.ndarray]], chunk: Chunk
) -> list[np.ndarray]:
    return [
        weights.take(ids, axis=0) + centre
        for (weights, centre), ids in zip(weights_and_centres, chunk.ids.T, strict=True)
    ]


def add_evidence(
    evidence: np.ndarray,
    ids: np.ndarray,
    folds: np.ndarray,
    shares: np.ndarray,
    pull: np.ndarray,
    precision: np.ndarray,
) -> None:
    _, _, n_copies, n_outputs = evidence.shape
    cells, own_fold = ids.astype(np.intp) * n_copies + folds, (np.arange(len(ids)), folds)
    for values, seen, held_out in (
        (pull, PULL, HELD_OUT_PULL),
        (precision, PRECISION, HELD_OUT_PRECISION),
    ):
        by_copy = evidence[held_out].reshape(-1, n_outputs)
        add_by_id(by_copy, cells, values[own_fold] * shares[:, -1:])
        add_by_id(evidence[seen], ids, values * shares[..., None])


def _add_rows(
    task: Task,
    copies: Copies,
    weights_and_centres: list[tuple[np.ndarray, np.ndarray]],
    respond: Response,
    position: int,
    totals: Totals,
    whole: Chunk,
) -> None:
    evidence, losses = totals
    for chunk in pieces(whole, evidence[PULL, 0].size):
        effects, shares = effects_of(weights_and_centres, chunk), copies.shares(chunk)
        scores, slope, precision = respond(chunk, effects, position)
        pull = slope + precision * effects[position]
        add_evidence(evidence, chunk.ids[:, position], chunk.folds, shares, pull, precision)
        outcomes = task.outcomes(chunk.target)
        losses += (
            task.total_loss(scores[:, -1], outcomes, shares[:, -1]),
            task.total_loss(scores[np.arange(chunk.size), chunk.folds], outcomes, shares[:, -1]),
            shares[:, -1].sum(),
        )


def _move(model: Model, column: IdWeights, present: np.ndarray) -> float:
    """Move the `present` IDs towards the optimum, and return how far a typical row's score went."""
    optimum = Optimum(column.evidence, column.shrinkage)
    exact = model.task.kind == "regression" and model.settings.placement == "bias"
    # Classes that all step at once can overshoot twofold between them.
    share = 2 / 3 if model.task.n_outputs > 1 else 1.0
    centre = optimum.centre
    if not exact:
        centre = column.centre + _limited(share * (centre - column.centre))
    squares, total = 0.0, 0.0
    for part in parts_of(column.weights):
        before, weights, moves = column.weights[part], optimum.weights(part), present[part]
        if not exact and np.isfinite(column.shrinkage):
            weights = before + _limited(share * (weights - before))
        step = (centre - column.centre)[-1] + weights[moves, -1] - before[moves, -1]
        precision = column.evidence[PRECISION, part][moves, -1]
        squares, total = squares + (precision * step**2).sum(), total + precision.sum()
        np.copyto(before, weights, where=moves[:, None, None])
    column.centre = centre
    return float(np.sqrt(squares / max(total, 1e-300)))


def _limited(step: np.ndarray) -> np.ndarray:
    return np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
