"""A sheet gives what the same table gives as CSV."""

import zipfile
from datetime import date

import openpyxl
import pytest
import xlsxwriter

from bertsort_sql.errors import BertsortError
from bertsort_sql.files.readers import sheets
from tests.cli.command_line import run
from tests.files.reading import cells_of, columns_of, rows_of, write_xlsx

TABLE = [["id", "size", "day"], [1, "S", date(2024, 1, 2)], [2.5, "L", date(2024, 1, 3)], [3, "S"]]
EXPECTED = {"id": "numbers", "size": ["L", "S"], "day": "dates"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def test_a_table_is_found_under_a_title_and_beside_a_margin(path):
    rows = [[], ["Sales in May"], [], *TABLE, [], ["Source: the shop"]]
    assert columns_of(write_xlsx(path, rows)) == EXPECTED
    shifted = write_xlsx(path, [[None, *row] for row in rows])
    assert columns_of(shifted) == {"column0": []} | EXPECTED


def test_of_several_tables_one_must_be_named(path, capsys):
    write_xlsx(path, TABLE, Notes=[["From the shop"], ["in May"]], Empty=[])
    assert columns_of(path) == EXPECTED
    assert "only the sheet 'Answers' is read" in capsys.readouterr().err
    write_xlsx(path, TABLE, June=[["id", "size"], [1, "XL"]])
    assert columns_of(path, table="june")["size"] == ["XL"]
    for options in ({}, {"table": "July"}):
        with pytest.raises(BertsortError, match="With --sheet, name one of: 'Answers', 'June'"):
            columns_of(path, **options)


def test_errors_and_formulas_are_not_taken_for_empty_cells(path, capsys):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["size", "S"])
        sheet.write_formula(2, 0, "=NA()", None, "#N/A")
        sheet.write_formula(3, 0, '="X"&"L"', None, "XL")
    assert columns_of(path) == {"size": ["#N/A", "S", "XL"]}
    never_opened = openpyxl.Workbook()
    for row in (["size", "more"], ["S"], ["M", "=1<2"]):
        never_opened.active.append(row)
    never_opened.save(path)
    assert columns_of(path)["more"] == ["=1<2"]
    assert "formulas without results" in capsys.readouterr().err


def test_our_codebook_is_not_a_second_table(path):
    write_xlsx(path, TABLE, Codebook=[["column", "value"], ["size", "S"]])
    assert columns_of(path) == EXPECTED
    assert columns_of(path, table="Codebook") == {"column": ["size"], "value": ["S"]}


