"""Validation losses of the weights, beside those of no ID and of target encoding.

All three get the same treatment on the validation fold: a linear blend of the network's own
score with one term for each ID column. That costs far less than training a network for each.
"""

from collections.abc import Callable

import numpy as np

from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows

COMPARED_CELLS = 500_000
_FEWEST_ROWS = 30
_SMOOTHINGS = (1, 3, 10, 30, 100, 300)

# Scores from a chunk and (rows, ID columns, outputs) effects.
Scorer = Callable[[Chunk, np.ndarray], np.ndarray]


def compare(model: Model, rows: Rows, scorer: Scorer) -> list[Metric]:
    task, fold = model.task, model.validation_fold
    sample = rows.sample(COMPARED_CELLS // task.n_outputs)
    chunks = [chunk.take(np.flatnonzero(chunk.folds == fold)) for chunk in sample]
    ids = np.concatenate([chunk.ids for chunk in chunks])
    if len(ids) < _FEWEST_ROWS:
        return []
    outcomes = task.outcomes(np.concatenate([chunk.target for chunk in chunks]))
    centres = np.stack([column.centre[fold] for column in model.columns])
    without_ids = np.concatenate(
        [scorer(chunk, np.tile(centres, (chunk.size, 1, 1))) for chunk in chunks]
    )
    copies = model.copies()
    row_weights = np.concatenate([copies.row_weights(chunk)[:, -1] for chunk in chunks])
    if not row_weights.any():
        return []
    row_weights /= row_weights.mean()
    columns = list(zip(model.columns, ids.T, strict=True))
    terms = {
        "no_id": [],
        "target_encoding": [_target_encoding(task, *each, outcomes) for each in columns],
        "dictionary": [column.weights[column_ids, fold] for column, column_ids in columns],
    }
    return [
        Metric(
            "comparison_loss",
            _blended_loss(task, [without_ids, *extra], outcomes, row_weights),
            subject,
        )
        for subject, extra in terms.items()
    ]


def _target_encoding(
    task: Task, column: IdWeights, ids: np.ndarray, outcomes: np.ndarray
) -> np.ndarray:
    """Smoothed means from outside the validation fold, at the smoothing that suits it best."""
    counts, sums = column.tallies
    prior = sums.sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    encodings = (
        task.scores_for((sums[ids] + smoothing * prior) / (counts[ids] + smoothing))
        for smoothing in _SMOOTHINGS
    )
    return min(encodings, key=lambda scores: task.total_loss(scores, outcomes))


def _blended_loss(
    task: Task, terms: list[np.ndarray], outcomes: np.ndarray, row_weights: np.ndarray
) -> float:
    """The mean loss of the best weighted sum of `terms` and a constant, by Newton's method."""
    design = np.stack([*(term - term.mean(axis=0) for term in terms), np.ones_like(outcomes)], -1)
    scores = np.tile(task.scores_for(outcomes.mean(axis=0)), (len(outcomes), 1))
    loss = task.total_loss(scores, outcomes, row_weights)
    for _ in range(12):
        expected = task.expected(scores)
        slope = np.einsum("ro,rot->t", (outcomes - expected) * row_weights[:, None], design)
        precision = task.curvature(expected) * row_weights[:, None]
        curvature = np.einsum("rot,rou->tu", design * precision[..., None], design)
        step = design @ np.linalg.lstsq(curvature, slope, rcond=1e-10)[0]
        trials = [scores + fraction * step for fraction in (1, 0.5, 0.1)]
        losses = [task.total_loss(trial, outcomes, row_weights) for trial in trials]
        if min(losses) >= loss * (1 - 1e-7):
            break
        scores, loss = trials[int(np.argmin(losses))], min(losses)
    return loss / len(outcomes)
