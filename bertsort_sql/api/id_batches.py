"""Holds a batch's IDs against those of the fit, and warns where its weights would mislead."""

from collections.abc import Sequence

import numpy as np

from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.unseen_ids import unseen_ids_warning

# With more rows an ID than this, a row's own target is too small a part of its weight to matter.
_MOST_ROWS_AN_ID = 50


class FittedIds:
    def __init__(self, table: IdTable, ids: Sequence[Levels]) -> None:
        self._ids = ids
        self._counts = [table.figure_of(each, "n_rows").values.astype(np.int64) for each in ids]
        self._totals = [(int(each.sum()), int((each == 1).sum())) for each in self._counts]

    def warn_about(self, batch: Batch, gave_out_of_fold: bool) -> None:
        places = list(map(batch.rows, self._ids))
        self.warn_of_unseen(places)
        # Whoever has the out-of-fold values may go on to score the same rows.
        if not gave_out_of_fold:
            self._warn_of_training_rows(places)

    def warn_of_unseen(self, batch: Sequence[np.ndarray]) -> None:
        """`batch` has, for each column, every row's place among its levels."""
        for levels, counts, (fitted_rows, seen_once), places in zip(
            self._ids, self._counts, self._totals, batch, strict=True
        ):
            message = unseen_ids_warning(
                levels.column,
                rows=len(places),
                unseen_rows=int(np.count_nonzero(counts[places] == 0)),
                fitted_rows=fitted_rows,
                ids_seen_once=seen_once,
            )
            if message:
                warn(message)

    def _warn_of_training_rows(self, batch: Sequence[np.ndarray]) -> None:
        n_rows = len(batch[0])
        if n_rows != self._totals[0][0]:
            return
        is_same = all(
            np.array_equal(np.bincount(places % len(counts), minlength=len(counts)), counts)
            for counts, places in zip(self._counts, batch, strict=True)
        )
        if is_same and max(map(np.count_nonzero, self._counts)) * _MOST_ROWS_AN_ID > n_rows:
            warn(
                "These are the rows that the encoder was fitted on, so each one's weights hold its "
                "own target. To train a model on them, take them from fit_transform."
            )