SHOWN = [
    (501, "00000", "00501"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (0.07, "0%", "7%"),
    (0.2567, "0%", "25.67%"),
    (-0.5, "0.0%;[Red]-0.0%", "-50.0%"),
    (1.1, "0.00", "1.10"),
    (12, "###0_ ", "12"),
    (1.125, "0.0", "1.125"),
    (5, '0" kg"', "5 kg"),
    (1500, '#,##0" g"', "1500 g"),
    (2.5, 'General" years"', "2.5 years"),
    (-2, "+0;-0", "-2"),
    (501, "[<=99999]00000;00000-0000", "00501"),
    (5011234, "[<=99999]00000;00000-0000", "00501-1234"),
    (3, '"Grade "0', "Grade 3"),
    (1234.5, '"$"#,##0.00', "1234.5"),
    (2500000, '0.0,,"M"', "2500000"),
    (1e-7, "0.00E+00", "1e-07"),
    (1.5, "[h]:mm", "36:00:00"),
    (1e9, "yyyy-mm-dd", "1000000000"),
]


def test_a_number_is_read_as_it_is_shown_but_never_rounded(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "cell")
        for row, (number, code, _) in enumerate(SHOWN, start=1):
            sheet.write(row, 0, number, book.add_format({"num_format": code}))
    run("encode", path, "--model=small", "--max-values=2", "-o", copy := path.with_stem("copy"))
    assert cells_of(path) == cells_of(copy) == [["cell"], *([text] for *_, text in SHOWN)]


def test_a_column_of_percentages_stays_numbers_and_one_of_zip_codes_text(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["share", "zip"])
        sheet.write_column(1, 0, [0.25, 1], book.add_format({"num_format": "0%"}))
        sheet.write_column(1, 1, [501, 10001], book.add_format({"num_format": "00000"}))
    run("encode", path, "--output", copy := path.with_suffix(".parquet"))
    assert rows_of(copy) == [["share", "zip"], [0.25, "00501"], [1, "10001"]]


def test_numbers_shown_with_different_units_keep_them_and_are_ordered_by_them(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "load")
        for row, (number, unit) in enumerate([(2, "kg"), (750, "g"), (1, "kg")], start=1):
            sheet.write(row, 0, number, book.add_format({"num_format": f'0" {unit}"'}))
    run("encode", path, "--output", copy := path.with_suffix(".parquet"))
    assert rows_of(copy)[1:] == [["2 kg", 2], ["750 g", 0], ["1 kg", 1]]


def test_a_merged_cell_fills_the_data_that_it_covers(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:C1", "Stock in May")
        sheet.merge_range("A2:A3", "id")
        sheet.merge_range("B2:C2", "Size")
        sheet.write_row("B3", ["shirt", "coat"])
        sheet.write_column("A4", [1, 2, 3])
        sheet.merge_range("B4:C5", "M")
        sheet.merge_range("B6:B7", "L")
        sheet.merge_range("A9:C9", "Source: the shop")
        sheet.merge_range("A11:B12", "")
    assert cells_of(path) == [
        ["id", "Size: shirt", "Size: coat"],
        ["1", "M", "M"],
        ["2", "M", "M"],
        ["3", "L", ""],
        ["", "L", ""],
        ["", "", ""],
    ]
    assert columns_of(path)["id"] == "numbers"


def test_our_copy_of_a_merged_heading_is_read_as_the_original_is(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:E1", "Stock")
        sheet.merge_range("A2:A3", "id")
        sheet.merge_range("B2:C2", "Size")
        sheet.write_row("B3", ["shirt", "coat"])
        for row, cells in enumerate([[1, "S", "M"], [2, "M", "L"], [3, "L", "S"]], start=3):
            sheet.write_row(row, 0, cells)
    run("encode", path, "--model=small", "--output", copy := path.with_stem("copy"))
    assert [row[:3] for row in cells_of(copy)] == cells_of(path)


def test_a_failed_formula_is_a_non_answer(path):
    write_xlsx(path, [["load"], ["2 kg"], ["#VALUE!"], ["1 kg"], ["#NAME?"], ["3 kg"]])
    run("encode", path, "--output", copy := path.with_suffix(".csv"))
    assert [code for _, code in rows_of(copy)[1:]] == ["1", "", "0", "", "2"]


def rewritten(path, replacements):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for old, new in replacements.items():
            assert any(old in part for part in parts.values())
            parts = {name: part.replace(old, new) for name, part in parts.items()}
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


USUAL, STRICT = b"schemas.openxmlformats.org/", b"purl.oclc.org/ooxml/"


@pytest.mark.parametrize(
    "replacements",
    [
        {b'ref="A1:C4"': b'ref="A1"'},
        {b'<color theme="1"/>': b'<color rgb="red"/>'},
        {
            USUAL + b"spreadsheetml/2006/main": STRICT + b"spreadsheetml/main",
            USUAL + b"officeDocument/2006/relationships": STRICT + b"officeDocument/relationships",
        },
    ],
    ids=["wrong dimension", "wrong font", "strict"],
)
def test_other_programs_workbooks_are_read(path, replacements):
    assert columns_of(rewritten(write_xlsx(path, TABLE), replacements)) == EXPECTED


def test_a_workbook_that_would_fill_the_memory_is_refused(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "size")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(BertsortError, match="reaches row 1,048,576 and column 16,384"):
        columns_of(path)
    with zipfile.ZipFile(
        write_xlsx(path, TABLE), "a", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/padding.xml", bytes(2**26 + 1))
    with pytest.raises(BertsortError, match="unpacks to more than 64 MiB"):
        columns_of(path)


def test_a_long_text_counts_once_for_each_cell_that_shares_it(path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_BYTES", 2**20)
    assert columns_of(write_xlsx(path, [["id", "note"], [1, "a" * 30_000]]))
    with pytest.raises(BertsortError, match="more than 1 MiB of text"):
        columns_of(write_xlsx(path, [["id", "note"]] + [[1, "a" * 30_000]] * 40))


def test_a_damaged_or_empty_workbook_is_refused(path):
    path.write_bytes(write_xlsx(path, TABLE).read_bytes()[:900])
    with pytest.raises(BertsortError, match="or is damaged"):
        columns_of(path)
    rewritten(write_xlsx(path, TABLE), {b"</sheetData>": b""})
    with pytest.raises(BertsortError, match="Save the workbook again"):
        columns_of(path)
    with pytest.raises(BertsortError, match="is empty"):
        columns_of(write_xlsx(path, []))
