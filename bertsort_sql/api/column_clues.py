"""What the columns of X show where the user has not said: measurements and the target."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.sources.arrow_values import decoded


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
