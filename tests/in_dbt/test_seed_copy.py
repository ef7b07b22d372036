"""From `init`'s file to dbt's table, every cell keeps its text or its exact value."""

from datetime import date

import duckdb
import pytest
import xlsxwriter

from bertsort_sql.files.readers.table_file import open_table
from bertsort_sql.files.typed_rows import TEXTS, load_copy
from tests.files.reading import LIMITS, write_csv


def copied(path):
    table, connection = open_table(path), duckdb.connect()
    types = table.column_types(LIMITS)
    cells = load_copy(connection, table, {name: name for name in types}, types, LIMITS)
    return [cell for (cell,) in connection.sql(f"select {cells['cell']} from {TEXTS}").fetchall()]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "NA", "-3"], [1, None, -3]),
        (["1", "", "#DIV/0!"], [1, None, None]),
        (["7.50", "20", "1.25"], [7.5, 20, 1.25]),
        (["5.0", "4.25", "1e-05", "inf"], [5, 4.25, 1e-5, float("inf")]),
        (["0.30000000000000004", "0.10000000000000001"], [0.1 + 0.2, 0.1]),
        (["2024-02-29", "N/A"], [date(2024, 2, 29), None]),
        (["3.10", "3.9"], None),
        (["428", "428.0"], None),
        (["1234E5", "7E10"], None),
        (["0.12345678901234567891", "1"], None),
        (["9007199254740993", "0.5"], None),
        (["1e-400", "1"], None),
        (["2", "None", "1"], None),
        (["2", "-", "1"], None),
        (["2", "NA", "?"], None),
        (["2", "NA", ""], ["2", "NA", None]),
    ],
)
def test_a_column_gets_a_type_only_if_that_loses_nothing(tmp_path, cells, values):
    path = write_csv(tmp_path / "rows.csv", [["n", "cell"], *enumerate(cells)])
    assert copied(path) == (values or cells)


def test_a_sheets_percentages_are_numbers(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "rows.xlsx") as book:
        percent = book.add_format({"num_format": "0%"})
        book.add_worksheet().write_column(0, 0, ["cell", 0.25, 1], percent)
    assert copied(path) == [0.25, 1]
