"""What SPSS and Stata files share. pyreadstat writes them whole, so the table is held in memory.

What a file has no place for goes in its notes, or stays text, or is an error.
"""

import json
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import plain
from bertsort_sql.files.readers.base import Role, TableFile
from bertsort_sql.files.readers.grid import GridFile
from bertsort_sql.files.readers.labelled_file import LabelledFile
from bertsort_sql.files.readers.variable import clock, time_kind
from bertsort_sql.files.writers.base import Coded, Copy
from bertsort_sql.files.writers.new_columns import NewColumn
from bertsort_sql.files.writers.short_names import short_names, shortened
from bertsort_sql.files.writers.variables import (
    Variable,
    as_texts,
    exact_doubles,
    numbers_in,
    of_labelled_file,
    of_new_column,
)
from bertsort_sql.support.progress import warn

_UNIX_ORIGIN = datetime(1970, 1, 1)


class LabelledCopy(Copy):
    kind: str  # as pyreadstat calls the format
    program: str
    time_formats: ClassVar[dict[str, str]]
    longest_label: int
    longest_value_label: int
    longest_file_label: int
    size_of: Callable[[str], int]  # in the unit of those limits

    @abstractmethod
    def is_legal(self, name: str) -> bool: ...

    @abstractmethod
    def number_format(self, width: int, places: int) -> str | None: ...

    @abstractmethod
    def adopt(self, variable: Variable) -> None:
        """Turns the missing codes of a file in another format into non-answers."""

    @abstractmethod
    def fit(self, variable: Variable) -> None:
        """Gives the non-answers their codes, and deals with what the format cannot hold."""

    @abstractmethod
    def save(self, variables: dict[str, Variable], path: Path, **shared: Any) -> None: ...

    def __init__(self, table: TableFile, new: list[NewColumn]) -> None:
        super().__init__(table, new)
        self.notes: list[str] = []
        self._file_label = ""
        self._changes: dict[str, dict[str, None]] = defaultdict(dict)  # the columns of each

    def tell(self, variable: Variable, change: str, note: str = "") -> None:
        """`note` keeps in the file what its variable cannot."""
        self._changes[change + " (see the file's notes)" * bool(note)][variable.name] = None
        if note:
            self.notes.append(f"{variable.name}: {note}")

    def cannot_hold(self, what: str) -> DataError:
        return DataError(f"{self.program} cannot hold {what}. Write CSV or Parquet.")

    def write(self, batches: Iterable[Coded], path: Path) -> None:
        import pyreadstat  # slow to import

        own, levels = self._gather(batches)
        added = [
            of_new_column(column, own[column.place].label or own[column.place].name, rows)
            for column, rows in zip(self.new, levels, strict=True)
        ]
        variables = self._named(own, added)
        for variable in variables.values():
            self._prepare(variable)
        labels = {name: each.value_labels for name, each in variables.items() if each.value_labels}
        try:
            self.save(
                variables,
                path,
                file_label=self._file_label,
                column_labels=[each.label or None for each in variables.values()],
                variable_value_labels=labels,
                variable_format={name: v.format for name, v in variables.items() if v.format},
            )
            _, about = getattr(pyreadstat, f"read_{self.kind}")(path, metadataonly=True)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise DataError(f"Cannot write the {self.program} file: {error}.") from None
        # The library derives inner names from ours, and does not check that they differ.
        for name, read in zip(variables, about.column_names, strict=False):
            if name != read or labels.get(name, {}) != about.variable_value_labels.get(name, {}):
                raise DataError(
                    f"{name!r} would not read back from the {self.program} file as it was written. "
                    "Rename that column, or write another format."
                )
        for change, (first, *others) in self._changes.items():
            warn(f"{first[:60]!r}{f' and {len(others):,} more' * bool(others)}: {change}")

    def _gather(self, batches: Iterable[Coded]) -> tuple[list[Variable], list[np.ndarray]]:
        table, typed, shown, levels, n_asides = self.table, [], [], [], 0
        for batch, own in batches:
            levels.append([each.astype(np.int32) for each in own])
            if not isinstance(table, LabelledFile):
                typed.append(table.typed(batch))
                shown.append(batch.data)
            for line in batch.lines or []:
                if line.role is not Role.DATA and line.filled and line.texts != table.headings:
                    n_asides += 1
                    texts = json.dumps(line.texts, ensure_ascii=False)
                    self.notes.append(f"Line {line.number}: {texts}")
        if n_asides:
            warn(f"the lines that are not data are in the {self.program} file's notes")
        if isinstance(table, LabelledFile):
            variables = self._of_labelled_file(table)
        else:
            columns = (pa.Table.from_batches(each).columns for each in (typed, shown))
            variables = list(map(self._of_array, table.headings, *columns))
        return variables, [np.concatenate(each) for each in zip(*levels, strict=True)]

    def _of_array(self, name: str, typed: pa.ChunkedArray, shown: pa.ChunkedArray) -> Variable:
        if pa.types.is_dictionary(typed.type):
            typed = typed.cast(typed.type.value_type)
        array, kind, types = typed.combine_chunks(), typed.type, pa.types
        variable, cells = Variable(name, name, np.empty(0)), None
        is_number = types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind)
        if is_number and shown.type != kind and _has_leading_zeros(shown.combine_chunks()):
            array = shown.combine_chunks()
        elif types.is_boolean(kind):
            cells, variable.value_labels = exact_doubles(array), {0: "false", 1: "true"}
        elif is_number or types.is_temporal(kind):
            cells = exact_doubles(array) if is_number else self._times(array, variable)
            if cells is None:
                self.tell(
                    variable, f"written as text, as {self.program} has no exact number for it"
                )
        elif isinstance(self.table, GridFile):
            cells = numbers_in(as_texts(array))
        variable.cells = as_texts(array) if cells is None else cells
        return variable

    def _times(self, array: pa.Array, variable: Variable) -> np.ndarray | None:
        """None for a zone, or for a finer time than the format counts."""
        own, types = array.type, pa.types
        kind = "day" if types.is_date(own) else "moment" if types.is_timestamp(own) else "duration"
        unit, in_a_second = ("ms", 1000) if clock("moment", self.kind)[1] < 1 else ("s", 1)
        is_span = types.is_duration(own)
        if getattr(own, "tz", None) or types.is_interval(own) or (is_span and self.kind == "dta"):
            return None
        try:
            if types.is_time(own):
                whole = array.cast(pa.time32(unit)).cast(pa.int32())
            else:
                exact = (pa.duration if is_span else pa.timestamp)(unit)
                whole = array.cast(exact).cast(pa.int64())
            ticks = whole.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        times = self._on_our_clock(ticks, kind, _UNIX_ORIGIN, 1 / in_a_second)
        if self.kind == "sav" and not is_span and (times < 0).any():  # before its calendar begins
            return None
        variable.format = self.time_formats[kind]
        return times

    def _on_our_clock(self, times: Any, kind: str, origin: datetime, unit: float) -> Any:
        our_origin, our_unit = clock(kind, self.kind)
        offset = 0 if kind == "duration" else (origin - our_origin).total_seconds()
        # In milliseconds, where all are whole numbers.
        return (times * round(unit * 1000) + offset * 1000) / round(our_unit * 1000)

    def _of_labelled_file(self, table: LabelledFile) -> list[Variable]:
        columns, about = table.read()
        count = str(len(about.notes) - 1)  # Stata keeps the number of notes as one of them
        self.notes += [note for note in about.notes if note != count or table.kind != "dta"]
        title, variables = about.file_label or "", []
        self._file_label = shortened(title, self.longest_file_label, self.size_of)
        if self._file_label != title:
            self.notes.append(title)
        if sets := getattr(about, "mr_sets", None):
            self.notes.append(f"Multiple response sets: {json.dumps(sets, ensure_ascii=False)}")
            warn("the copy has no multiple response sets: its notes describe them")
        for name in about.column_names:
            variable = of_labelled_file(name, columns.pop(name), about)
            if table.kind != self.kind:
                self.adopt(variable)
                self._translate_format(variable, table.kind)
            variables.append(variable)
        return variables

    def _translate_format(self, variable: Variable, file_kind: str) -> None:
        theirs, variable.format = variable.format or "", None
        if variable.is_text:
            return
        if kind := time_kind(theirs):
            their_clock = clock(kind, file_kind)
            variable.cells = self._on_our_clock(variable.cells, kind, *their_clock)
            variable.format = self.time_formats[kind]
            variable.value_labels = {
                self._on_our_clock(code, kind, *their_clock): label
                for code, label in variable.value_labels.items()
            }
        elif not re.fullmatch(r"|(F|BEST)[\d.]*|%-?[\d.]+[fge]c?", theirs):
            self.tell(variable, "shown as a plain number", f"had the format {theirs}")

    def _named(self, own: list[Variable], added: list[Variable]) -> dict[str, Variable]:
        is_labelled = isinstance(self.table, LabelledFile)
        names = short_names(
            [variable.name for variable in own],
            [(column.place, column.suffix) for column in self.new],
            lambda name: self.is_legal(name) and (is_labelled or name.isascii()),
        )
        for name, variable in zip(names, own + added, strict=True):
            variable.name, full = name, variable.name
            if name != full and is_labelled:
                self.tell(variable, f"renamed for {self.program}", f"was named {full}")
            elif name != full:
                self.tell(variable, f"renamed for {self.program}, with the full name as its label")
        return dict(zip(names, own + added, strict=True))

    def _prepare(self, variable: Variable) -> None:
        cells = variable.cells
        if variable.is_text and any("\0" in text for text in cells):
            raise self.cannot_hold(f"the NUL character in a cell of {variable.name!r}")
        if not (variable.is_text or variable.format):
            variable.format = self.number_format(*_digits(cells))
        self.fit(variable)
        variable.label = self._short(variable, "label", variable.label, self.longest_label)
        variable.value_labels = {
            plain(code) if code != "" else code: self._short(
                variable, f"label of {plain(code)}", label, self.longest_value_label
            )
            for code, label in variable.value_labels.items()
            if label.strip()
        }

    def _short(self, variable: Variable, role: str, label: str, most: int) -> str:
        label = label.replace("\0", " ").rstrip()
        if (short := shortened(label, most, self.size_of)) != label:
            self.tell(variable, f"a label is shortened for {self.program}", f"{role}: {label}")
        return short


def as_frame(variables: dict[str, Variable]) -> pd.DataFrame:
    series = {name: pd.Series(v.cells, dtype=v.cells.dtype) for name, v in variables.items()}
    return pd.DataFrame(series, copy=False)


def _has_leading_zeros(texts: pa.Array) -> bool:
    """As a sheet shows the zip code 02134."""
    return any(re.match("0[0-9]", text) for text in set(as_texts(texts)))


def _digits(numbers: np.ndarray) -> tuple[int, int]:
    """The width and the decimal places that show them."""
    filled = numbers[np.isfinite(numbers)]
    largest = min(np.abs(filled).max(initial=0), 1e30)
    small = filled[np.abs(filled) < 1e15]
    places = next((n for n in range(6) if (small.round(n) == small).all()), 6)
    return max(8, len(f"-{largest:.{places}f}")), places
