"""What the columns of X show where the user has not said: measurements, the target and copies."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api.frames import Frame
from bertsort_sql.dictionary.rows.repeats import first_copies
from bertsort_sql.sources.arrow_values import decoded, sql_type_of
from bertsort_sql.support.progress import report, warn

_MANY_ROWS = 0.1  # as a fraction


def holds_times(array: pa.Array) -> bool:
    return pa.types.is_date(array.type) or pa.types.is_timestamp(array.type)


def holds_measurements(array: pa.Array) -> bool:
    """Whole numbers may be IDs in any type, since one missing value makes floats of them."""
    if not (pa.types.is_floating(array.type) or pa.types.is_decimal(array.type)):
        return False
    return bool(pc.any(pc.not_equal(array, pc.floor(array))).as_py())


def is_source_of(column: pa.Array, target: pa.Array) -> bool:
    """Whether the target is this column recoded: cast, compared, or stretched and shifted."""
    if pa.types.is_nested(column.type) or pa.types.is_nested(target.type):
        return False
    values, outcomes = (
        pc.rank(decoded(a), tiebreaker="dense").to_numpy() for a in (column, target)
    )
    is_known = column.is_valid().to_numpy(False) & target.is_valid().to_numpy(False)
    order = np.flatnonzero(is_known)[np.argsort(values[is_known])]
    is_tie, steps = np.diff(values[order]) == 0, np.diff(outcomes[order].astype(np.int64))
    is_steady = (steps >= 0).all() or (steps <= 0).all()
    return bool(steps.any() and not steps[is_tie].any() and (is_steady or is_tie.mean() > 0.5))


def rows_copied(frame: Frame, target_name: str, target: pa.Array) -> np.ndarray:
    """For each row, the place of the earliest that it is a copy of, or else its own."""
    arrays = (frame.column(at) for at, name in enumerate(frame.names) if name != target_name)
    places = first_copies(_telling(chain(arrays, frame.repeated_labels())), _numbered(target))
    if n_copies := np.count_nonzero(places != np.arange(len(places))):
        report(
            f"{n_copies:,} rows repeat an earlier one, and share its fold. If they are separate "
            "events, pass groups=range(len(X))."
        )
    return places


def warn_of_shared_outcomes(ids: dict[str, pa.Array], target: pa.Array, folds: pa.Array) -> None:
    """Rows that differ elsewhere may share an outcome, or an ID's outcome may really recur."""
    outcomes, keys = _numbered(target), _numbered(folds)
    for name, array in ids.items():
        places = first_copies([_numbered(array)], outcomes)
        if (fraction := np.mean(keys[places] != keys)) > _MANY_ROWS:
            warn(
                f"{fraction:.0%} of the rows have the '{name}' and the very target of an earlier "
                "row. If such rows share one outcome, they show it to each other: pass `groups`. "
                "If they are separate events, pass groups=range(len(X))."
            )


def _telling(arrays: Iterable[pa.Array]) -> Iterator[np.ndarray]:
    """All but keys, since copies are often numbered anew."""
    for array in arrays:
        if not pa.types.is_nested(array.type):
            places = _numbered(array)
            may_be_key = sql_type_of(array.type) in ("BIGINT", "VARCHAR")
            if not (may_be_key and places.max() == len(places) - 1):
                yield places


def _numbered(array: pa.Array) -> np.ndarray:
    return decoded(array).dictionary_encode(null_encoding="encode").indices.to_numpy()
