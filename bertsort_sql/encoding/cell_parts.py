"""The parts of cells that are in memory. `sql/parts.py` writes the same as SQL."""

import re
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.dictionary.time.clock import DAY_TEXT
from bertsort_sql.encoding.cells import Boxes, Cells, Moments, Numbers
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.same_value import EDGE
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of
from bertsort_sql.support.progress import warn

UNREADABLE_TIME = "Cast it to a date or a timestamp, or write it as 2024-01-31 09:30."
UTC_ZONES = ("UTC", "Etc/UTC", "+00:00")
_CLOCK = "[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]+)?)?"
# Its one bracket finds the offset.
TIME_TEXT = DAY_TEXT + "(?:" + _CLOCK + "(Z|[+-][0-9]{2}(?::?[0-9]{2})?)?)?"
# What SQL can read, having no way to apply an offset. Its one bracket finds all of it.
UTC_TIME_TEXT = f"^({DAY_TEXT}(?:{_CLOCK}(?:Z|[+]00(?::?00)?)?)?)$"


def parts_of(cells: Cells, array: pa.Array) -> dict[str, np.ndarray]:
    """By name. `array` comes from `as_arrow`."""
    array = decoded(array)
    if isinstance(cells, Numbers):
        return {"": _numbers(cells.column, array)}
    return _calendar(cells, array) if isinstance(cells, Moments) else _ticks(cells, array)


def _numbers(column: str, array: pa.Array) -> np.ndarray:
    if array.null_count == len(array):  # such a column may have any type
        return np.full(len(array), np.nan)
    try:
        if sql_type_of(array.type) in ("VARCHAR", "DECIMAL"):  # by its text, it rounds rightly
            array = pc.utf8_trim_whitespace(array.cast(pa.string()))
        return np.array(array.cast(pa.float64(), safe=False), float)
    except pa.ArrowException as error:
        raise DataError(
            f"'{column}' is encoded as numbers, but holds something else: {error}. Make each "
            "value a number, or missing."
        ) from None


def _calendar(cells: Moments, array: pa.Array) -> dict[str, np.ndarray]:
    if array.null_count == len(array):
        array = pa.nulls(len(array), pa.timestamp("s", cells.zone))
    elif sql_type_of(array.type) not in ("DATE", "TIMESTAMP"):
        array = _times_in(Distinct.of(array, cells.column), cells)
    zone = getattr(array.type, "tz", None)
    if bool(zone) != bool(cells.zone) and (zone or cells.zone) not in UTC_ZONES:
        raise DataError(
            f"'{cells.column}' had {f'the zone {cells.zone}' if cells.zone else 'no zone'} at the "
            f"fit, and now has {zone or 'none'}, so its hours may have moved. Give it as it was."
        )
    times = array.cast(pa.timestamp(getattr(array.type, "unit", "s")))
    parts = {name: getattr(pc, name)(times) for name in ("year", "month", "day", "hour")}
    parts["weekday"] = pc.day_of_week(times, count_from_zero=False)
    return {name: np.array(values, float) for name, values in parts.items()}


def _times_in(distinct: Distinct, cells: Moments) -> pa.Array:
    """To the hour. An empty text is a missing time."""
    try:
        texts = [text and _in_utc(text, cells) for text in distinct.texts]
        hours = np.array([text[:13] for text in [*texts, ""]], "datetime64[h]")
    except (ValueError, OverflowError) as error:
        raise DataError(
            f"'{cells.column}' is encoded as times, but holds something else: {error}. "
            + UNREADABLE_TIME
        ) from None
    zone = "UTC" if all(re.search("[Z+]", text) for text in texts if text) else None
    return pa.array(hours.astype("datetime64[s]")[distinct.places], pa.timestamp("s", zone))


def _in_utc(text: str, cells: Moments) -> str:
    """Where the fit had no zone, its hours may be local ones, so only UTC's offset is taken."""
    found = re.fullmatch(TIME_TEXT, text)
    if not found:
        raise ValueError(repr(text))
    if not cells.zone and (found[1] or "").strip("Z+-0:"):
        raise ValueError(f"{text!r} has an offset, and the fit's times had no zone")
    return datetime.fromisoformat(text).astimezone(UTC).isoformat() if found[1] else text


def _ticks(boxes: Boxes, array: pa.Array) -> dict[str, np.ndarray]:
    distinct, known = Distinct.of(array, boxes.column), boxes.keys_of(boxes.choices)
    keys = [*boxes.keys_of(distinct.texts), ""]
    ticked = {choice for key in keys for choice in key.split(EDGE) if choice}
    if new := sorted(ticked - {key[1:-1] for key in known}):
        warn(
            f"'{boxes.column}' has choices with no flag, such as {', '.join(map(repr, new[:5]))}. "
            "They tick nothing. To give them flags, fit again."
        )
    return {own: np.array([own in key for key in keys], float)[distinct.places] for own in known}
