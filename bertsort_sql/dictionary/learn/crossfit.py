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
    add_own_effects,
    parts_of,
    tune_shrinkage,
)
from bertsort_sql.dictionary.learn.merit import Verdicts
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows, Totals, add_by_id
from bertsort_sql.support.progress import Progress
from bertsort_sql.tables.weights import block_name

MAX_SWEEPS = 20
_TUNING_SWEEPS = 6
_SETTLED = 2e-3
_LONGEST_STEP = 1.0
_CELLS_AT_ONCE = 100_000

# Given a chunk, every column's effects and one column's position: the scores, and the loss's
# downward slope and curvature in that column's effect. All are (rows, copies, outputs).
Response = Callable[[Chunk, list[np.ndarray], int], tuple[np.ndarray, np.ndarray, np.ndarray]]


def added_to(offsets: Callable[[Chunk], np.ndarray], task: Task) -> Response:
    """The response of weights that are an output bias, on top of (rows, outputs) `offsets`."""

    def respond(
        chunk: Chunk, effects: list[np.ndarray], _: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores = effects[0] + offsets(chunk)[:, None]
        for each in effects[1:]:
            scores += each
        expected = task.expected(scores)
        return scores, task.outcomes(chunk.target)[:, None] - expected, task.curvature(expected)

    return respond


def crossfit(
    model: Model, rows: Rows, respond: Response, verdicts: Verdicts, max_sweeps: int = MAX_SWEEPS
) -> list[Metric]:
    """Add `rows` to the model's columns, one column at a time until the weights settle.

    Returns the loss curves. Only the IDs in `rows` move, unless all are fading.
    """
    earlier = [column.evidence if model.runs else None for column in model.columns]
    curves, progress = [], Progress("sweeps", max_sweeps * len(model.columns))
    # A column that goes first takes an effect that two could explain. Its products would otherwise
    # leave a category too little to be kept, and a new product would get nothing.
    coarsest_first = sorted(enumerate(model.columns), key=lambda each: each[1].n_ids)
    for sweep in range(max_sweeps):
        movement = 0.0
        for position, column in coarsest_first:
            keeps_precision = sweep > 0 and not model.runs and _is_parabola(model)
            train_loss, held_out_loss, weight = _gather(
                model, rows, respond, position, keeps_precision
            )
            if position == coarsest_first[0][0] and weight:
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
                _tune(model, position, verdicts, loss, near=column.shrinkage if sweep else np.inf)
            movement = max(movement, _move(model, column, present))
            progress.advance()
        if sweep and movement < _SETTLED:
            break
    return curves


def _is_parabola(model: Model) -> bool:
    """Whether the loss is exactly one, so that no move changes a precision or overshoots."""
    return model.task.kind == "regression" and model.settings.placement == "bias"


def _gather(
    model: Model, rows: Rows, respond: Response, position: int, keeps_precision: bool
) -> np.ndarray:
    """Give a column the evidence of these rows. Returns their two losses, and their weight."""
    column, shape = model.columns[position], model.columns[position].weights.shape
    # Spark sends these to every task, so the evidence, four times their size, stays behind.
    effects = [each.effects() for each in model.columns]
    add = partial(_add_rows, model.task, model.copies(), effects, respond, position)
    if keeps_precision:
        slopes, losses = rows.aggregate(lambda: [np.zeros((2, *shape)), np.zeros(3)], add)
        column.evidence[[PULL, HELD_OUT_PULL]] = slopes
    else:
        column.forget_evidence()
        column.evidence, losses = rows.aggregate(lambda: [np.zeros((4, *shape)), np.zeros(3)], add)
    add_own_effects(column.evidence, effects[position])
    return losses


def _tune(model: Model, position: int, verdicts: Verdicts, loss: float, near: float) -> None:
    """`loss` is today's on held-out rows, for each unit of precision."""
    name, column = model.settings.ids[position], model.columns[position]
    fixed = model.settings.fixed_shrinkage(name)
    shrinkage, saved = tune_shrinkage(column.evidence, near, fixed)
    without_it = loss + max(saved, 0) * column.weights.any()
    gain = saved / without_it if without_it else 0.0
    is_on = verdicts.passes(block_name("weight", name), gain, [position], is_due=fixed is not None)
    column.shrinkage = shrinkage if is_on else np.inf


def pieces(whole: Chunk, by_id: list[np.ndarray]) -> Iterator[tuple[Chunk, list[np.ndarray]]]:
    """Parts whose scores fit in the cache, each with the effects that its IDs have `by_id`."""
    at_once = max(1, _CELLS_AT_ONCE // by_id[0][0].size)
    for start in range(0, whole.size, at_once):
        chunk = whole.take(slice(start, start + at_once))
        yield chunk, [each.take(ids, axis=0) for each, ids in zip(by_id, chunk.ids.T, strict=True)]


def add_evidence(
    evidence: np.ndarray,
    ids: np.ndarray,
    chunk: Chunk,
    row_weights: np.ndarray,
    slope: np.ndarray,
    precision: np.ndarray,
) -> None:
    """`evidence` has the four sums, or the slope's two alone. `add_own_effects` completes them."""
    n_sums, _, n_copies, n_outputs = evidence.shape
    parts, (seen, held_out) = [slope, precision][: n_sums // 2], np.split(evidence, 2)
    add_by_id(seen, ids, *(each * row_weights[..., None] for each in parts))
    add_by_id(
        held_out.reshape(len(parts), -1, n_outputs),
        ids.astype(np.intp) * n_copies + chunk.folds,
        *(chunk.held_out(each) * row_weights[:, -1:] for each in parts),
    )


def _add_rows(
    task: Task,
    copies: Copies,
    effects_by_id: list[np.ndarray],
    respond: Response,
    position: int,
    totals: Totals,
    whole: Chunk,
) -> None:
    evidence, losses = totals
    for chunk, effects in pieces(whole, effects_by_id):
        scores, slope, precision = respond(chunk, effects, position)
        row_weights = copies.row_weights(chunk)
        add_evidence(evidence, chunk.ids[:, position], chunk, row_weights, slope, precision)
        outcomes, in_full = task.outcomes(chunk.target), row_weights[:, -1]
        losses += (
            task.total_loss(scores[:, -1], outcomes, in_full),
            task.total_loss(chunk.held_out(scores), outcomes, in_full),
            in_full.sum(),
        )


def _move(model: Model, column: IdWeights, present: np.ndarray) -> float:
    """Move the `present` IDs towards the optimum, and return how far a typical row's score went."""
    optimum = Optimum(column.evidence, column.shrinkage)
    exact = _is_parabola(model)
    # Classes that all step at once can overshoot twofold between them.
    damping = 2 / 3 if model.task.n_outputs > 1 else 1.0
    centre = optimum.centre
    if not exact:
        centre = column.centre + _limited(damping * (centre - column.centre))
    squares, total = 0.0, 0.0
    for part in parts_of(column.weights):
        before, weights, moves = column.weights[part], optimum.weights(part), present[part]
        if not exact and np.isfinite(column.shrinkage):
            weights = before + _limited(damping * (weights - before))
        step = (centre - column.centre)[-1] + weights[moves, -1] - before[moves, -1]
        precision = column.evidence[PRECISION, part][moves, -1]
        squares, total = squares + (precision * step**2).sum(), total + precision.sum()
        np.copyto(before, weights, where=moves[:, None, None])
    column.centre = centre
    return float(np.sqrt(squares / max(total, 1e-300)))


def _limited(step: np.ndarray) -> np.ndarray:
    return np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
