"""A table on a sheet of an xlsx workbook."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from bertsort_sql.errors import BertsortError, DataError, SettingsError
from bertsort_sql.files.readers.arrays import TEXT, Formatted, as_array, common_type, text_of
from bertsort_sql.files.readers.base import Batch, Line, Role
from bertsort_sql.files.readers.grid import GridFile
from bertsort_sql.files.readers.options import READ_FORMATS, ReadOptions
from bertsort_sql.files.readers.sheets import Sheets
from bertsort_sql.lookup import Scan
from bertsort_sql.support.progress import warn

CODEBOOK = "Codebook"  # the sheet that `encode` adds


class Workbook(GridFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        try:
            with path.open("rb") as file:
                sheets = Sheets(file, path)
                self.sheet_name = _choose_sheet(sheets, options.table, path)
                self._rows = list(sheets.rows(self.sheet_name))
        except BertsortError:
            raise
        except Exception as error:  # openpyxl has no errors of its own
            fix = f"Save the workbook again, or give {READ_FORMATS}."
            raise DataError(f"Cannot read {path} as xlsx: {error}. {fix}") from None
        if sheets.lacks_results:
            warn(f"{path.name} has formulas without results, read as text: open it and save it")
        self.has_formulas, self._width = sheets.has_formulas, max(map(len, self._rows), default=0)
        self._joined = {top for left, top, right, _ in sheets.merged if right > left}
        super().__init__(path, options)
        self.merged_headings = [it for it in sheets.merged if it[3] < self._first_line]
        for bounds in sheets.merged:
            self._spread(*bounds)
        while not self._rows[-1]:  # empty merged cells below the table
            self._rows.pop()

    def _spread(self, left: int, top: int, right: int, bottom: int) -> None:
        """A merged cell fills the data that it covers. One as wide as the table is a remark."""
        if top >= self._first_line and (cell := self._rows[top - 1][left - 1 : left]):
            right = left if right - left + 1 >= self._width else min(right, self._width)
            for row in self._rows[top - 1 : bottom]:
                row += [None] * (right - len(row))
                row[left - 1 : right] = cell * (right - left + 1)

    def _lines(self) -> Iterator[Line]:
        for number, row in enumerate(self._rows, start=1):
            cells = row + [None] * (self._width - len(row))
            texts = [cell if type(cell) is str else text_of(cell) for cell in cells]
            yield Line(number, texts, cells, Role.DATA, number in self._joined)

    def column_types(self, limits: Scan) -> dict[str, str]:
        """25% is a number where its whole column is."""
        kinds = super().column_types(limits)
        pairs = zip(self.names, self._arrow_types, strict=True)
        return kinds | {name: "numbers" for name, own in pairs if pa.types.is_floating(own)}

    def typed(self, batch: Batch) -> pa.RecordBatch:
        rows = [line.cells for line in batch.lines or [] if line.role is Role.DATA]
        types = enumerate(self._arrow_types)
        return pa.record_batch([as_array([r[at] for r in rows], t) for at, t in types], self.names)

    @cached_property
    def _arrow_types(self) -> list[pa.DataType]:
        """Known once its columns have been read."""
        rows = enumerate(self._rows[self._first_line - 1 :], self._first_line)
        data = [row for number, row in rows if number not in self._asides]
        return [_type_of([row[at] for row in data if at < len(row)]) for at in range(self._width)]


def _type_of(cells: list[Any]) -> pa.DataType:
    """500 g beside 2 kg is text, as their numbers alone would mislead."""
    texts = {cell.text for cell in cells if type(cell) is Formatted}
    units = {"".join(filter(str.isalpha, text)) for text in texts}
    return TEXT if len(units) > 1 else common_type(set(map(type, cells)))


def _choose_sheet(sheets: Sheets, wanted: str | None, path: Path) -> str:
    names = [name for name in sheets.shown if name != CODEBOOK] or sheets.shown
    if wanted:
        names = [name for name in sheets.parts if name.lower() == wanted.lower()]
    # Beside a table, a workbook often has an empty sheet, or one column of notes.
    starts = {name: list(islice(sheets.rows(name), 1000)) for name in names if len(names) > 1}
    filled = [name for name, rows in starts.items() if rows]
    tables = [name for name in filled if min(len(starts[name]), max(map(len, starts[name]))) > 1]
    choices = tables or filled or names[:1]
    if len(choices) != 1:
        problem = "has several sheets with a table" if choices else f"has no sheet '{wanted}'"
        listed = ", ".join(map(repr, choices or sheets.parts))
        raise SettingsError(f"{path} {problem}. With --sheet, name one of: {listed}.")
    if len(filled) > 1:
        warn(f"of {path.name}, only the sheet {choices[0]!r} is read (else give --sheet)")
    return choices[0]
