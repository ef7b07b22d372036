"""What `encode` gives an analyst: SPSS and Stata files, a codebook, sort keys and flags."""

import re
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bertsort_sql.files.encoded_columns import EMPTY_KEY, UNRANKED_KEY
from bertsort_sql.files.readers import grid
from bertsort_sql.files.writers import stata_copy
from tests.cli.command_line import refusal, run
from tests.dbt_project import REPOSITORY
from tests.files.reading import cells_of, rows_of, write_csv, write_xlsx

in_both = pytest.mark.parametrize("kind", ["sav", "dta"])
QUESTION = "Wie groß war das Paket?"
LOADS = ["2 kg", "500 g", "Don't know", "10 kg", "", "N/A", "2 KG", "don't know"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def csv_of(columns, name="in.csv"):
    return write_csv(Path(name), [list(columns), *zip(*columns.values(), strict=True)])


def columns_of(path):
    return {name: cells for name, *cells in zip(*rows_of(Path(path)), strict=True)}


def read(path, **options):
    reader = getattr(pyreadstat, f"read_{Path(path).suffix[1:]}")
    cells, about = reader(path, output_format="dict", **{"user_missing": True} | options)
    return {name: [c if c == c else None for c in own] for name, own in cells.items()}, about


def notes_of(about):
    return "".join(about.notes)


@in_both
def test_a_code_has_labels_and_a_non_answer_a_labelled_missing_code(kind, monkeypatch):
    monkeypatch.setattr(grid, "_BYTES_A_COLUMN", 0)
    run("encode", csv_of({"id": range(40), QUESTION: LOADS * 5}), QUESTION, f"-oout.{kind}")
    cells, about = read(f"out.{kind}")
    unsure, none = (901, 902) if kind == "sav" else "ab"
    name = "Wie_gross_war_das_Pa_ord"
    assert cells == {
        "id": list(range(40)),
        name[:-4]: LOADS * 5,
        name: [1, 0, unsure, 2, None, none, 1, unsure] * 5,
    }
    steps = {0: "500 g", 1: "2 kg", 2: "10 kg"}
    assert about.variable_value_labels == {name: steps | {unsure: "Don't know", none: "N/A"}}
    assert about.column_labels == ["id", QUESTION, QUESTION]
    assert read(f"out.{kind}", user_missing=False)[0][name][:6] == [1, 0, None, 2, None, None]
    frame = (pd.read_spss if kind == "sav" else pd.read_stata)(f"out.{kind}")
    assert list(frame[name].dropna()[:3]) == ["2 kg", "500 g", "10 kg"]


@in_both
def test_any_heading_gets_a_legal_name_and_stays_whole(kind):
    grid_question = "How much do you agree with each of these statements about größe? " * 5
    headings = ["a b", "a_b", "1st", "with", "str12", "体重", "_x", "x" * 32, "X" * 32, "y" * 64]
    headings += [grid_question + "Price", grid_question + "Speed"]
    write_csv(Path("in.csv"), [headings, *([load] * 12 for load in ("1 kg", "2 kg", "3 kg"))])
    run("encode", "in.csv", f"-oout.{kind}", "--sort-keys")
    cells, about = read(f"out.{kind}")
    most = 63 if kind == "sav" else 31
    assert len({name.lower() for name in cells}) == 36
    assert all(re.fullmatch(rf"[A-Za-z_][A-Za-z0-9_]{{0,{most}}}", name) for name in cells)
    assert about.column_names_to_labels["a_b"] == "a_b"
    assert about.column_labels[:8] == headings[:8]
    assert [label[-5:] for label in about.column_labels[10:12]] == ["Price", "Speed"]
    assert all(heading in notes_of(about) for heading in headings[10:])
    if kind == "dta":
        assert pd.read_stata("out.dta").shape == (3, 36)


@settings(max_examples=10)
@given(
    st.lists(st.text('a01.-é,\n"', max_size=5), min_size=3, max_size=3),
    st.sampled_from(["sav", "dta"]),
)
def test_any_text_can_be_had_back(notes, kind):
    with tempfile.TemporaryDirectory() as folder:
        source = csv_of({"load": ["1 kg", "2 kg", "3 kg"], "note": notes}, f"{folder}/in.csv")
        run("encode", source, "load", f"-o{folder}/out.{kind}", "--header-rows=1", "--delimiter=,")
        for cell, note in zip(read(f"{folder}/out.{kind}")[0]["note"], notes, strict=True):
            assert cell == (note if isinstance(cell, str) else float(note) if note else None)


@in_both
def test_a_csv_column_is_numbers_only_if_that_loses_nothing(kind):
    texts = {"zip": ["007", "12"], "code": ["250.1", "250.10"], "id": [str(2**53 + 1), "1"]}
    texts |= {"answer1": ["é" * 3000, ""], "answer2": ["", "b" * 300], "gap": ["NA", "1"]}
    numbers = {"age": ["34", ""], "price": ["1.10", "2.50"], "share": ["0.25", "3"]}
    source = csv_of({"load": ["1 kg", "2 kg"]} | texts | numbers)
    run("encode", source, "load", f"-oout.{kind}", "--header-rows=1")
    cells = read(f"out.{kind}")[0]
    assert {name: cells[name] for name in texts} == texts
    assert [cells[name] for name in numbers] == [[34, None], [1.1, 2.5], [0.25, 3]]
    if kind == "dta":
        assert list(pd.read_stata("out.dta")["answer1"]) == texts["answer1"]


@in_both
def test_a_type_stays_or_becomes_text_with_a_warning(kind, caplog):
    same = {
        "day": [date(2024, 2, 29), None],
        "at": [datetime(2024, 1, 1, 1, 2, 3), datetime(1901, 1, 1)],
        "clock": [time(9, 30), None],
        "count": [2**53, None],
        "is_late": [True, None],
    }
    changed = {
        "price": (pa.array([Decimal("1.10"), None]), [1.1, None]),
        "single": (pa.array([0.1, 2], pa.float32()), [0.1, 2]),
        "id": ([2**62 + 1, 7], ["4611686018427387905", "7"]),
        "share": ([0.5, float("inf")], ["0.5", "inf"]),
        "fine": ([datetime(2024, 1, 1, microsecond=7), None], ["2024-01-01 00:00:00.000007", ""]),
        "zoned": ([datetime(2024, 1, 1, tzinfo=UTC), None], ["2024-01-01 00:00:00+00", ""]),
        "tags": ([["a"], []], ["[a]", "[]"]),
        "nothing": ([None, None], ["", ""]),
        "load": (pa.array(["2 kg", "1 kg"]).dictionary_encode(), ["2 kg", "1 kg"]),
    }
    pq.write_table(pa.table(same | {name: pair[0] for name, pair in changed.items()}), "in.parquet")
    run("encode", "in.parquet", "load", f"-oout.{kind}", "--tick-boxes")
    expected = same | {name: pair[1] for name, pair in changed.items()}
    assert read(f"out.{kind}")[0] == expected | {"load_ord": [1, 0]}
    assert "'id' and 3 more: written as text" in caplog.text


def test_a_sheet_keeps_its_zip_codes_durations_and_title():
    book = openpyxl.Workbook()
    rows = [["Parcels in May"], ["load", "zip", "wait", "share"]]
    for row in rows + [[f"{n} kg", 2134, timedelta(hours=12 * n), n / 4] for n in (1, 2, 3)]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "00000"
        book.active.cell(book.active.max_row, 4).number_format = "0%"
    book.save("in.xlsx")
    run("encode", "in.xlsx", "load", "-oout.sav")
    assert cells_of(Path("out.sav"))[3] == ["3 kg", "02134", "36:00:00", "0.75", "3 kg"]
    assert "Parcels in May" in notes_of(read("out.sav")[1])


TRUST = {1: "1 kg", 2: "2 kg", 3: "3 kg"}


def write_labelled(kind):
    refused, other = (98.0, 99.0) if kind == "sav" else "bz"
    missing = {"missing_user_values": {"load": ["b", "z"]}}
    if kind == "sav":
        missing = {"missing_ranges": {"load": [{"lo": 90, "hi": 99}]}, "note": "Wave 1"}
    days = [date(2024, 2, 29), None, date(1950, 1, 1), None, None]
    load = pd.Series([3.0, 1.0, refused, other, None], dtype=object)
    getattr(pyreadstat, f"write_{kind}")(
        pd.DataFrame({"load": load, "größe": [1.5, 2, 3, 4, 5], "day": days}),
        f"in.{kind}",
        file_label="Parcels",
        column_labels=["How heavy?", None, "Sent on"],
        variable_value_labels={"load": TRUST | {refused: "Refused"}},
        **missing,
    )
    return read(f"in.{kind}")


@in_both
def test_a_labelled_file_keeps_all_that_it_had(kind):
    cells, before = write_labelled(kind)
    run("encode", f"in.{kind}", "load", f"-oout.{kind}")
    copied, after = read(f"out.{kind}")
    codes = copied.pop("load_ord")
    assert copied == cells
    assert [after.variable_value_labels["load_ord"].get(c) for c in codes[:3]] == [
        "3 kg",
        "1 kg",
        "Refused",
    ]
    assert after.column_labels == [*before.column_labels, "How heavy?"]
    assert (after.file_label, after.notes) == (before.file_label, before.notes)
    for part in (
        "variable_value_labels",
        "missing_ranges",
        "missing_user_values",
        "original_variable_types",
    ):
        assert getattr(before, part).items() <= getattr(after, part).items()


@pytest.mark.parametrize(
    ("kind", "to", "codes", "was"),
    [("sav", "dta", "ab", "98, 99"), ("dta", "sav", (901, 902), ".b, .z")],
)
def test_the_other_format_keeps_labels_dates_and_kinds_of_missing(kind, to, codes, was):
    cells, _ = write_labelled(kind)
    run("encode", f"in.{kind}", "load", f"-oout.{to}")
    copied, after = read(f"out.{to}")
    assert (copied["load"], copied["day"]) == ([3, 1, *codes, None], cells["day"])
    assert read(f"out.{to}", user_missing=False)[0]["load"] == [3, 1, None, None, None]
    assert (TRUST | {codes[0]: "Refused"}).items() <= after.variable_value_labels["load"].items()
    assert f"load: its missing codes were {was}" in after.notes


def test_a_rank_between_two_keeps_its_code_and_stata_notes_its_label(caplog):
    run("encode", csv_of({"load": ["1 kg", "3 kg", "5 kg"]}), "-oout.csv", "--seed=ranks.csv")
    csv_of({"load": ["2 kg", "5 kg", "?"]})
    for kind in ("sav", "dta"):
        run("encode", "in.csv", f"-oout.{kind}", "--seed=ranks.csv")
        assert read(f"out.{kind}")[0]["load_ord"][:2] == [0.5, 2]
    assert read("out.sav")[1].variable_value_labels["load_ord"][0.5] == "2 kg"
    assert "load_ord: label of 0.5: 2 kg" in read("out.dta")[1].notes
    assert "Stata labels only whole numbers" in caplog.text


def test_what_a_format_cannot_hold_is_an_error_and_leaves_no_file(monkeypatch):
    csv_of({"load": ["1 kg", "2 kg"], "note": ["é" * 16_384, "a"]})
    assert "32,767 bytes in a cell of 'note'" in refusal("encode", "in.csv", "load", "-oout.sav")
    pq.write_table(pa.table({"load": ["1 kg", "2 kg"], "note": ["a\0b", ""]}), "nul.parquet")
    assert "NUL character" in refusal("encode", "nul.parquet", "load", "-oout.dta")
    ranges = {"score": [{"lo": 100, "hi": 200}]}
    many = pd.DataFrame({"load": ["1 kg", "2 kg"] * 14, "score": range(100, 128)})
    pyreadstat.write_sav(many, "many.sav", missing_ranges=ranges)
    assert "26 kinds of missing" in refusal("encode", "many.sav", "load", "-oout.dta")
    monkeypatch.setattr(stata_copy, "MOST_COLUMNS", 2)
    assert "more than 2 columns" in refusal("encode", "in.csv", "load", "-oout.dta")
    assert not list(Path().glob("*out*"))


@pytest.mark.parametrize("kind", ["sav", "dta", "xlsx", "csv", "parquet"])
@pytest.mark.parametrize("loads", [LOADS, []], ids=["rows", "empty"])
def test_a_copy_is_read_again_with_no_option(kind, loads):
    csv_of({"id": range(len(loads)), "load": loads})
    run("encode", "in.csv", f"-oout.{kind}", "--sort-keys", *["load"] * bool(loads))
    run("encode", f"out.{kind}", f"-oagain.{kind}", *["load"] * bool(loads))
    rows = cells_of(Path(f"again.{kind}"))
    assert [row[1] for row in rows] == ["load", *loads]
    assert [row[: len(rows[0]) - bool(loads)] for row in rows] == cells_of(Path(f"out.{kind}"))


def test_the_codebook_counts_each_value():
    run("encode", csv_of({"load": ["1 kg", "3 kg", "5 kg"]}), "-oout.csv", "--seed=ranks.csv")
    Path("ranks.yml").write_text("seeds: [{name: ranks, meta: {bertsort: {new_values: unranked}}}]")
    loads = ["5 kg", "1 kg", "5 KG", "5 kg", "?", "", "=2 kg"]
    csv_of({"load": loads, "days": ["Mon, Tue", "Tue", "", "Mon", "Tue", "", ""]})
    run("encode", "in.csv", "-oout.xlsx", "--seed=ranks.csv", "--sort-keys", "--tick-boxes")
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames[1:] == ["Codebook"]
    assert list(book["Codebook"].values) == [
        ("column", "value", "code", "status", "rows", "code_column"),
        ("load", "1 kg", 0, "sure", 1, "load_ord"),
        ("load", "3 kg", 1, "sure", 0, "load_ord"),
        ("load", "5 KG", 2, "sure", 1, "load_ord"),
        ("load", "5 kg", 2, "sure", 2, "load_ord"),
        ("load", "?", None, "non-answer", 1, "load_ord"),
        ("load", "=2 kg", None, "no rank", 1, "load_ord"),
        ("load", None, None, "empty", 1, "load_ord"),
        ("days", "Mon", 1, "ticked", 2, "days_has_Mon"),
        ("days", "Tue", 1, "ticked", 3, "days_has_Tue"),
    ]
    assert columns_of("out.xlsx")["load_sort"] == [3, 1, 3, 3, 4, EMPTY_KEY, UNRANKED_KEY]


def test_a_sheet_named_codebook_can_be_the_table():
    write_xlsx(Path("in.xlsx"), [], codebook=[["load"], ["2 kg"], ["1 kg"]])
    run("encode", "in.xlsx", "load", "-oout.xlsx")
    assert columns_of("out.xlsx")["load_ord"] == [1, 0]


def test_sort_keys_are_those_of_ordinal_labels():
    run("encode", csv_of({"id": range(8), "load": LOADS}), "load", "-oout.parquet", "--sort-keys")
    assert columns_of("out.parquet")["load_sort"] == [2, 1, 4, 3, EMPTY_KEY, 5, 2, 4]
    macro = (REPOSITORY / "macros/ordinal_labels.sql").read_text()
    assert re.findall(r"\d{6}", macro) == [str(EMPTY_KEY), str(UNRANKED_KEY)]


@pytest.mark.parametrize("named", [[], ["Fruit"]], ids=["search", "named"])
def test_boxes_ticked_in_hundreds_of_ways_get_a_flag_each(named):
    fruits = ["apple", "cherry", "fig", "kiwi", "lime (green, sour)", "pear", "plum", "quince"]
    ticks = [own for n in range(9) for own in combinations(fruits, n)]
    csv_of({"id": range(257), "fruit": [*map(", ".join, ticks), "PEAR,fig"]})
    run("encode", "in.csv", *named, "-oout.parquet", "--tick-boxes")
    flags = {f"fruit_has_{f}": [int(f in own) for own in [*ticks, ("pear", "fig")]] for f in fruits}
    assert list(columns_of("out.parquet").items())[2:] == list(flags.items())


def test_flags_have_labels_and_too_many_choices_a_warning(caplog):
    csv_of({"On which days?": ["Mon;Tue", "Tue", ""], "words": ["a, b", "b, c", "d"]})
    run("encode", "in.csv", "-oout.dta", "--tick-boxes", "--max-values=3")
    cells, about = read("out.dta")
    assert list(cells)[2:] == ["On_which_days_has_Mon", "On_which_days_has_Tue"]
    assert about.column_labels[3] == "On which days?: Tue"
    assert cells["On_which_days_has_Tue"] == [1, 1, 0]
    assert "'words' gets no flags: it has 4 choices" in caplog.text


def test_it_says_what_would_code_more_and_keep_the_codes():
    answers = {"Auto": ["Ja", "Nein", "Ja"], "Rad": ["Nein", "Nein", "Ja"]}
    csv_of(answers | {"load": ["1 kg", "2 kg", "3 kg"], "days": ["Mon, Tue", "Tue", "Mon"]})
    options = ["--two-valued", "--tick-boxes", "--seed"]
    said = run("encode", "in.csv", "-oout.csv", "--model=small")
    assert all(option in said for option in options)
    assert "Auto and 1 more column" in said
    assert "--two-valued" in run("scan", "in.csv", "--model=small")
    said = run("encode", "in.csv", "-oout.csv", "--model=small", *options, "ranks.csv")
    assert not any(option in said for option in options)
    assert columns_of("out.csv")["Auto_ord"] == ["1", "0", "1"]
