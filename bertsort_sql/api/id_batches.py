"""Holds a batch's IDs against those of the fit, and warns where its weights would mislead."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.encoding.python.codes import MISSING, UNKNOWN
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.unseen_ids import unseen_ids_warning

# With more rows an ID than this, a row's own target is too small a part of its weight to matter.
_MOST_ROWS_AN_ID = 50


class FittedIds:
    def __init__(self, weights: pa.Table, encodings: Sequence[Encoding]) -> None:
        self._columns = [each.column for each in encodings]
        self._counts = [_rows_by_level(weights, each) for each in encodings]
        self._totals = [(int(each.sum()), int((each == 1).sum())) for each in self._counts]

    def warn_of_unseen(self, batch: Sequence[np.ndarray]) -> None:
        """`batch` has, for each column, every row's place in its `code_table`."""
        for column, counts, (fitted_rows, seen_once), places in zip(
            self._columns, self._counts, self._totals, batch, strict=True
        ):
            message = unseen_ids_warning(
                column,
                rows=len(places),
                unseen_rows=int(np.count_nonzero(counts[places] == 0)),
                fitted_rows=fitted_rows,
                ids_seen_once=seen_once,
            )
            if message:
                warn(message)

    def warn_of_training_rows(self, batch: Sequence[np.ndarray]) -> None:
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


def _rows_by_level(weights: pa.Table, encoding: Encoding) -> np.ndarray:
    """The fit's rows for each row of the encoding's `code_table`."""
    own = weights.select(["id_column", "id", "n_rows"])
    own = own.filter(pc.field("id_column") == encoding.column)
    texts = encoding.levels["level_text"]
    places = pc.index_in(own["id"].cast(texts.type), texts).fill_null(MISSING)
    counts = np.zeros(len(texts) - min(MISSING, UNKNOWN), dtype=np.int64)
    counts[places.to_numpy()] = own["n_rows"].to_numpy()
    return counts
