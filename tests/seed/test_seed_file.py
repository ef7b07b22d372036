"""The seed's files, against the readers that dbt loads them with and a reviewer's edits."""

import csv
import re
from datetime import datetime

import pytest
import yaml
from dbt_common.clients.agate_helper import from_csv
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, VersionError
from bertsort_sql.lookup import LookupRow
from bertsort_sql.tables import seed_v2
from bertsort_sql.tables.seed import as_lines, read_seed, write_seed
from bertsort_sql.tables.seed_cells import escape
from tests.seed.instructions import FORMAT_1, copy_format_1

PIECES = [*"%_-+=@'\"\\\n\r\t#${, 0257AC", "null", "NULL", "%25", "%27", "é"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(max_size=4)


def row(value, rank=0.0):
    return LookupRow(
        column_name="size",
        value=value,
        rank=rank,
        label=None if rank is None else value,
        method="override",
        is_confident=True,
        scale_min=-1,
        scale_max=2,
        fitted_at=datetime(2024, 1, 2, 3, 4, 5, 6),
    )


@given(st.lists(TEXTS, min_size=1, max_size=20, unique=True), st.booleans())
def test_any_rows_come_back_and_no_cell_is_a_formula(tmp_path_factory, values, apostrophes):
    rows = [row(value, rank - 1.5) for rank, value in enumerate(values)]
    seed = tmp_path_factory.getbasetemp() / "format_2.csv"
    write_seed(rows, seed, apostrophes=apostrophes)
    assert read_seed(seed) == rows
    loaded = from_csv(seed, text_columns=seed_v2.COLUMNS)
    assert list(loaded.columns["value"]) == [escape(value, apostrophes) for value in values]
    for cell in (cell for loaded_row in loaded.rows for cell in loaded_row if cell):
        assert cell[0] not in "=+-@\t\r " or re.fullmatch(r"-[0-9.]+", cell)
        assert not (apostrophes and "'" in cell)


def test_both_formats_are_spelled_as_documented(tmp_path):
    values = ["007", "10-20%", "Don't know", "-5", "null", "", "-", "=1", "%27", "${x}", "a\\\n"]
    assert list(map(escape, values)) == [
        "007", "10-20%", "Don't know", "-5", "null%_", "%_", "%_-", "%_=1", "%_%2527", "%_%24{x}",
        "a%5C%0A",
    ]  # fmt: skip
    cells = [
        "007", "10-20%", "Don%27t know", "-5", "null%_", "%_", "-%_", "=1", "%2527", "%24{x}",
        "a%5C%0A", "%231",
    ]  # fmt: skip
    header, line, *_ = OLD.splitlines(keepends=True)
    seed = tmp_path / "seed.csv"
    seed.write_text(header + "".join(line.replace("500 g", cell) for cell in cells))
    assert [(r.value, r.label) for r in read_seed(seed)] == [(v, v) for v in [*values, "#1"]]


def test_a_spreadsheets_way_of_saving_changes_nothing(tmp_path):
    rows, seed = [row("S"), row("M", 1.0), row("?", None)], tmp_path / "seed.csv"
    write_seed(rows, seed)
    header, *lines = csv.reader(seed.read_text().splitlines())
    with seed.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *lines[::-1], [""] * 6])
    assert read_seed(seed) == rows[::-1]


def test_a_reviewers_edits_win_over_the_record_of_the_fit(tmp_path):
    seed = tmp_path / "seed.csv"
    unsure = {"is_confident": False, "state": '{"reverse": true}'}
    write_seed([row(value, n).but(**unsure) for n, value in enumerate("SML")], seed)
    text = seed.read_text().replace("M,1,unsure", "M,1,sure: agreed").replace("L,2,", "L,7,")
    seed.write_text(text + "size,XL,9\nsize,n/a\n")
    rows = read_seed(seed)
    assert [(r.value, r.rank, r.is_confident, r.note) for r in rows] == [
        ("S", 0, False, None), ("M", 1, True, "agreed"), ("L", 7, False, None),
        ("XL", 9, True, None), ("n/a", None, True, None),
    ]  # fmt: skip
    assert {(r.scale_min, r.scale_max, r.state) for r in rows} == {(-1, 2, unsure["state"])}


