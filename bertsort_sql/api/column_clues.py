"""What the columns of X show where the user has not said: measurements and the target."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.lookup.request import find_name
from bertsort_sql.sources.arrow_values import decoded, sql_type_of


def holds_times(array: pa.Array) -> bool:
    return pa.types.is_date(array.type) or pa.types.is_timestamp(array.type)


def holds_measurements(array: pa.Array) -> bool:
    """Whole numbers may be IDs in any type, since one missing value makes floats of them."""
    if not (pa.types.is_floating(array.type) or pa.types.is_decimal(array.type)):
        return False
    return bool(pc.any(pc.not_equal(array, pc.floor(array))).as_py())


def target_among(arrays: Mapping[str, pa.Array], y: pa.Array, own_name: object) -> str | None:
    """The target, if it was left in X: as it is, or recoded and under the name that `y` has."""
    namesake = find_name(own_name, arrays) if isinstance(own_name, str) else None
    if namesake and _is_source_of(decoded(arrays[namesake]), y):
        return namesake
    return equal_column(arrays, y)


def equal_column(arrays: Mapping[str, pa.Array], values: pa.Array) -> str | None:
    def plain(array: pa.Array) -> pa.Array:
        is_text = sql_type_of(array.type) == "VARCHAR"  # of which Arrow has two kinds
        return array.cast(pa.large_string()) if is_text else array

    wanted = plain(values)
    return next((name for name, it in arrays.items() if plain(decoded(it)).equals(wanted)), None)


def _is_source_of(column: pa.Array, target: pa.Array) -> bool:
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
