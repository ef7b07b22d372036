"""The rows of a command's FILE_OR_TABLE, in memory."""

import re
from collections.abc import Sequence

import pyarrow as pa

from bertsort_sql.api.drift.expectations import expectations
from bertsort_sql.api.drift.rereading import as_at_the_fit
from bertsort_sql.api.frames import Frame
from bertsort_sql.cli.options import open_if_file
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.dbt.warehouse import read_through_dbt
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.files.typed_rows import has_types, read_file
from bertsort_sql.lookup import Scan
from bertsort_sql.lookup.request import find_name
from bertsort_sql.ordering import SortSettings
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.support.sql_types import kind_of
from bertsort_sql.tables.manifest import FittedColumn, Manifest
from bertsort_sql.tables.saved_fit import SavedFit


def read_rows(source: str, reading: ReadOptions, dbt: DbtOptions) -> pa.Table:
    """With the types that `init` would give."""
    file = open_if_file(source, reading)
    return read_file(file, _limits()) if file else read_through_dbt(source, dbt)


def read_for_fits(
    source: str, reading: ReadOptions, dbt: DbtOptions, fits: Sequence[SavedFit]
) -> tuple[list[Frame], bool]:
    """The rows as each fit would have got them, and whether the source has types of its own.

    A column that was text stays text, though a later file may hold only digits in it.
    """
    if file := open_if_file(source, reading):
        found = (pair for fit in fits for pair in _fitted_as(file.names, fit.manifest).items())
        texts = [name for name, column in found if kind_of(column.sql_type) == "text"]
        rows = read_file(file, _limits(), texts)
    else:
        rows = read_through_dbt(source, dbt)
    return [_frame_for(fit, rows, file) for fit in fits], not file or has_types(file)


def _limits() -> Scan:
    settings = SortSettings()
    return Scan(settings.max_values, settings.max_value_length)


def _frame_for(fit: SavedFit, rows: pa.Table, file: TableFile | None) -> Frame:
    fitted = _fitted_as(rows.column_names, fit.manifest)
    columns = {column.name: rows[name] for name, column in fitted.items()}
    # Only TableEncoder counts its rows. A fit from `init` has had our own reader.
    if file and not has_types(file) and fit.manifest.n_rows is not None:
        allows_commas = isinstance(file, CsvFile) and file.delimiter != ","
        for expected in expectations(fit):
            if (name := expected.column.name) in columns:
                columns[name] = as_at_the_fit(columns[name], expected, allows_commas)
    return Frame.of(pa.table(columns) if columns else rows)


def _fitted_as(names: list[str], manifest: Manifest) -> dict[str, FittedColumn]:
    """For each of the source's columns that the fit has, that column."""
    if not manifest.has_names and len(names) == len(manifest.columns):
        return dict(zip(names, manifest.columns, strict=True))
    found: dict[str, FittedColumn] = {}
    own, unnamed = frozenset(names), [it for at, it in enumerate(names) if it == f"column{at}"]
    for column in manifest.columns:
        spellings = [column.heading or column.name, column.name, _as_we_read(column.name)]
        for spelling in spellings if tidy(column.name) else [column.name, *unnamed]:
            if (name := find_name(spelling, own)) is not None and name not in found:
                found[name] = column
                break
    return found


def _as_we_read(name: str) -> str:
    """What our reader calls a heading that pandas has named so.

    >>> [_as_we_read(name) for name in ("Qty ", "Unnamed: 24", "Amount.1")]
    ['Qty', 'column24', 'Amount_2']
    """
    name = re.sub("^Unnamed: ([0-9]+)$", r"column\1", name)
    repeat = re.fullmatch("(.+)[.]([0-9]+)", name)
    return f"{tidy(repeat[1])}_{int(repeat[2]) + 1}" if repeat else tidy(name)
