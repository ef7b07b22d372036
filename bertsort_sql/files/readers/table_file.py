"""Opens a user's table, whatever kind of file holds it."""

import zipfile
from pathlib import Path

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.labelled_file import open_labelled
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.files.readers.typed_file import DatabaseTable, ParquetFile


def open_table(path: Path, options: ReadOptions | None = None) -> TableFile:
    """By the file's content, whatever its name."""
    options, start = options or ReadOptions(), _start_of(path)
    if start[8:12] == b"DUCK":
        return DatabaseTable(path, options.table)
    if start.startswith(b"PK") and zipfile.is_zipfile(path):
        from bertsort_sql.files.readers.workbook import Workbook  # slow to import

        return Workbook(path, options)
    if options.table is not None:
        raise SettingsError(
            f"{path} is not a DuckDB database or a workbook, so leave out the table "
            f"'{options.table}'."
        )
    if start.startswith(b"PAR1"):
        return ParquetFile(path)
    may_be_labelled = b"\0" in start or b"SPSSPORT" in start  # a portable file is all text
    return (may_be_labelled and open_labelled(path, options.encoding)) or CsvFile(path, options)


def _start_of(path: Path) -> bytes:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise DataError(f"{path} is a pipe or a device, which cannot be read twice. Give a file.")
    try:
        with path.open("rb") as file:
            return file.read(4096)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Give the path of a file.") from None
