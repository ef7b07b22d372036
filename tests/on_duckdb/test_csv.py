"""CSV files as people and spreadsheets save them: the clean result, or a refusal that says why."""

import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import BertsortError
from bertsort_sql.lookup.observing import Scan
from bertsort_sql.readers.csv_columns import read_columns
from bertsort_sql.readers.csv_file import CsvFile, CsvOptions

CLEAN = "id,size,price\n1,très grand,1.5\n2,petit,20\n3,petit,7\n4,,8\n"
EXPECTED = {"id": "numbers", "size": ["petit", "très grand"], "price": "numbers"}


def read(content, limits=Scan(60, 300), **options):  # noqa: B008
    """Each text column's values, and the kind of each other column."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        types, observed = read_columns(CsvFile(path, CsvOptions(**options)), limits)
    return {n: observed[n].values if kind == "VARCHAR" else kind for n, kind in types.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("20", "n/a"),
        "sep=|\n" + CLEAN.replace(",", "|"),
    ],
)
def test_other_ways_to_save_it_give_the_same_columns(content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("Sales report,,\n\n" + CLEAN, "line 1 is left out as a title"),
        (CLEAN + CLEAN, "line 6 is left out as the header again"),
        (CLEAN + "Total,,36.5\n", "line 6 is left out as a total"),
        (CLEAN + "Source: the shop\n", "line 6 is left out as a remark"),
        (CLEAN.replace("\n", "\nno.,,EUR\n", 1), "line 2 is left out as units"),
    ],
)
def test_a_line_that_is_not_data_is_left_out_aloud(content, warning, capsys):
    assert read(content) == EXPECTED
    assert warning in capsys.readouterr().err


def test_a_missing_header_is_noticed(capsys):
    assert read(CLEAN.partition("\n")[2])["column1"] == EXPECTED["size"]
    assert "line 1 looks like data" in capsys.readouterr().err


def test_options_settle_what_a_file_leaves_open():
    assert read(CLEAN.encode("cp1252"), encoding="cp1252") == EXPECTED
    assert read("a,b,c\n" + CLEAN, header_line=2) == EXPECTED
    assert read("size\n1,5 l\n2,5 l\n", delimiter=";") == {"size": ["1,5 l", "2,5 l"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (CLEAN.encode("cp1252"), "Line 2 .* is not utf-8. Name its encoding"),
        (CLEAN + "5,big, really,9\n", "Line 6 .* has 4 fields"),
        (CLEAN + '5,"big,9\n', "Line 6 .* is not valid CSV"),
        (CLEAN.replace("price", "Size"), "two columns named 'size'"),
        ('[{"size": "S"}]', "looks like JSON"),
    ],
)
def test_an_unreadable_file_is_refused(content, message):
    with pytest.raises(BertsortError, match=message):
        read(content)


def test_reading_stops_collecting_soon_after_the_limit():
    content = "code\n" + "".join(f"c{number}-{'x' * 30}\n" for number in range(20_000))
    values = read(content, Scan(60, 10))["code"]
    assert 60 < len(values) < 5000
    assert max(map(len, values)) == 11


@given(st.lists(st.text("ab,;\t|\"'\\\n{<é", min_size=1).filter(str.strip), min_size=1, max_size=8))
def test_any_quoted_value_is_read_as_written(values):
    text = io.StringIO()
    rows = [("id", "size", "price"), *((i, value, 1.5) for i, value in enumerate(values))]
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    assert read(text.getvalue())["size"] == sorted(set(values))
