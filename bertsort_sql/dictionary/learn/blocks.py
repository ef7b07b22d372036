"""The blocks of features beyond the weights, fitted once the weights have settled."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from bertsort_sql.dictionary.learn import cross_search, vectors
from bertsort_sql.dictionary.learn.crosses import Cross, CrossFit, PairIndex
from bertsort_sql.dictionary.learn.crossfit import Response, add_evidence, pieces
from bertsort_sql.dictionary.learn.id_weights import add_own_effects
from bertsort_sql.dictionary.learn.merit import Verdicts, gain_of_terms
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows, Totals, add_by_id
from bertsort_sql.support.progress import report
from bertsort_sql.tables.weights import block_name

_TRIED_CELLS = 300_000
# What a block of noise saves by luck is seldom more than this many rows' worth of loss.
_LUCK = 4

# Makes a cross of the ID columns at two positions.
BlankCross = Callable[[tuple[int, int]], Cross]


class _Scores:
    """Each copy's scores for a chunk. Spark sends this to every task, so it holds no evidence."""

    def __init__(self, model: Model, respond: Response) -> None:
        self.task, self.copies, self._respond = model.task, model.copies(), respond
        self._effects = [column.effects() for column in model.columns]
        self.crosses: list[tuple[PairIndex, np.ndarray]] = []  # each with what its pairs add

    def of(self, whole: Chunk) -> Iterator[tuple[Chunk, np.ndarray]]:
        """Pieces of the chunk, each with its scores."""
        for chunk, effects in pieces(whole, self._effects):
            scores = self._respond(chunk, effects, 0)[0]
            for index, added in self.crosses:
                scores += added.take(index.of_rows(chunk), axis=0)
            yield chunk, scores


def fit_blocks(
    model: Model, rows: Rows, respond: Response, verdicts: Verdicts, blank_cross: BlankCross
) -> list[Metric]:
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
        metrics += _fit_cross(model, cross, rows, scores, verdicts)
    for columns in _promising_pairs(model, rows, scores):
        cross = blank_cross(columns)
        found = _fit_cross(model, cross, rows, scores, verdicts)
        blocks = [block_name(kind, *model.names_of(cross)) for kind in ("affinity", "weight")]
        if any(model.blocks[block] for block in blocks):
            model.crosses.append(cross)
            metrics += found
        else:
            scores.crosses.pop()
            verdicts.forget(blocks)
    _try_counts_and_spreads(model, rows, scores, verdicts)
    return metrics


