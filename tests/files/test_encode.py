"""`bertsort-sql encode`, on columns that rules read."""

import json
import tempfile
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bertsort_sql.files.readers import grid
from bertsort_sql.files.writers import workbook_copy
from bertsort_sql.files.writers.parquet_copy import OTHER_LINES
from tests.cli.command_line import refusal, run
from tests.files.reading import rows_of, texts_of, write_csv, write_xlsx

FORMATS = ["csv", "xlsx", "parquet"]
AWKWARD = [
    "007",
    "NA",
    "1.10",
    "12345678901234567890",
    "",
    " a ",
    "a\r\nb",
    "a\rb",
    "=1+1",
    "<r>&</r>",
]
LOADS = {"2 kg": "1", "500 g": "0", "10 kg": "2", "?": "", "": ""}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, rows):
    if path.suffix != ".parquet":
        return (write_csv if path.suffix == ".csv" else write_xlsx)(path, rows)
    columns = [pa.array(column, pa.string()) for column in zip(*rows[1:], strict=True)]
    pq.write_table(pa.table(columns, rows[0]), path)
    return path


def check_round_trip(folder, notes, source, output):
    loads = list(LOADS) * len(notes)
    rows = [["load", "note"], *map(list, zip(loads, notes * len(LOADS), strict=True))]
    source, output = write(folder / f"in.{source}", rows), folder / f"out.{output}"
    run("encode", source, "load", "--output", output, "--header-line=1", "--header-rows=1")
    expected = [[*row, LOADS.get(row[0], "load_ord")] for row in rows]
    assert texts_of(output) == expected


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("output", FORMATS)
def test_every_cell_comes_out_as_it_went_in(tmp_path, source, output):
    check_round_trip(tmp_path, AWKWARD, source, output)


@settings(max_examples=15)
@given(
    st.lists(st.text("a0 ,;\t\"'\r\n=_x<é\\", min_size=1), min_size=1, max_size=4),
    st.sampled_from(FORMATS),
    st.sampled_from(FORMATS),
)
def test_any_text_comes_out_as_it_went_in(notes, source, output):
    with tempfile.TemporaryDirectory() as folder:
        check_round_trip(Path(folder), notes, source, output)


SURVEY = [
    ["Parcels in May", "", "", ""],
    ["ID", "load", "load", "load_ord"],
    ["", "Response", "Response", ""],
    ["1", "2 kg", "500 g", "4"],
    ["", "", "", ""],
    ["2", "10 kg", "10 kg", "5"],
    ["3", "500 g", "2 kg", "6"],
    ["Total", "", "", "15"],
]


@pytest.mark.parametrize("output", ["csv", "xlsx"])
def test_lines_that_are_not_data_stay_and_get_no_code(output):
    run("encode", write_csv(Path("in.csv"), SURVEY, delimiter=";"), "--output", f"out.{output}")
    rows = texts_of(Path(f"out.{output}"))
    assert [row[:4] for row in rows] == SURVEY
    assert [",".join(row[4:]) for row in rows] == [
        ",",
        "load_ord_2,load_2_ord",
        ",",
        "1,0",
        ",",
        "2,2",
        "0,1",
        ",",
    ]


def test_parquet_keeps_those_lines_in_its_metadata():
    run("encode", write_csv(Path("in.csv"), SURVEY), "--output=out.parquet")
    assert texts_of(Path("out.parquet"))[:2] == [
        ["ID", "load", "load_2", "load_ord", "load_ord_2", "load_2_ord"],
        ["1", "2 kg", "500 g", "4", "1", "0"],
    ]
    kept = json.loads(pq.read_metadata("out.parquet").metadata[OTHER_LINES.encode()])
    assert kept == {str(number): SURVEY[number - 1] for number in (1, 2, 3, 8)}


def test_a_blank_line_of_a_single_column_is_a_row():
    Path("in.csv").write_text("load\n2 kg\n\n1 kg\n3 kg\n")
    run("encode", "in.csv", "--output=out.csv")
    assert Path("out.csv").read_text() == "load,load_ord\n2 kg,1\n,\n1 kg,0\n3 kg,2\n"


def test_a_byte_order_mark_stays_and_the_extension_picks_the_separator():
    Path("in.csv").write_text("load;price\r\n2 kg;1,5\r\n1 kg;2\r\n", "utf-8-sig", newline="")
    run("encode", "in.csv", "load", "--output=out.tsv")
    expected = "\ufeffload\tprice\tload_ord\n2 kg\t1,5\t1\n1 kg\t2\t0\n"
    assert Path("out.tsv").read_bytes() == expected.encode()


