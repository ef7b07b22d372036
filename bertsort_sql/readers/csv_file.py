"""Finds the table in a CSV file as people save it, and says which lines it left out."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.ordering.spelling import tidy
from bertsort_sql.readers.csv_cells import is_gap, kind_of
from bertsort_sql.support.progress import warn

_DELIMITERS = ",;\t|"
_SAMPLED_LINES = 200
_LONGEST_FIELD = 2**24
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_NOT_A_ROW = re.compile(r"sep=.|```.*", re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class CsvOptions:
    delimiter: str | None = None
    encoding: str | None = None
    header_line: int | None = None  # 0: the file has no header


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


class CsvFile:
    def __init__(self, path: Path, options: CsvOptions) -> None:
        csv.field_size_limit(_LONGEST_FIELD)
        self._path = path
        self._encoding = self._choose_encoding(options.encoding)
        self._delimiter = self._choose_delimiter(options.delimiter)
        sample = list(islice(self._records(), _SAMPLED_LINES + (options.header_line or 0)))
        if not sample:
            raise DataError(f"{path} is empty. Export it again.")
        self._header, body = self._find_header(sample, options.header_line)
        self._first_line = body[0].line if body else sample[-1].line + 1
        self._columns = self._name_columns(body)
        if self._header and _is_units_row(body):
            self._leave_out(body[0], "units")
            self._first_line = body[1].line

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def rows(self) -> Iterator[list[str]]:
        """The data, with one cell for each name."""
        held = None  # only the last row can be a total
        for record in self._records():
            if record.line >= self._first_line and self._is_data(record):
                if held:
                    yield held.cells[: len(self._columns)]
                held = record
        if held and _is_total_row(held):
            self._leave_out(held, "a total")
        elif held:
            yield held.cells[: len(self._columns)]

    def _is_data(self, record: Record) -> bool:
        width, found = len(self._columns), len(record.cells)
        if self._header and record.cells == self._header.cells and width > 1:
            self._leave_out(record, "the header again")
            return False
        if found == width or (found > width and not "".join(record.cells[width:]).strip()):
            return True
        if found == 1 and width > 2:
            self._leave_out(record, "a remark")
            return False
        raise DataError(
            f"Line {record.line} of {self._path} has {found} fields, and the table has {width} "
            f"columns. Put quotes round values that hold {self._delimiter!r}, complete the line, "
            "or give --delimiter or --header-line."
        )

    def _leave_out(self, record: Record, reason: str) -> None:
        warn(f"line {record.line} is left out as {reason}: {', '.join(record.filled)[:60]!r}")

    def _choose_encoding(self, given: str | None) -> str:
        if given:
            try:
                "".encode(given)
            except LookupError:
                raise SettingsError(f"'{given}' is not an encoding. Try cp1252.") from None
            return "utf-8-sig" if codecs.lookup(given).name == "utf-8" else given
        with self._path.open("rb") as file:
            start = file.read(4)
        if marked := [name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)]:
            return marked[0]
        if b"\0" in start[:2]:
            raise DataError(f"{self._path} is not UTF-8 text. Try --encoding utf-16-le.")
        return "utf-8-sig"

    def _lines(self) -> Iterator[str]:
        fix = "Name its encoding, as in --encoding cp1252, or save it as UTF-8."
        with self._path.open(encoding=self._encoding, errors="surrogateescape", newline="") as file:
            try:
                for number, line in enumerate(file, start=1):
                    if not line.isascii() and _UNDECODED.search(line):
                        encoding = self._encoding.removesuffix("-sig")
                        raise DataError(f"Line {number} of {self._path} is not {encoding}. {fix}")
                    yield line
            except UnicodeError:
                raise DataError(f"{self._path} is not {self._encoding}. {fix}") from None

    def _choose_delimiter(self, given: str | None) -> str:
        if given is not None:
            given = given.replace("\\t", "\t")
            if len(given) != 1 or given in '"\r\n':
                raise SettingsError(f"--delimiter is {given!r}. Give one character, or \\t.")
            return given
        lines = list(islice(self._lines(), _SAMPLED_LINES))
        if lines and lines[0].lstrip().startswith(("{", '["', "[{", "<?xml", "<!DOCTYPE", "<html")):
            raise DataError(f"{self._path} looks like JSON or markup. Save it as CSV or Parquet.")
        if lines and (declared := re.fullmatch(r"sep=(.)", lines[0].rstrip("\r\n"), re.IGNORECASE)):
            return declared[1]

        def regularity(delimiter: str) -> tuple[int, int]:
            """How many lines it cuts into the same number of fields, and that number."""
            widths: Counter[int] = Counter()
            with suppress(csv.Error):  # under a wrong delimiter, quotes close in mid-field
                for cells in _reader(lines, delimiter):
                    widths[len(cells)] += 1
            return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))

        return max(_DELIMITERS, key=regularity)

    def _records(self) -> Iterator[Record]:
        reader = _reader(self._lines(), self._delimiter)
        line = 1
        try:
            for cells in reader:
                is_marker = len(cells) <= 2 and _NOT_A_ROW.fullmatch(self._delimiter.join(cells))
                if any(map(str.strip, cells)) and not is_marker:
                    yield Record(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise DataError(
                f"Line {line} of {self._path} is not valid CSV ({error}). Close its quotes, and "
                "double a quote that is part of a value."
            ) from None

    def _find_header(
        self, sample: list[Record], header_line: int | None
    ) -> tuple[Record | None, list[Record]]:
        """The record that names the columns, if any, and the sampled records below it."""
        if header_line == 0:
            return None, sample
        if header_line:
            start = next((i for i, r in enumerate(sample) if r.line == header_line), None)
            if start is None:
                raise SettingsError(f"Line {header_line} of {self._path} holds no column names.")
            return sample[start], sample[start + 1 :]

        widths = Counter(len(record.cells) for record in sample)
        usual_width = max(widths, key=lambda width: (widths[width], width))
        fullest = max(len(record.filled) for record in sample if len(record.cells) == usual_width)
        start = next(i for i, record in enumerate(sample) if 2 * len(record.filled) > fullest)
        for record in sample[:start]:
            self._leave_out(record, "a title (else give --header-line)")
        first, *below = sample[start:]
        if _looks_like_data(first, below):
            warn(f"line {first.line} looks like data, not names (else give --header-line)")
            return None, sample[start:]
        return first, below

    def _name_columns(self, body: list[Record]) -> list[str]:
        names = list(map(tidy, self._header.cells)) if self._header else [""] * len(body[0].cells)
        while not names[-1] and not any(_column(len(names) - 1, body)):
            names.pop()  # a separator at the end of each line
        names = [name or f"column{position}" for position, name in enumerate(names)]
        for name, count in Counter(name.lower() for name in names).items():
            if count > 1:
                raise DataError(
                    f"{self._path} has two columns named {name!r}. Rename one, or give "
                    "--header-line if the names are on another line (0 if there are none)."
                )
        return names


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _column(position: int, records: list[Record]) -> list[str]:
    return [record.cells[position].strip() for record in records if position < len(record.cells)]


def _looks_like_data(first: Record, below: list[Record]) -> bool:
    """Whether most of its cells recur below them, or are numbers (not years) above numbers."""
    others = [record for record in below if record.cells != first.cells or len(first.cells) == 1]
    alike = 0
    for position, cell in enumerate(map(str.strip, first.cells)):
        column = _column(position, others)
        is_figure = (
            kind_of([cell]) and kind_of([cell, *column]) and not re.fullmatch(r"(19|20)\d\d", cell)
        )
        alike += bool(cell and (is_figure or cell in column))
    return 2 * alike > len(first.filled)


def _is_units_row(body: list[Record]) -> bool:
    """Whether the first row has words, and never a number, wherever the rest have numbers."""
    if len(body) < 3:
        return False
    above_numbers, elsewhere = [], []
    for position, cell in enumerate(body[0].cells):
        column = _column(position, body[1:-1])
        if kind_of(column) == "numbers":
            above_numbers.append(cell)
        elif cell.strip():
            elsewhere.append(cell.strip() in column)
    has_units = not all(map(is_gap, above_numbers)) and not re.search(
        r"(?m)^\W*\d", "\n".join(above_numbers)
    )
    return has_units and not any(elsewhere) and 2 * len(elsewhere) < len(above_numbers) + 1


def _is_total_row(record: Record) -> bool:
    label, *figures = record.filled
    return bool(_TOTAL.fullmatch(label) and figures and kind_of(figures) == "numbers")