def _promising_pairs(model: Model, rows: Rows, scores_of: _Scores) -> list[tuple[int, int]]:
    """Those for `crosses: auto` to fit. Only a first run looks, so that the features stay put."""
    if model.settings.crosses != "auto" or model.runs or len(model.columns) < 2:
        return []
    task, limit = model.task, min(_TRIED_CELLS, cross_search.most_rows(len(model.columns)))
    sample = Chunk.joined(rows.sample(max(1, limit // task.n_outputs)))
    row_weights = scores_of.copies.row_weights(sample)
    in_folds = np.bincount(sample.folds, row_weights[:, -1], model.settings.folds)
    fold = np.argmax(row_weights.sum(axis=0)[:-1] * in_folds)
    scores = np.concatenate([each[:, fold] for _, each in scores_of.of(sample)])
    return cross_search.CrossSearch(
        *_parabola(task, scores, task.outcomes(sample.target)),
        seen=row_weights[:, fold],
        held_out=row_weights[:, -1] * (sample.folds == fold),
    ).best_pairs(sample.ids)


def _add_scatter(scores_of: _Scores, totals: Totals, whole: Chunk) -> None:
    task = scores_of.task
    for chunk, scores in scores_of.of(whole):
        row_weights = scores_of.copies.row_weights(chunk)
        errors = task.outcomes(chunk.target)[:, None] - task.expected(scores)
        squares = row_weights * np.einsum("rco,rco->rc", errors, errors)
        for total, ids in zip(totals, chunk.ids.T, strict=True):
            add_by_id(total, ids, row_weights, squares)


def _fit_cross(
    model: Model, cross: Cross, rows: Rows, scores: _Scores, verdicts: Verdicts
) -> list[Metric]:
    settings, shape, columns = model.settings, cross.evidence.shape, cross.columns
    index, names = PairIndex(cross), model.names_of(cross)
    report(f"crossing {' and '.join(names)}: {len(cross.ids):,} pairs")
    evidence, counts, (loss, precision) = rows.aggregate(
        lambda: [np.zeros(shape), np.zeros(shape[1:3]), np.zeros(2)],
        partial(_add_pairs, scores, index),
    )
    # Evidence that includes the two weights stays true when later runs move them.
    explained = np.zeros(shape[1:])
    for side, position in enumerate(columns if settings.placement == "bias" else ()):
        explained += model.columns[position].effects().take(cross.ids[:, side], axis=0)
    add_own_effects(evidence, explained)
    cross.evidence += evidence
    cross.counts += counts
    del evidence
    fit = CrossFit(cross, explained, loss / max(precision, 1e-300), settings.seed)

    def passes(block: str, gain: float) -> bool:
        luck = _LUCK / max(cross.counts[:, -1].sum(), 1)
        return verdicts.passes(block, max(0.0, gain - luck), columns)

    block, fixed = block_name("affinity", *names), settings.vector_size or cross.size
    size, penalty, gain = fit.tune_vectors((fixed,) if fixed else vectors.SIZES)
    added = np.zeros(shape[1:])
    if passes(block, gain):
        found, affinities, gain = fit.fit_vectors(size, penalty)
        if passes(block, gain):
            cross.vectors, added = found, affinities
    metrics = [Metric("vector_size", cross.size, block), Metric("penalty", penalty, block)]

    block = block_name("weight", *names)
    weights, shrinkage, gain = fit.fit_weights(beyond=added)
    if passes(block, gain):
        cross.weights = weights
    scores.crosses.append((index, added + cross.weights))
    return [*metrics, Metric("penalty", shrinkage, block), Metric("pairs", len(cross.ids), block)]


def _add_pairs(scores_of: _Scores, index: PairIndex, totals: Totals, whole: Chunk) -> None:
    (evidence, counts, held_out), task = totals, scores_of.task
    for chunk, scores in scores_of.of(whole):
        pairs = index.of_rows(chunk)
        row_weights, outcomes = scores_of.copies.row_weights(chunk), task.outcomes(chunk.target)
        slope, precision = _parabola(task, scores, outcomes[:, None])
        add_evidence(evidence, pairs, chunk, row_weights, slope, precision)
        add_by_id(counts[None], pairs, row_weights)
        in_full = row_weights[:, -1]
        held_out += (
            task.in_score_units(task.total_loss(chunk.held_out(scores), outcomes, in_full)),
            (chunk.held_out(precision) * in_full[:, None]).sum(),
        )


def _parabola(
    task: Task, scores: np.ndarray, outcomes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's downward slope and curvature, for one step that all classes take at once."""
    expected = task.expected(scores)
    overshoot = task.n_outputs / max(task.n_outputs - 1, 1)
    return outcomes - expected, task.curvature(expected) * overshoot


def _try_counts_and_spreads(
    model: Model, rows: Rows, scores_of: _Scores, verdicts: Verdicts
) -> None:
    """They add nothing to a score. They help by saying how far to trust what does."""
    task, names = model.task, model.settings.ids
    sample = Chunk.joined(rows.sample(_TRIED_CELLS // task.n_outputs))
    scores = np.concatenate([chunk.held_out(each) for chunk, each in scores_of.of(sample)])
    row_weights, outcomes = (
        scores_of.copies.row_weights(sample)[:, -1:],
        task.outcomes(sample.target),
    )
    slope, precision = (each * row_weights for each in _parabola(task, scores, outcomes))
    loss = max(task.in_score_units(task.total_loss(scores, outcomes, row_weights[:, 0])), 1e-300)
    folds = sample.folds.astype(np.intp)
    cells = [(ids.astype(np.intp), folds) for ids in sample.ids.T]
    weights = [column.weights[cell] for column, cell in zip(model.columns, cells, strict=True)]

    def try_out(block: str, values: np.ndarray, columns: Sequence[int]) -> None:
        known, value = [scores, *(weights[column] for column in columns)], values[:, None]
        added = [value, value**2, *(value * each for each in known)]
        gain = gain_of_terms(known, added, slope, precision) / loss
        verdicts.passes(block, max(0.0, gain - _LUCK / sample.size), columns)

    def logged(counts: np.ndarray, ids: np.ndarray) -> np.ndarray:
        return np.log1p(counts[ids, folds] * model.count_factors(counts)[folds])

    for position, (name, column, cell) in enumerate(zip(names, model.columns, cells, strict=True)):
        try_out(block_name("count", name), logged(column.counts, cell[0]), [position])
        try_out(block_name("spread", name), column.spreads(*cell), [position])
    for cross, (index, _) in zip(model.crosses, scores_of.crosses, strict=True):
        block = block_name("count", *model.names_of(cross))
        try_out(block, logged(cross.counts, index.of_rows(sample)), cross.columns)
