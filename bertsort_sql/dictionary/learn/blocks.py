"""The blocks of features beyond the weights, fitted once the weights have settled."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bertsort_sql.dictionary.learn import vectors
from bertsort_sql.dictionary.learn.crosses import Cross, CrossFit, pair_keys
from bertsort_sql.dictionary.learn.crossfit import Response, add_evidence, effects_of, pieces
from bertsort_sql.dictionary.learn.merit import Judge, gain_of_terms
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows, Totals, add_by_id
from bertsort_sql.support.progress import report
from bertsort_sql.tables.weights import block_name

_JUDGED_CELLS = 300_000
_JUDGED_PARTS = 5
# What a block of noise saves by luck is seldom more than this many rows' worth of loss.
_LUCK = 4


class _Scores:
    """Each copy's scores for a chunk. Spark sends this to every task, so it holds no evidence."""

    def __init__(self, model: Model, respond: Response) -> None:
        self.task, self.copies, self._respond = model.task, model.copies(), respond
        self._weights = [(column.weights, column.centre) for column in model.columns]
        self._crosses: list[tuple[list[int], np.ndarray, np.ndarray]] = []

    def add(self, cross: Cross) -> None:
        effects = cross.affinities() + cross.weights
        self._crosses.append((list(cross.columns), pair_keys(cross.ids), effects))

    def of(self, whole: Chunk) -> Iterator[tuple[Chunk, list[np.ndarray], np.ndarray]]:
        """Pieces of the chunk, each with its columns' effects and its scores."""
        for chunk in pieces(whole, self._weights[0][1].size):
            effects = effects_of(self._weights, chunk)
            scores = self._respond(chunk, effects, 0)[0]
            for columns, keys, added in self._crosses:
                scores = scores + added[np.searchsorted(keys, pair_keys(chunk.ids[:, columns]))]
            yield chunk, effects, scores


def fit_blocks(model: Model, rows: Rows, respond: Response, judge: Judge) -> list[Metric]:
    if not model.has_blocks:
        return []
    scores, metrics = _Scores(model, respond), []
    shapes = [(2, *column.counts.shape) for column in model.columns]
    totals = rows.aggregate(lambda: list(map(np.zeros, shapes)), partial(_add_scatter, scores))
    for column, (counts, squares) in zip(model.columns, totals, strict=True):
        counts += column.counts
        squares += column.squares
        column.counts, column.squares = counts, squares
    for cross in model.crosses:
        metrics += _fit_cross(model, cross, rows, scores, judge)
        scores.add(cross)
    _judge_counts_and_spreads(model, rows, scores, judge)
    return metrics


def _add_scatter(scores_of: _Scores, totals: Totals, whole: Chunk) -> None:
    task = scores_of.task
    for chunk, _, scores in scores_of.of(whole):
        shares = scores_of.copies.shares(chunk)
        errors = task.outcomes(chunk.target)[:, None] - task.expected(scores)
        for (counts, squares), ids in zip(totals, chunk.ids.T, strict=True):
            add_by_id(counts, ids, shares)
            add_by_id(squares, ids, shares * np.square(errors).sum(axis=-1))


def _fit_cross(
    model: Model, cross: Cross, rows: Rows, scores: _Scores, judge: Judge
) -> list[Metric]:
    settings, shape, columns = model.settings, cross.evidence.shape, list(cross.columns)
    names = [settings.ids[column] for column in columns]
    report(f"crossing {' and '.join(names)}: {len(cross.ids):,} pairs")
    # Evidence that includes the two weights stays true when later runs move them.
    additive = columns if settings.placement == "bias" else []
    evidence, counts, (loss, precision) = rows.aggregate(
        lambda: [np.zeros(shape), np.zeros(shape[1:3]), np.zeros(2)],
        partial(_add_pairs, scores, columns, additive, pair_keys(cross.ids)),
    )
    cross.evidence += evidence
    cross.counts += counts
    del evidence
    explained = np.zeros(shape[1:])
    for side, position in enumerate(additive):
        column = model.columns[position]
        explained += column.weights[cross.ids[:, side]] + column.centre
    fit = CrossFit(cross, explained, loss / max(precision, 1e-300), settings.seed)

    block, fixed = block_name("affinity", *names), settings.vector_size or cross.size
    size, penalty, gain = fit.tune_vectors((fixed,) if fixed else vectors.SIZES)
    if judge.passes(block, gain, columns):
        found, gain = fit.fit_vectors(size, penalty)
        if judge.passes(block, gain, columns):
            cross.vectors = found
    metrics = [Metric("vector_size", cross.size, block), Metric("penalty", penalty, block)]

    block = block_name("weight", *names)
    weights, shrinkage, gain = fit.fit_weights()
    if judge.passes(block, gain, columns):
        cross.weights = weights
    return [*metrics, Metric("penalty", shrinkage, block), Metric("pairs", len(cross.ids), block)]


