"""The features of one row at a time, with nothing but Python's standard library.

`transform(row)` takes a dict that has each of `COLUMNS`. It gives a dict of floats, with the names
and the order of `FEATURES`. A missing feature is NaN. A row that cannot be read raises `RowError`.

Use it on new rows only. On a training row, an ID's features hold that row's own target.
"""

from __future__ import annotations

import json
import os
import re
import struct
import warnings
import zlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from math import isnan, nan, prod

TYPE_CHECKING = False  # `typing` takes longer to import than a large fit takes to load
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Facts = Mapping[str, Any]
    Cell = str | float | Decimal | date | time | bytes | None


class RowError(ValueError):
    """A row lacks a column, or holds a value that cannot be read."""


class NewValueWarning(UserWarning):
    """The fit lacks the row's value, so a feature is missing or may be wrong."""


class _Single(float):
    """A NumPy float of 32 bits or fewer, whose text is shorter than its double's."""

    def __init__(self, value: Any) -> None:
        self._shortest = float(str(value.astype("float32")))

    def __repr__(self) -> str:
        return repr(self._shortest)


def _cell(value: Any) -> Cell:
    """In a type of the standard library. Every kind of missing value is None."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        if value.dtype.kind == "f" and value.itemsize < 8:
            value = _Single(value)
        elif value.dtype.kind == "M":
            value = value.astype("datetime64[us]").item()
        elif value.dtype.kind != "m":  # a duration would become a bare number
            value = value.item()
    if isinstance(value, str):
        return str.__str__(value)  # of an enum, its value and not its name
    if isinstance(value, (int, float, Decimal, date, time)):
        return value if value == value else None
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    if (kind := type(value).__name__) == "UUID":
        return str(value)
    if kind in ("NoneType", "NAType"):
        return None
    raise ValueError(f"holds a value of type {kind}. Give text, a number, a boolean or a time.")


def _text(cell: Cell) -> str:
    """As a fitted table stores it."""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, int):
        return str(int(cell))
    if isinstance(cell, Decimal) and abs(cell.adjusted()) < 100:  # 1e999999 would fill the memory
        return f"{cell:f}"
    if isinstance(cell, datetime) and cell.tzinfo:
        return f"{_text(_in_utc(cell))}+00"
    if isinstance(cell, (datetime, time)):
        return _without_zeros(str(cell))
    if isinstance(cell, bytes):
        return re.sub(rb"""[^ -~]|[\\'"]""", lambda it: rb"\x%02X" % ord(it[0]), cell).decode()
    return str(cell)


def _without_zeros(text: str) -> str:
    has_decimals = text.partition(".")[2].isdigit()
    return text.rstrip("0").rstrip(".") if has_decimals else text


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _key(text: str, key: Facts) -> str:
    """Equal for the spellings of one value."""
    text = text if key["is_id"] else text.strip(" ")
    if not key["keeps_case"]:  # letter by letter, as SQL does it
        text = text.replace("\u0130", "i").replace("\u03a3", "\u03c3").lower()
    text = key["edge"] + text + key["edge"]
    for old, new in key["swaps"]:
        text = text.replace(old, new)
    return text


class _Reading(ABC):
    """Turns a column's cell into terms, of which the features are sums and products."""

    def __init__(self, facts: Facts, numbers: memoryview) -> None:
        self.column: str = facts["column"]
        self._facts = facts

    @abstractmethod
    def terms(self, cell: Cell) -> Sequence[float]: ...


class _Numbers(_Reading):
    def terms(self, cell: Cell) -> Sequence[float]:
        if cell is None or isinstance(cell, (bool, float)):
            return [nan if cell is None else float(cell)]
        text = _text(cell).strip()
        try:
            if text.isascii() and "_" not in text:  # Python alone reads 1_000
                return [float(text)]
        except ValueError:
            pass
        raise ValueError(f"is encoded as numbers, but holds {cell!r:.80}. Give a number, or None.")


class _Moments(_Reading):
    def terms(self, cell: Cell) -> Sequence[float]:
        if cell is None or cell == "":
            return [nan] * len(self._facts["parts"])
        moment, zone = self._moment(cell), self._facts["zone"]
        is_utc = moment.tzinfo.utcoffset(None) == timedelta(0) if moment.tzinfo else zone == "UTC"
        if bool(moment.tzinfo) != bool(zone) and not is_utc:
            raise ValueError(
                f"had {f'the zone {zone}' if zone else 'no zone'} at the fit, and now has "
                f"{moment.tzinfo or 'none'}, so its hours may have moved. Give it as it was."
            )
        moment = _in_utc(moment)
        return [
            float(moment.isoweekday() if part == "weekday" else getattr(moment, part))
            for part in self._facts["parts"]
        ]

    def _moment(self, cell: Cell) -> datetime:
        if isinstance(cell, datetime):
            return cell
        try:
            if re.fullmatch(self._facts["time_text"], text := _text(cell)):
                return datetime.fromisoformat(text)
        except ValueError:
            pass
        raise ValueError(f"is encoded as times, but holds {cell!r:.80}. {self._facts['advice']}")


class _Boxes(_Reading):
    def terms(self, cell: Cell) -> Sequence[float]:
        key = "" if cell is None else _key(_text(cell), self._facts["key"])
        return [float(choice in key) for choice in self._facts["parts"]]


class _Rows:
    """A table of doubles, which stay as bytes until a row is asked for."""

    def __init__(self, facts: Facts, numbers: memoryview) -> None:
        self._row, self._numbers = struct.Struct(f"<{facts['width']}d"), numbers
        self._start = 8 * facts["start"]

    def at(self, row: int) -> tuple[float, ...]:
        return self._row.unpack_from(self._numbers, self._start + row * self._row.size)


class _Levels(_Reading):
    def __init__(self, facts: Facts, numbers: memoryview) -> None:
        super().__init__(facts, numbers)
        self._rows = _Rows(facts, numbers)

    def terms(self, cell: Cell) -> Sequence[float]:
        if cell is None:
            return self._rows.at(self._facts["missing"])
        if (row := self._row_of(cell)) is not None:
            return self._rows.at(row)
        codes = self._rows.at(self._facts["unknown"])
        if isnan(codes[0]):
            self._warn("has a value that the fit lacks, which counts as missing.")
        return codes

    def _warn(self, doubt: str) -> None:
        """Python remembers each message for good, so none names the value."""
        warnings.warn(f"'{self.column}' {doubt}", NewValueWarning, stacklevel=1)

    @abstractmethod
    def _row_of(self, cell: Cell) -> int | None: ...


class _Ids(_Levels):
    def terms(self, cell: Cell) -> Sequence[float]:
        if cell is None and self._facts["keeps_nan_apart"]:
            self._warn(self._facts["doubts"]["nan"])
        return super().terms(cell)

    def _row_of(self, cell: Cell) -> int | None:
        facts, text = self._facts, _text(cell)
        if isinstance(cell, float) and abs(cell) <= facts["longest_id"]:
            exact_below = facts["exact_single" if isinstance(cell, _Single) else "exact_double"]
            if facts["has_long_ids"] and abs(cell) >= exact_below:
                raise ValueError(facts["rounded_ids"])
            text = str(int(cell)) if cell.is_integer() else text
        elif isinstance(cell, Decimal):
            text = _without_zeros(text)
        elif isinstance(cell, datetime):
            text = _text(_in_utc(cell))
        if (row := facts["by_key"].get(_key(text, facts["key"]))) is None:
            self._warn_of_lookalike(text)
        return row

    def _warn_of_lookalike(self, text: str) -> None:
        facts = self._facts
        padded = (text.lstrip("0").zfill(length) for length in facts["padded_lengths"])
        if text in facts["words_for_nothing"]:
            self._warn(facts["doubts"]["nothing"])
        elif not text.strip("0123456789.") and any(
            _key(each, facts["key"]) in facts["by_key"] for each in padded
        ):
            self._warn(facts["doubts"]["zeros"])


class _Scale(_Levels):
    def _row_of(self, cell: Cell) -> int | None:
        facts, text = self._facts, _text(cell)
        row = facts["by_text"].get(text)
        if row is None and re.fullmatch(facts["exact_number"], text):
            # As text, '1.10' may be a version, and so is not 1.1.
            is_number = isinstance(cell, (float, Decimal)) or not {*text} & {*".e"}
            row = facts["by_number"].get(repr(float(text) + 0.0)) if is_number else None
        if row is None:
            row = facts["by_key"].get(_key(text, facts["key"]))
        if row is None and isinstance(cell, datetime) and cell.tzinfo:
            row = facts["by_moment"].get(str(_in_utc(cell)))
        return row


class _Pairs:
    """Each row starts with its pair's number. They rise, and the last row is for any other pair."""

    def __init__(self, facts: Facts, numbers: memoryview) -> None:
        self._facts, self._rows = facts, _Rows(facts, numbers)

    def terms(self, earlier: Sequence[float]) -> Sequence[float]:
        facts = self._facts
        wanted = earlier[facts["first"]] * facts["base"] + earlier[facts["second"]]
        place = bisect_left(range(facts["unknown"]), wanted, key=lambda at: self._rows.at(at)[0])
        row = self._rows.at(place)
        return (row if row[0] == wanted else self._rows.at(facts["unknown"]))[1:]


_READINGS: dict[str, type[_Reading]] = {
    "numbers": _Numbers,
    "moments": _Moments,
    "boxes": _Boxes,
    "ids": _Ids,
    "scale": _Scale,
}


class Encoder:
    """Nothing in it changes after it is made, so threads may share it."""

    def __init__(self, fit: Facts, numbers: memoryview) -> None:
        self._readings = [_READINGS[each["kind"]](each, numbers) for each in fit["readings"]]
        self._pairs = [_Pairs(each, numbers) for each in fit["pairs"]]
        # Each is a sum of products of terms, which go by their place in the readings and pairs.
        self._formulas: dict[str, list[list[int]]] = fit["features"]
        self.columns: tuple[str, ...] = tuple(fit["columns"])
        self.features = tuple(self._formulas)

    @classmethod
    def from_text(cls, text: str) -> Encoder:
        fit = json.loads(text)
        numbers = fit.pop("numbers")
        return cls(fit, memoryview(struct.pack(f"<{len(numbers)}d", *numbers)))

    @classmethod
    def from_file(cls, name: str, checksum: int) -> Encoder:
        """It lies beside this one, and has a line of title, a line of JSON, and the numbers."""
        path = os.path.join(os.path.dirname(__file__), name)
        fix = "Copy the data file that was exported with this module, or export both again."
        try:
            with open(path, "rb") as file:
                content = file.read()
        except OSError as error:
            raise ImportError(f"Cannot read {path}: {error.strerror}. {fix}") from None
        if zlib.crc32(content) != checksum:
            raise ImportError(f"{path} is damaged, or is of another export. {fix}")
        start = content.index(b"\n") + 1
        end = content.index(b"\n", start) + 1
        return cls(json.loads(content[start:end]), memoryview(content)[end:])

    def transform(self, row: Mapping[Any, Any]) -> dict[str, float]:
        values, terms = self._values_in(row), list[float]()
        for reading in self._readings:
            try:
                terms += reading.terms(_cell(values[reading.column]))
            except ValueError as error:
                raise RowError(f"'{reading.column}' {error}") from None
            except ArithmeticError as error:
                raise RowError(f"'{reading.column}' cannot be read: {error!r}.") from None
        for pairs in self._pairs:
            terms += pairs.terms(terms)
        features = {}
        for name, formula in self._formulas.items():
            total = 0.0
            for places in formula:  # `sum` rounds otherwise than SQL does
                total += prod([terms[place] for place in places])
            features[name] = total
        return features

    def _values_in(self, row: Mapping[Any, Any]) -> dict[str, Any]:
        """By column. A key may be in another case, as a warehouse's may."""
        if not hasattr(row, "keys"):
            raise RowError(f"The row is of type {type(row).__name__}. Give one row, as a dict.")
        values = dict(row)
        if absent := [column for column in self.columns if column not in values]:
            keys = {str(key).lower(): key for key in reversed(values)}
            if lacking := [column for column in absent if column.lower() not in keys]:
                raise RowError(
                    f"The row has no key {', '.join(map(repr, lacking))}. Give every column that "
                    "gives a feature, with None for a missing value."
                )
            values |= {column: values[keys[column.lower()]] for column in absent}
        return values
