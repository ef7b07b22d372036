"""What a fit must know of its rows before it learns: units, class fractions and counts."""

import numpy as np

from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import Chunk, Rows, Totals, add_by_id
from bertsort_sql.errors import DataError


def learn_units(model: Model, rows: Rows) -> None:
    """Set the units and the validation fold, which later runs keep, and flag missing numbers."""
    task, settings = model.task, model.settings

    def values(chunk: Chunk) -> np.ndarray:
        return np.column_stack([chunk.target, chunk.numeric])

    def add_sums(totals: Totals, chunk: Chunk) -> None:
        totals[0] += np.isfinite(values(chunk)).sum(axis=0)
        totals[1] += np.nansum(values(chunk), axis=0)
        totals[2] += np.bincount(chunk.folds, minlength=settings.folds)
        totals[3] += task.outcomes(chunk.target).sum(axis=0)
        totals[4] += chunk.row_weight.sum()

    width = 1 + len(settings.numeric)
    counts, sums, fold_sizes, outcome_sums, (total_weight,) = rows.aggregate(
        lambda: [np.zeros(size) for size in (width, width, settings.folds, task.n_outputs, 1)],
        add_sums,
    )
    for feature in np.flatnonzero(counts[1:] < counts[0]):
        model.features.flag_missing(int(feature))
    if model.runs:
        return

    if np.count_nonzero(fold_sizes) < 2 and settings.label_delay:
        raise DataError(
            f"Under a label_delay of {settings.label_delay}, no row whose target is due has "
            f"others to learn from. Give a history in '{settings.time}' of at least three delays."
        )
    if np.count_nonzero(fold_sizes) < 2:
        raise DataError(
            f"Every training row falls in one fold, so none can be encoded without its own "
            f"target. Give {'time' if settings.time else 'fold_key'} a column with more distinct "
            f"values than '{settings.fold_column}'."
        )
    # The first span may have no past, and the last takes a later run's rows, which must train.
    filled = np.flatnonzero(fold_sizes)
    model.validation_fold = int(filled[len(filled) // 2 if settings.time else 0])
    model.usual_weight = float(total_weight / counts[0])

    means = sums / np.maximum(counts, 1)

    def add_squares(totals: Totals, chunk: Chunk) -> None:
        totals[0] += np.nansum(np.square(values(chunk) - means), axis=0)

    (squares,) = rows.aggregate(lambda: [np.zeros(width)], add_squares)
    deviations = np.sqrt(squares / np.maximum(counts, 1))
    # A constant's deviation is rounding error. Its size is the best guess at how it may vary.
    is_constant = deviations <= 1e-13 * np.abs(means)
    deviations = np.where(is_constant, np.maximum(np.abs(means), 1), deviations)
    model.features.means, model.features.deviations = means[1:].tolist(), deviations[1:].tolist()
    if task.kind == "regression":
        # A power of two, so that weights pass between units without rounding.
        task.mean, task.unit = float(means[0]), float(2 ** np.round(np.log2(deviations[0])))
    else:
        task.base = task.scores_for(outcome_sums / counts[0]).tolist()


def count_ids(model: Model, rows: Rows) -> None:
    """Add the rows to each ID's `n_rows`, `totals` and `tallies`."""
    task, fold, copies = model.task, model.validation_fold, model.copies()
    shapes = [(3 + task.n_outputs, column.n_ids) for column in model.columns]

    def add(totals: Totals, chunk: Chunk) -> None:
        trains = copies.row_weights(chunk)[:, fold]
        outcomes = trains * task.outcomes(chunk.target).T
        for total, ids in zip(totals, chunk.ids.T, strict=True):
            add_by_id(total, ids, np.ones(chunk.size), chunk.target, trains, *outcomes)

    totals = rows.aggregate(lambda: list(map(np.zeros, shapes)), add)
    for column, total in zip(model.columns, totals, strict=True):
        column.n_rows += total[0].astype(np.int64)
        column.totals += total[1]
        column.tallies[0] += total[2:3].T
        column.tallies[1] += total[3:].T