def _add_pairs(
    scores_of: _Scores,
    columns: list[int],
    additive: list[int],
    keys: np.ndarray,
    totals: Totals,
    whole: Chunk,
) -> None:
    (evidence, counts, held_out), task = totals, scores_of.task
    for chunk, effects, scores in scores_of.of(whole):
        pairs = np.searchsorted(keys, pair_keys(chunk.ids[:, columns]))
        shares, outcomes = scores_of.copies.shares(chunk), task.outcomes(chunk.target)
        slope, precision = _parabola(task, scores, outcomes[:, None])
        pull = slope + precision * sum(effects[column] for column in additive)
        add_evidence(evidence, pairs, chunk.folds, shares, pull, precision)
        add_by_id(counts, pairs, shares)
        own = (np.arange(chunk.size), chunk.folds)
        held_out += (
            task.in_score_units(task.total_loss(scores[own], outcomes, shares[:, -1])),
            (precision[own] * shares[:, -1:]).sum(),
        )


def _parabola(
    task: Task, scores: np.ndarray, outcomes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's downward slope and curvature, for one step that all classes take at once."""
    expected = task.expected(scores)
    overshoot = task.n_outputs / max(task.n_outputs - 1, 1)
    return outcomes - expected, task.curvature(expected) * overshoot


def _judge_counts_and_spreads(model: Model, rows: Rows, scores_of: _Scores, judge: Judge) -> None:
    """They add nothing to a score. They help by saying how far to trust what does."""
    task, names = model.task, model.settings.ids
    sample = Chunk.joined(rows.sample(_JUDGED_CELLS // task.n_outputs))
    scores = np.concatenate(
        [each[np.arange(chunk.size), chunk.folds] for chunk, _, each in scores_of.of(sample)]
    )
    shares, outcomes = scores_of.copies.shares(sample)[:, -1:], task.outcomes(sample.target)
    slope, precision = (each * shares for each in _parabola(task, scores, outcomes))
    loss = max(task.in_score_units(task.total_loss(scores, outcomes, shares[:, 0])), 1e-300)
    cells = [(ids, sample.folds) for ids in sample.ids.T]
    weights = [column.weights[cell] for column, cell in zip(model.columns, cells, strict=True)]
    parts = np.arange(sample.size) % _JUDGED_PARTS

    def try_out(block: str, values: np.ndarray, columns: list[int]) -> None:
        known, value = [scores, *(weights[column] for column in columns)], values[:, None]
        added = [value, value**2, *(value * each for each in known)]
        gain = gain_of_terms(known, added, slope, precision, parts) / loss
        judge.passes(block, max(0.0, gain - _LUCK / sample.size), columns)

    def logged(counts: np.ndarray, ids: np.ndarray) -> np.ndarray:
        return np.log1p(counts[ids, sample.folds] * model.count_scales(counts)[sample.folds])

    for position, (name, column, cell) in enumerate(zip(names, model.columns, cells, strict=True)):
        try_out(block_name("count", name), logged(column.counts, cell[0]), [position])
        try_out(block_name("spread", name), column.spreads(*cell), [position])
    for cross in model.crosses:
        columns = list(cross.columns)
        pairs = np.searchsorted(pair_keys(cross.ids), pair_keys(sample.ids[:, columns]))
        block = block_name("count", *(names[column] for column in columns))
        try_out(block, logged(cross.counts, pairs), columns)
