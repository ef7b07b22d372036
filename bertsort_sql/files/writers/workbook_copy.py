"""A sheet and its codebook. What a cell cannot hold exactly as a value, it holds as text."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, OverlappingRange
from xlsxwriter.utility import xl_rowcol_to_cell

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import Formatted
from bertsort_sql.files.readers.workbook import CODEBOOK, Workbook
from bertsort_sql.files.writers.base import Coded, Copy, texts_of
from bertsort_sql.files.writers.codebook import Codebook
from bertsort_sql.support.progress import warn

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767
_MOST_DIGITS = 15  # Excel shows the rest as zeros
_FIRST_DAY = date(1900, 3, 1)  # before it, Excel's calendar has a day too many
_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, and a double may need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0").upper()


class WorkbookCopy(Copy):
    def write(self, batches: Iterable[Coded], path: Path) -> None:
        if len(self.table.names) + len(self.new_names) > MOST_COLUMNS:
            raise _too_large(f"more than {MOST_COLUMNS:,} columns")
        if (self.table.n_rows or 0) >= MOST_ROWS:
            raise _too_large(f"more than {MOST_ROWS:,} rows")
        source = self.table if isinstance(self.table, Workbook) else None
        if source and source.has_formulas:
            warn("the copy has the results of the sheet's formulas, not the formulas")
        with TemporaryDirectory() as scratch:
            options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            book = xlsxwriter.Workbook(path, options)
            codebook = Codebook(self.table.headings, self.new)
            data = self.rows(map(codebook.count, batches), attrgetter("cells"), _of_array)
            sheets = {_add_sheet(book, source): data, book.add_worksheet(CODEBOOK): codebook.rows()}
            formats = cache(lambda code: book.add_format({"num_format": code}))
            try:
                for sheet, rows in sheets.items():
                    for row, cells in enumerate(rows):
                        if row == MOST_ROWS:
                            raise _too_large(f"more than {MOST_ROWS:,} rows")
                        _write_row(sheet, row, cells, formats)
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None
            finally:
                for sheet in sheets:
                    sheet._opt_close()  # its scratch file, which only a whole workbook closes


def _add_sheet(book: xlsxwriter.Workbook, source: Workbook | None) -> Any:
    """Headings stay merged, which is how a reader knows that their parts stand below."""
    if source is None:
        return book.add_worksheet()
    name = source.sheet_name  # some programs write one that Excel would not take
    is_legal = 0 < len(name) < 32 and set(name).isdisjoint("[]:*?/\\'")
    sheet = book.add_worksheet(name if is_legal and name.lower() != CODEBOOK.lower() else None)
    for left, top, right, bottom in source.merged_headings:
        if (last := min(right, len(source.names))) > left:
            with suppress(OverlappingRange):
                sheet.merge_range(top - 1, left - 1, bottom - 1, last - 1, "")
    return sheet


def _write_row(sheet: Any, row: int, cells: list[Any], formats: Callable[[str], Any]) -> None:
    for place, cell in enumerate(cells):
        if cell is None or cell == "":
            continue
        if isinstance(cell, str):
            if len(cell) > LONGEST_TEXT // 2 and len(cell.encode("utf-16-le")) > 2 * LONGEST_TEXT:
                where = xl_rowcol_to_cell(row, place)
                raise _too_large(f"more than {LONGEST_TEXT:,} characters in the cell {where}")
            sheet.write_string(row, place, cell)  # never a formula, a link or a number
        elif isinstance(cell, Formatted):
            sheet.write_number(row, place, _Exact(cell.number), formats(cell.number_format))
        elif isinstance(cell, bool):
            sheet.write_boolean(row, place, cell)
        elif isinstance(cell, int | float):
            sheet.write_number(row, place, _Exact(cell))
        else:
            sheet.write_datetime(row, place, cell, formats(_FORMATS[type(cell)]))


def _too_large(excess: str) -> DataError:
    return DataError(
        f"The copy would have {excess}, which a workbook cannot hold. Write CSV or Parquet."
    )


def _of_array(array: pa.Array) -> list[Any]:
    texts = texts_of(array)
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    kind = array.type
    if pa.types.is_floating(kind):  # by its text, so that a 32-bit 0.1 stays 0.1
        return [float(t) if t and math.isfinite(float(t)) else t for t in texts]
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        return [float(t) if t and _has_few_digits(t) else t for t in texts]
    if pa.types.is_boolean(kind):
        return array.to_pylist()
    if pa.types.is_temporal(kind) and not getattr(kind, "tz", None):
        return [_moment(cell) or text for cell, text in zip(array, texts, strict=True)]
    return texts


def _has_few_digits(number: str) -> bool:
    return len(Decimal(number).as_tuple().digits) <= _MOST_DIGITS or (
        "." in number and len(number.rstrip("0").replace(".", "").lstrip("-0")) <= _MOST_DIGITS
    )


def _moment(scalar: pa.Scalar) -> date | time | None:
    """None if a cell cannot hold it. A spreadsheet counts whole milliseconds."""
    with suppress(OverflowError, ValueError):
        if pa.types.is_timestamp(scalar.type):
            scalar = scalar.cast(pa.timestamp("ms"))
        elif pa.types.is_time(scalar.type):
            scalar = scalar.cast(pa.time32("ms"))
        moment = scalar.as_py()
        if isinstance(moment, time) or (
            isinstance(moment, date) and moment.toordinal() >= _FIRST_DAY.toordinal()
        ):
            return moment
    return None
