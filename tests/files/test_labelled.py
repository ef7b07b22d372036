"""SPSS, Stata and SAS files, whose labels give the order. No language model could guess these."""

from datetime import date, datetime, time

import pandas as pd
import pyreadstat
import pytest

from bertsort_sql.files.readers import labelled_file
from tests.cli.command_line import refusal, run
from tests.files.reading import cells_of, rows_of

BELTS = {1: "Quartz", 2: "Amber", 3: "Onyx", 4: "Jade"}


@pytest.fixture
def spss(tmp_path):
    rows = pd.DataFrame(
        {"belt": [4, 1, 9, None, 3], "age": [30, 999, 41, 52, 8], "mood": [1, 2, 3, 2, 1]}
    )
    pyreadstat.write_sav(
        rows,
        tmp_path / "club.sav",
        variable_value_labels={
            "belt": BELTS | {9: "Moved away"},
            "age": {999: "Refused"},
            "mood": {1: "Zig", 3: "Zag"},
        },
        missing_ranges={"belt": [{"lo": 8, "hi": 9}], "age": [999]},
        variable_measure={"belt": "ordinal", "mood": "ordinal"},
    )
    return tmp_path / "club.sav"


@pytest.mark.parametrize("cells_at_once", [20, 2000])
def test_spss_labels_give_the_order_and_the_missing_codes(spss, monkeypatch, cells_at_once):
    monkeypatch.setattr(labelled_file, "_CELLS_AT_ONCE", cells_at_once)
    run("encode", spss, "--model=small", "--output", output := spss.with_suffix(".parquet"))
    assert rows_of(output) == [
        ["belt", "age", "mood", "belt_ord", "mood_ord"],
        ["Jade", 30, "Zig", 3, 0],
        ["Quartz", 999, "2", 0, 1],
        ["Moved away", 41, "Zag", None, 2],
        [None, 52, "2", None, 1],
        ["Onyx", 8, "Zig", 2, 0],
    ]


def test_a_missing_code_among_numbers_gets_no_rank(spss):
    run("encode", spss, "age", "--output", output := spss.with_suffix(".csv"))
    assert [row[-1] for row in rows_of(output)] == ["age_ord", "1", "", "2", "3", "0"]


def test_statas_lettered_missing_values_get_no_rank(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"belt": [2, "a", 1, "b", 4, 3]}),
        source := tmp_path / "club.dta",
        variable_value_labels={"belt": BELTS | {"a": "Moved away"}},
        missing_user_values={"belt": ["a", "b"]},
    )
    run("encode", source, "belt", "--model=small", "--output", output := tmp_path / "club.csv")
    assert rows_of(output)[1:5] == [["Amber", "1"], ["Moved away", ""], ["Quartz", "0"], [".b", ""]]


def coded(tmp_path, codes, labels):
    pyreadstat.write_sav(
        pd.DataFrame({"belt": codes}),
        source := tmp_path / "club.sav",
        variable_value_labels={"belt": labels},
        variable_measure={"belt": "ordinal"},
    )
    run("encode", source, "--model=small", "--output", output := tmp_path / "club.csv")
    return [":".join(row) for row in rows_of(output)[1:]]


def test_codes_that_share_a_label_stay_apart(tmp_path):
    labels = {1: "Zig", 2: "Amber", 3: "amber", 4: ".", 5: "6", 7: "Zag"}
    found = coded(tmp_path, [1, 2, 3, 4, 5, 6, 7], labels)
    assert found == ["Zig:0", "Amber (2):1", "amber (3):2", ". (4):3", "6 (5):4", "6:5", "Zag:6"]


def test_a_bare_code_far_outside_the_labels_gets_no_rank(tmp_path):
    found = coded(tmp_path, [-1, 0, 1, 2, 3, 99], {0: "Zig", 3: "Zag"})
    assert found == ["-1:", "Zig:0", "1:1", "2:2", "Zag:3", "99:"]
    assert coded(tmp_path, [0, 1, 2, 5, 9], {0: "Zig", 1: "Zag"})[-1] == "9:4"


@pytest.mark.parametrize("kind", ["sav", "por", "dta", "xport"])
def test_dates_and_times_are_read_from_each_kind_whatever_its_name(tmp_path, kind):
    row = {"DAY": date(2024, 2, 29), "AT": datetime(1999, 1, 2, 3, 4, 5), "CLOCK": time(9, 30)}
    getattr(pyreadstat, f"write_{kind}")(pd.DataFrame([row]), path := tmp_path / "data.bin")
    assert cells_of(path) == [list(row), ["2024-02-29", "1999-01-02 03:04:05", "09:30:00"]]


def test_a_long_duration_and_an_impossible_date_keep_their_values(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"wait": [3600, 26 * 3600, -90], "due": [86400, 1e13, None]}),
        path := tmp_path / "club.sav",
        variable_format={"wait": "DTIME11", "due": "ADATE10"},
    )
    rows = [["01:00:00", "1582-10-15"], ["26:00:00", "10000000000000"], ["-00:01:30", ""]]
    assert cells_of(path)[1:] == rows


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_our_sort_key_for_an_empty_cell_is_no_step_when_it_is_read_again(tmp_path, suffix):
    (source := tmp_path / "club.csv").write_text("n,size\n1,S\n2,\n3,L\n4,M\n")
    run("encode", source, "--sort-keys", "--output", copy := source.with_suffix(suffix))
    run("encode", copy, "size_sort", "--model=small", "--output", again := tmp_path / "again.csv")
    assert [row[-1] for row in rows_of(again)[1:]] == ["0", "", "2", "1"]


def test_a_cut_off_file_is_refused(spss):
    spss.write_bytes(spss.read_bytes()[:-30])
    assert "Cannot read" in refusal("scan", spss)