def test_rows_keep_their_order_across_batches(monkeypatch):
    monkeypatch.setattr(grid, "_BYTES_A_COLUMN", 0)
    rows = [["id", "load", "n"], *([str(n), f"{n * n % 7} kg", "2"] for n in range(100))]
    rows.append(["Total", "", "200"])
    run("encode", write_csv(Path("in.csv"), rows), "--output=out.csv")
    codes = {"load": "load_ord", "0 kg": "0", "1 kg": "1", "2 kg": "2", "4 kg": "3", "": ""}
    assert rows_of(Path("out.csv")) == [[*row, codes[row[1]]] for row in rows]


TYPED = {
    "load": pa.array(["2 kg", "500 g"]).dictionary_encode(),
    "id": pa.array([2**62 + 1, 7]),
    "price": pa.array([Decimal("1.10"), None], pa.decimal128(5, 2)),
    "share": pa.array([0.1 + 0.2, float("inf")]),
    "single": pa.array([0.1, 2], pa.float32()),
    "is_late": pa.array([True, False]),
    "day": pa.array([date(2024, 2, 29), date(1850, 1, 1)]),
    "at": pa.array([datetime(2024, 1, 1, 1, 2, 3), datetime(2024, 1, 1, microsecond=7)]),
    "zoned": pa.array([datetime(2024, 1, 1, tzinfo=UTC), None]),
    "clock": pa.array([time(9, 30), None]),
    "tags": pa.array([["a"], []]),
}


def test_parquet_keeps_its_types_and_a_workbook_those_that_it_can():
    pq.write_table(pa.table(TYPED), "in.parquet")
    run("encode", "in.parquet", "load", "--output=out.parquet")
    assert pq.read_table("out.parquet").drop_columns("load_ord") == pq.read_table("in.parquet")
    run("encode", "in.parquet", "load", "--output=out.xlsx")
    assert {name: cells for name, *cells in zip(*rows_of(Path("out.xlsx")), strict=True)} == {
        "load": ["2 kg", "500 g"],
        "id": ["4611686018427387905", 7],
        "price": [1.1, None],
        "share": [0.1 + 0.2, "inf"],
        "single": [0.1, 2],
        "is_late": [True, False],
        "day": [datetime(2024, 2, 29), "1850-01-01"],
        "at": [datetime(2024, 1, 1, 1, 2, 3), "2024-01-01 00:00:00.000007"],
        "zoned": ["2024-01-01 00:00:00+00", None],
        "clock": [time(9, 30), None],
        "tags": ["[a]", "[]"],
        "load_ord": [1, 0],
    }


def test_a_workbook_keeps_its_types_and_no_text_becomes_a_formula():
    rows = [
        ["load", "id", "price", "day", "is_late", "=mixed()"],
        ["2 kg", 1, 1.5, datetime(2024, 1, 1, 12), True, "=1+1"],
        ["1 kg", 2, 2, datetime(2024, 1, 2), False, 7],
    ]
    write_xlsx(Path("in.xlsx"), rows)
    run("encode", "in.xlsx", "load", "--output=out.xlsx")
    assert [row[:-1] for row in rows_of(Path("out.xlsx"))] == rows
    sheet = openpyxl.load_workbook("out.xlsx")["Answers"]
    assert sheet["F1"].data_type == sheet["F2"].data_type == "s"
    run("encode", "in.xlsx", "load", "--output=out.parquet")
    assert rows_of(Path("out.parquet"))[2] == [*rows[2][:-1], "7", 0]


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_a_failure_leaves_every_file_as_it_was(monkeypatch):
    write_csv(Path("in.csv"), [["load", "note"], ["1 kg", "1"], ["2 kg", "😀" * 16_384]])
    write_csv(Path("long.csv"), [["load"], ["1 kg"], ["2 kg"], ["3 kg"], ["4 kg"]])
    Path("out.xlsx").write_text("earlier")
    Path("link.csv").hardlink_to("in.csv")
    monkeypatch.setattr(workbook_copy, "MOST_ROWS", 4)
    before = files()
    mistakes = {
        ("in.csv", "-oout.xlsx", "--seed=ranks.csv"): "32,767 characters in the cell B3",
        ("long.csv", "-oout.xlsx"): "more than 4 rows",
        ("in.csv", "-oin.csv"): "is both the file to read and --output",
        ("in.csv", "-olink.csv"): "is both the file to read and --output",
        ("in.csv", "-oa.csv", "--seed=a.csv"): "is both --output and --seed",
        ("in.csv", "-oout.json"): "Its extension picks the format",
        ("in.csv", "-oin.csv/out.csv"): "Cannot write",
        ("in.csv", "laod", "-oout.csv"): "Did you mean 'load'?",
    }
    for arguments, cause in mistakes.items():
        assert cause in refusal("encode", *arguments)
    assert files() == before


