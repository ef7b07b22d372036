"""Cells as Arrow arrays, and arrays as the text that a lookup table stores."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from bertsort_sql.dialects import DUCKDB
from bertsort_sql.errors import DataError
from bertsort_sql.sources.embedded_duckdb import connect, select


class Formatted(NamedTuple):
    """A sheet's number that is shown as another text, such as 25%."""

    number: float
    number_format: str
    text: str


TEXT, _duckdb = pa.large_string(), cache(connect)
_ARROW_TYPES: list[tuple[set[type], pa.DataType]] = [
    ({str}, TEXT),
    ({bool}, pa.bool_()),
    ({int}, pa.int64()),
    ({int, float, Formatted}, pa.float64()),
    ({date}, pa.date32()),
    ({date, datetime}, pa.timestamp("us")),
    ({time}, pa.time64("us")),
    ({timedelta}, pa.duration("us")),
]


def plain(cell: Any) -> Any:
    """For files whose only number is a double: 2.0 is 2. An empty cell is None."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
    return None if cell == "" else cell


def text_of(cell: Any) -> str:
    if (kind := type(cell)) is Formatted:
        return cell.text
    if kind is timedelta:  # in hours, not "1 day, 1:00:00"
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours:02}{str(rest)[1:]}"
    return "" if cell is None else str(cell).lower() if kind is bool else str(cell)


def common_type(types: set[type]) -> pa.DataType:
    """The type for a column with cells of these types. Text holds any mixture."""
    filled = types - {type(None)}
    return next((arrow for allowed, arrow in _ARROW_TYPES if filled <= allowed), TEXT)


def as_array(cells: Sequence[Any], arrow_type: pa.DataType) -> pa.Array:
    if arrow_type == TEXT:
        cells = [text_of(cell) or None for cell in cells]
    elif pa.types.is_floating(arrow_type):
        cells = [cell.number if type(cell) is Formatted else cell for cell in cells]
    elif pa.types.is_timestamp(arrow_type):
        cells = [datetime.combine(c, time()) if type(c) is date else c for c in cells]
    return pa.array(cells, arrow_type)


def as_text(array: pa.Array) -> pa.Array:
    if pa.types.is_string(array.type) or pa.types.is_large_string(array.type):
        return array
    if pa.types.is_float16(array.type):
        array = array.cast(pa.float32())
    try:
        return select(_duckdb(), DUCKDB.value_text("value"), value=array)
    except duckdb.Error:
        raise DataError(f"A column of the type {array.type} cannot be read as text.") from None
