"""Any table, saved in any way that is read, comes back with the same rows and cells."""

import csv
import random
from functools import partial

import duckdb
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers import typed_file
from tests.files.reading import cells_of, columns_of, write_csv, write_xlsx

# Each of these invites a guess.
NAMES = ["id", "user", "size", "Q1", "How often, if ever?", "amount", "maker", "note"]
POOLS = [
    ["S", "M", "L", "XL", ""],
    ["1", "2", "3", "10", "250"],
    ["007", "250.10", "250.1", "2310009E13", "12345678901234567890", "-0"],
    ["1,5", "2,25", "1.000,5"],
    ["Total", "Sum", "Shell", "Null", "NA", "None", "#N/A", "unknown"],
    ["user_1", "user_2", "User 3", "Q1_a", "size_4"],
    ["a; b", "a, b", "a|b", "a\tb", 'a "b"', "it's", "'a'", " a", "a\nb", "a\r\nb", "a\\"],
    ["=1+1", "<b>&amp;</b>", "_x0041_", "# 1", "{a}", "sep=;", "Note: a b c d"],
    ["très élevé", "à peu près", "plutôt faible"],
    ["2024-02-29", "01/02/2024", "25:00:00", "25%"],
]


def any_table(seed):
    draw = random.Random(seed)
    names = draw.sample(NAMES, draw.randint(1, 6))
    pools = [draw.choice(POOLS) for _ in names]
    n_rows = draw.choice([1, 2, 5, 30, 250])
    rows = ([draw.choice(pool) for pool in pools] for _ in range(n_rows))
    return [names, *(row if any(row) else ["S"] * len(row) for row in rows)]


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def as_inline_xlsx(path, rows):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write_string(number, place, cell)


def as_duckdb(path, rows):
    with duckdb.connect(path) as connection:
        connection.from_df(frame(rows)).create("answers")


def as_labelled(kind, path, rows):
    """These formats take few names."""
    rows[0] = [f"V{place}" for place in range(len(rows[0]))]
    getattr(pyreadstat, f"write_{kind}")(frame(rows), path)


WAYS = {
    "commas": write_csv,
    "semicolons in cp1252": partial(write_csv, encoding="cp1252", delimiter=";"),
    "tabs in UTF-16": partial(write_csv, encoding="utf-16", delimiter="\t"),
    "bars with a mark": partial(write_csv, encoding="utf-8-sig", delimiter="|"),
    "all quoted": partial(write_csv, quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "xlsx": write_xlsx,
    "xlsx with inline text": as_inline_xlsx,
    "parquet": lambda path, rows: frame(rows).to_parquet(path),
    "duckdb": as_duckdb,
    **{kind: partial(as_labelled, kind) for kind in ("sav", "dta", "xport")},
}
# A CSV file leaves the most to be guessed, a sheet only its header, and the others nothing.
N_TABLES = {"xlsx": 30, "xlsx with inline text": 10, "duckdb": 4}
N_TABLES |= dict.fromkeys(["parquet", "sav", "dta", "xport"], 10)


@pytest.mark.parametrize("way", WAYS)
def test_any_table_comes_back_whole(way, tmp_path):
    n_tables, n_questions = N_TABLES.get(way, 60), 0
    for seed in range(n_tables):
        rows, path = any_table(seed), tmp_path / f"table{seed}.data"
        WAYS[way](path, rows)
        try:
            found = cells_of(path)
        except DataError as error:
            found, n_questions = answered(str(error), path, way), n_questions + 1
        assert found == rows, seed
    assert n_questions <= max(1, n_tables / 20)


def test_a_wide_table_is_observed_a_few_columns_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(typed_file, "MOST_OWN_PASSES", 2)
    names = ["a", 'b "c"', "d e", "f", "g"]
    as_duckdb(path := tmp_path / "wide.duckdb", [names, names])
    assert columns_of(path) == {name: [name] for name in names}


def answered(question, path, way):
    """A file that can be read in two ways is refused, with the option that settles it."""
    assert "--header-rows" in question or "--delimiter" in question
    delimiter = getattr(WAYS[way], "keywords", {}).get("delimiter", ",")
    return cells_of(path, header_rows=1, delimiter=delimiter)