def test_a_seed_of_format_1_opens_whole():
    first, *_, last = read_seed(FORMAT_1)
    fitted_at = datetime(2026, 12, 25, 8, 25, 1, 84565)
    expected = row("500 g").but(column_name="load", method="quantity", confidence=0.98)
    assert first == expected.but(scale_min=0, fitted_at=fitted_at)
    assert last == first.but(value="null", rank=None, label=None)


def test_a_migration_keeps_every_field_and_the_users_yaml(tmp_path, caplog):
    seed, properties = copy_format_1(tmp_path / "ranks.csv"), tmp_path / "ranks.yml"
    properties.write_text(properties.read_text() + "    tests: []  # ours\n")
    rows = read_seed(seed)
    write_seed(rows, seed, has_new_lines=False)
    assert seed.read_text().startswith(",".join(seed_v2.COLUMNS))
    assert read_seed(seed) == rows
    assert properties.read_text().endswith("# ours\n")
    config = yaml.safe_load(properties.read_text())["seeds"][0]["config"]
    assert ("post_hook" in config, list(config["column_types"])) == (False, seed_v2.COLUMNS)
    assert "dbt seed --full-refresh" in caplog.text


def test_a_migration_leaves_rewritten_yaml_alone_and_says_what_it_needs(tmp_path, caplog):
    seed, properties = copy_format_1(tmp_path / "ranks.csv"), tmp_path / "ranks.yml"
    properties.write_text(ours := yaml.safe_dump(yaml.safe_load(properties.read_text())))
    write_seed(read_seed(seed), seed)
    assert properties.read_text() == ours
    assert "status: *text" in caplog.text
    assert "bertsort: {}" not in caplog.text  # pasted, that would drop the user's instructions


def test_a_migration_keeps_the_users_own_hook(tmp_path):
    seed, properties = copy_format_1(tmp_path / "ranks.csv"), tmp_path / "ranks.yml"
    ours = properties.read_text().replace('post_hook: "', 'post_hook: "grant select to bi; ')
    properties.write_text(ours)
    write_seed(read_seed(seed), seed)
    assert properties.read_text() == ours


OLD, NEW = FORMAT_1.read_text(), "".join(as_lines([row("S"), row("M", 1.0)]))


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (OLD + "<<<<<<< HEAD\n", DataError, "line 7 .* exactly the cells"),
        (OLD.replace("2 kg,1.0", "2 kg,high"), DataError, "line 3 .*'high'"),
        (OLD.replace("load,2 kg", "load,"), DataError, "the empty string is written %_"),
        (OLD.replace("2026-12-25", "Tuesday"), DataError, "line 2 .* fitted_at is 'Tuesday"),
        (OLD.replace(",1\n", ",2\n"), VersionError, "format version 2"),
        (NEW + "<<<<<<< HEAD\n", DataError, "line 4 .* needs a column_name and a value"),
        (NEW + "size,1,000,3,sure,,\n", DataError, "line 4 .* in double quotes"),
        (NEW + "size,L,nan\n", DataError, "line 4 .* its rank is 'nan'"),
        (NEW + "SIZE,S,4\n", DataError, "'S' is listed twice"),
        (NEW.replace("scale", "scale,remark"), DataError, "'remark', which a fit would lose"),
        (NEW.replace(",", ";"), DataError, "with commas between"),
    ],
)
def test_a_damaged_seed_is_refused_with_its_line(tmp_path, text, error, cause):
    (tmp_path / "seed.csv").write_text(text)
    with pytest.raises(error, match=cause):
        read_seed(tmp_path / "seed.csv")
