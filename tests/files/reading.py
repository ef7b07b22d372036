import csv

import openpyxl
import pyarrow.parquet as pq
import xlsxwriter
from openpyxl.utils.escape import unescape

from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.files.readers.table_file import open_table
from bertsort_sql.files.writers.base import texts_of as texts_in
from bertsort_sql.lookup import Scan

LIMITS = Scan(60, 300)


def columns_of(path, limits=LIMITS, **options):
    """Each text column's values, and the kind of each other column."""
    table = open_table(path, ReadOptions(**options))
    types = table.column_types(limits)
    observed = table.observe(dict.fromkeys(types, limits))
    return {n: observed[n].values if kind == "VARCHAR" else kind for n, kind in types.items()}


def cells_of(path, **options):
    """The names and the rows of data, as the package reads them."""
    table = open_table(path, ReadOptions(**options))
    columns = [map(texts_in, batch.data.columns) for batch in table.batches()]
    rows = [[cell or "" for cell in row] for own in columns for row in zip(*own, strict=True)]
    return [table.names, *rows]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_xlsx(path, rows, **more_sheets):
    """Text stays text, as when it is typed after an apostrophe."""
    options = {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(path, options) as book:
        for name, own in {"Answers": rows, **more_sheets}.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(own):
                sheet.write_row(number, 0, row)
    return path


def rows_of(path):
    """The file's cells, by a reader other than the package's own."""
    if path.suffix == ".parquet":
        table = pq.ParquetFile(path).read()
        return [
            table.column_names,
            *map(list, zip(*(c.to_pylist() for c in table.columns), strict=True)),
        ]
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [[unescape(c) if isinstance(c, str) else c for c in row] for row in rows]
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def texts_of(path):
    return [
        [
            "" if cell is None else f"{cell:g}" if isinstance(cell, int | float) else cell
            for cell in row
        ]
        for row in rows_of(path)
    ]
