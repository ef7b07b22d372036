"""A variable of an SPSS, Stata or SAS file: its codes, and what they stand for."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import pyarrow as pa

from bertsort_sql.files.readers.arrays import TEXT, common_type, plain, text_of
from bertsort_sql.files.readers.cells import kind_of
from bertsort_sql.lookup import Observed
from bertsort_sql.ordering.labels.missing_codes import is_usual_high_code
from bertsort_sql.ordering.labels.spelling import spelling_key

# A scale may label its ends alone. An age or an income labels a few codes among many.
_MOST_UNLABELLED_STEPS = 12
# pyreadstat's own times wrap at 24 hours, and it gives up a whole file for one impossible date.
_TIME_FORMAT = re.compile(
    r"(?P<duration>[DM]?TIME|HHMM|TOD|\w+8601TM|%tcHH)"
    r"|(?P<moment>DATETIME|YMDHMS|DATEAMPM|MDYAMPM|DTDATE|\w+8601D[TN]|%t[cC])"
    r"|(?P<day>[AEJS]?DATE|WEEKDAT|MMDDYY|DDMMYY|YYMMDD|\w+8601DA|%t?d)"
)


def time_kind(display_format: str | None) -> str | None:
    """'duration', 'moment' or 'day'. None for a format that shows no time."""
    found = _TIME_FORMAT.match(display_format or "")
    return found.lastgroup if found else None


def clock(kind: str, file_kind: str) -> tuple[datetime, float]:
    """From when a file counts this kind of time, and the seconds in its unit."""
    if file_kind in ("sav", "por"):
        return datetime(1582, 10, 14), 1
    return datetime(1960, 1, 1), 86400 if kind == "day" else 0.001 if file_kind == "dta" else 1


class Variable:
    """It must `see` all its codes before it is asked anything but `code`."""

    def __init__(self, about: Any, name: str, file_kind: str) -> None:
        self._is_text = about.readstat_variable_types[name] == "string"
        self._is_called_ordinal = about.variable_measure.get(name) == "ordinal"
        self._time = time_kind(about.original_variable_types[name])
        self._clock, self._is_stata = clock(self._time or "", file_kind), file_kind == "dta"
        labels = about.variable_value_labels.get(name, {})
        self._labels = {self.code(c): label for c, label in labels.items() if label and c != ""}
        self._ranges = [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])]
        self._types, self._unlabelled, self._missing = set[type](), set[Any](), set[Any]()
        self.values: set[str] = set()

    def code(self, cell: Any) -> Any:
        if cell is None or cell != cell:
            return None
        if isinstance(cell, str):
            return plain(cell) if self._is_text else f".{cell}"
        if self._time:
            origin, unit = self._clock
            with suppress(OverflowError):  # a number that is no date stays a number
                span = timedelta(seconds=cell * unit)
                if self._time == "duration":
                    return span if span.days and not self._is_stata else (origin + span).time()
                return (origin + span).date() if self._time == "day" else origin + span
        return plain(cell)

    def see(self, codes: list[Any]) -> None:
        distinct = set(codes) - {None}
        self._types.update(map(type, distinct))
        self._missing.update(filter(self._is_missing, distinct | self._labels.keys()))
        if len(self._unlabelled) <= _MOST_UNLABELLED_STEPS:
            self._unlabelled |= distinct - self._labels.keys() - self._missing

    def _is_missing(self, code: Any) -> bool:
        if isinstance(code, str) != self._is_text:
            return True  # Stata's .a to .z
        if self._labels.get(code) in ("(no rank)", "(empty)"):
            return True  # the last of the sort keys that `encode` writes
        is_code = isinstance(code, str | int | float)
        return is_code and any(low <= code <= high for low, high in self._ranges)

    @cached_property
    def _is_categorical(self) -> bool:
        n_labels = len(self._labels.keys() - self._missing)
        is_named = n_labels > 1 or (bool(self._labels) and not self._unlabelled)
        is_short = len(self._unlabelled) <= _MOST_UNLABELLED_STEPS and not self._time
        return is_short and (is_named or self._is_called_ordinal)

    @cached_property
    def _names(self) -> dict[Any, str]:
        """A label that is shared, or is only dots, does not tell its code from another."""
        labels, bare = self._labels, (self._unlabelled | self._missing) - self._labels.keys()
        uses = Counter(map(spelling_key, [*labels.values(), *map(text_of, bare)]))
        own = {
            text for text in labels.values() if uses[spelling_key(text)] == 1 and text.strip("._… ")
        }
        return {code: text if text in own else f"{text} ({code})" for code, text in labels.items()}

    def cells(self, codes: Iterable[Any]) -> list[Any]:
        return [self._names.get(c, c) for c in codes] if self._is_categorical else list(codes)

    def texts(self, codes: Iterable[Any]) -> list[str]:
        return list(map(text_of, self.cells(codes)))

    @property
    def arrow_type(self) -> pa.DataType:
        return TEXT if self._is_categorical and self._labels else common_type(self._types)

    @property
    def kind(self) -> str:
        answers = self.values - set(self.observed.missing)
        return (not self._is_categorical and kind_of(answers)) or "VARCHAR"

    @property
    def observed(self) -> Observed:
        values, missing = sorted(self.values), self.texts(sorted(self._missing, key=str))
        if self._is_text or not self._is_categorical:  # codes that are text have no order
            return Observed(values, missing=missing)
        labelled = self._labels.keys() - self._missing
        strays = _strays(self._unlabelled, labelled) if len(labelled) > 1 else set()
        steps = self.texts(sorted(labelled | self._unlabelled - strays))
        missing += self.texts(sorted(strays))
        return Observed(values, steps + missing, "VARCHAR", missing, self._is_called_ordinal)


def _strays(bare: set[Any], labelled: set[Any]) -> set[Any]:
    """Beside the labelled 1 to 5, a bare -1 or 99 stands for no answer."""
    low, high = {n for n in bare if n < 0 <= min(labelled)}, {n for n in bare if n > max(labelled)}
    are_codes = all(n > max(labelled) + 1 and (n in (8, 9) or is_usual_high_code(n)) for n in high)
    is_mirrored = {-max(labelled), 0} <= bare | labelled and max(labelled) > 1
    return (set() if is_mirrored else low) | (high if are_codes else set())