def codes(path="out.csv"):
    return [",".join(row[len(row) // 2 :]) for row in rows_of(Path(path))[1:]]


def test_columns_share_a_scale_unless_told_not_to():
    Path("in.csv").write_text("shirt,coat\nS,S\nM,L\nL,L\nXL,XL\n")
    assert "    also: " in run("encode", "in.csv", "--output=out.csv")
    assert codes()[-1] == "3,3"
    run("encode", "in.csv", "--output=out.csv", "--no-share-scales")
    assert codes()[-1] == "3,2"


def test_a_seed_keeps_its_ranks_for_next_months_file():
    Path("may.csv").write_text("load\n1 kg\n3 kg\n5 kg\n")
    run("encode", "may.csv", "--output=out.csv", "--seed=ranks.csv")
    write_xlsx(Path("june.xlsx"), [["Load"], ["5 kg"], ["2 kg"], ["3 KG"]])
    run("encode", "june.xlsx", "--output=out.csv", "--seed=ranks.csv")
    assert codes() == ["2", "0.5", "1"]
    assert "is up to date" in run("fit", "june.xlsx", "--seed=ranks.csv", "--check")


def seed_with_headings():
    """As `init` leaves one, with ranks that a new fit of the file would not give."""
    Path("may.csv").write_text("net_load,size\n1 kg,XS\n3 kg,S\n5 kg,M\n7 kg,L\n")
    run("fit", "may.csv", "--seed=ranks.csv")
    meta = "{bertsort: {headings: {net_load: Net Load}}}"
    Path("ranks.yml").write_text(f"seeds: [{{name: ranks, meta: {meta}}}]")
    return Path("ranks.csv").read_text()


@pytest.mark.parametrize("heading", ["Net Load", "NET LOAD", "net_load"])
@pytest.mark.parametrize("named", [[], ["{}"], ["net_load"]])
def test_a_column_gets_the_ranks_that_a_seed_has_under_its_plain_name(heading, named):
    before = seed_with_headings()
    Path("june.csv").write_text(f"{heading}\n7 kg\n3 kg\n5 kg\n")
    columns = [name.format(heading) for name in named]
    run("encode", "june.csv", *columns, "--output=out.csv", "--seed=ranks.csv")
    assert [row[1] for row in rows_of(Path("out.csv"))] == [f"{heading}_ord", "3", "1", "2"]
    assert Path("ranks.csv").read_text() == before


def test_a_scale_may_name_a_heading_and_the_review_page_has_the_seeds_name():
    seed_with_headings()
    Path("june.csv").write_text("Net Load,tare\n" + "7 kg,1 kg\n" * 4321 + "3 kg,5 kg\n")
    options = ["--seed=ranks.csv", "--review=page.html"]
    run("encode", "june.csv", "Net Load", "--output=out.csv", *options)
    page = Path("page.html").read_text("utf-8")
    assert ("net_load" in page, "Net Load" in page, "4321" in page) == (True, False, True)

    run("encode", "june.csv", "--output=out.csv", "--scale=mass=Net Load,tare", *options)
    assert codes()[-1] == "1,2"


def test_an_overrides_file_corrects_encode_and_fit():
    Path("in.csv").write_text("load,size\n1 kg,S\n3 kg,M\n5 kg,L\n")
    Path("mine.csv").write_text(
        "column_name,value,rank,decision\nsize,,,not a scale\n"
        "load,5 kg,0,corrected\nload,3 kg,1,corrected\nload,1 kg,,corrected\n"
    )
    run("encode", "in.csv", "--output=out.csv", "--overrides=mine.csv")
    assert [row[2:] for row in rows_of(Path("out.csv"))] == [["load_ord"], [""], ["1"], ["0"]]
    assert "5 kg < 3 kg" in run("fit", "in.csv", "--seed=ranks.csv", "--overrides=mine.csv")


def test_the_review_page_is_written_beside_the_copy():
    Path("in.csv").write_text("load\n" + "1 kg\n3 kg\n" * 321 + "5 kg\n")
    run("encode", "in.csv", "--output=out.csv", "--review=page.html", "--seed=ranks.csv")
    run("report", "ranks.csv", "--data=in.csv", "--output=again.html")
    assert all("321" in Path(page).read_text("utf-8") for page in ("page.html", "again.html"))


def test_a_table_with_no_rows_or_no_scale_is_copied():
    for content in ("id,load\n", "id,price\n1,1.10\n2,7\n"):
        Path("in.csv").write_text(content)
        assert "with 0 columns of codes" in run("encode", "in.csv", "--output=out.csv")
        assert Path("out.csv").read_text() == content
