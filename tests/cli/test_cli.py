"""`sort`, `download` and `scan`, on values that rules read."""

import json
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from bertsort_sql import __version__
from bertsort_sql.cli.terminal import describe_near_misses
from bertsort_sql.lookup.summary import ColumnSummary
from tests.cli.command_line import refusal, run

PARCELS = "select * from (values (1, '10 kg'), (2, '2 kg'), (3, '?'), (4, '30 kg')) t(id, load)"


def test_the_installed_command_reads_a_pipe_and_keeps_remarks_out_of_its_output():
    command = [Path(sys.executable).with_name("bertsort-sql"), "sort"]
    done = subprocess.run(command, input=b"\xef\xbb\xbf10 kg\r\n?\r\n\r\n2 kg", capture_output=True)
    assert done.stdout.splitlines() == [b"2 kg", b"10 kg", b"?"]
    assert b"by quantity" in done.stderr


def test_version():
    assert run("--version") == f"{__version__}\n"


def test_sort_as_json():
    found = json.loads(run("sort", "--json", "--", "-1", "10", "n/a", "9"))
    assert found["ranks"] == {"-1": 0, "9": 1, "10": 2, "n/a": None}
    assert (found["method"], found["is_confident"]) == ("quantity", True)


def test_sort_refuses_what_it_cannot_do():
    assert "more than 2 distinct values" in refusal("sort", "a", "b", "c", "--max-values", "2")
    assert "'auto' or 'paper'" in refusal("sort", "a", "b", "--method", "best")
    missing = ["--model", "nobody/nothing", "--offline"]
    assert "bertsort-sql download" in refusal("sort", "a", "b", *missing)


@pytest.mark.parametrize("options", [[], ["--method", "auto"]])
def test_a_downloaded_model_sorts_offline(options):
    run("download", "--model", "small", *options)
    output = run("sort", "cold", "hot", "warm", "--model", "small", "--offline")
    assert sorted(output.split()) == ["cold", "hot", "warm"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(f"""
            create table parcels as {PARCELS};
            create schema "Old Stock";
            create view "Old Stock".crates as from parcels;
            copy parcels to 'parcels.csv';
            copy parcels to 'parcel''s [1].parquet';
        """)


@pytest.mark.parametrize(
    "source",
    [
        ["parcels.csv"],
        ["parcel's [1].parquet"],
        ["shop.duckdb", "--table", "PARCELS"],
        ["shop.duckdb", "--table", "Old Stock.crates"],
    ],
)
def test_scan_finds_the_same_in_every_kind_of_source(files, source):
    output = run("scan", *source)
    assert "    2 kg < 10 kg < 30 kg\n    non-answers: ?\n" in output
    assert "  id: not text" in output


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (["absent.csv"], "Cannot read absent.csv"),
        (["shop.duckdb"], "With --table, name one of: Old Stock.crates, main.parcels"),
        (["shop.duckdb", "--table=boxes"], "has no table 'boxes'"),
        (["parcels.csv", "--table=parcels"], "is not a DuckDB database"),
    ],
)
def test_scan_refuses_a_source_that_it_cannot_find(files, source, message):
    assert message in refusal("scan", *source)


def test_scan_refuses_a_cut_off_file(files):
    Path("cut.parquet").write_bytes(Path("parcel's [1].parquet").read_bytes()[:100])
    assert "Cannot read cut.parquet" in refusal("scan", "cut.parquet")


def test_the_models_that_scan_prints_run_in_dbt(project, tmp_path):
    name = """it's a "load" }}"""
    project.query(f"""create table staged as select id, load as "{name.replace('"', '""')}"
                      from ({PARCELS})""")
    content = "Respondent ID,zip,load\n3436139758,007,2 kg\n3436139759,010,500 g\n"
    (file := tmp_path / "survey.csv").write_text(content)
    project.write("seeds/survey.csv", content)
    for source in (project.database, file):
        _, *files = re.split(r"\n(?:--|#) (\S+[.](?:sql|yml))\n", run("scan", source))
        for path, text in zip(files[::2], files[1::2], strict=True):
            project.write(path, text)
    project.query("alter table staged rename to raw")
    project.write_models(staged="select * from raw")
    project.write_profile(plugin={})
    project.dbt("build")
    codes = [row[-1] for row in project.query("from staged_features order by id")]
    assert codes == [1, 0, None, 2]
    assert project.query("from survey_features order by 1")[0] == (3436139758, "007", "2 kg", 1)


def test_scan_prints_no_models_for_a_file_that_dbt_could_not_load(tmp_path):
    (file := tmp_path / "survey.csv").write_text("id;load\n1;2 kg\n2;500 g\n")
    assert run("scan", file).endswith("use `bertsort-sql init`.\n")


def test_scan_gives_one_entry_a_scale_and_the_same_as_json(tmp_path):
    (file := tmp_path / "clothes.csv").write_text("id,shirt,coat\n1,S,S\n2,M,L\n3,L,?\n4,XL,XL\n")
    assert run("scan", file).count("S < M < L < XL") == 1
    found = json.loads(run("scan", file, "--json"))
    (scale,) = found["scales"]
    assert (scale["columns"], scale["non_answers"]) == (["shirt", "coat"], ["?"])
    assert scale["ranks"] == {"S": 0, "M": 1, "L": 2, "XL": 3}
    assert [each["column"] for each in found["passed_over"]] == ["id"]


def test_near_misses_are_listed_with_their_scores():
    def passed_over(name, score):
        return ColumnSummary(name, [], [], [], [], [], None, ["does not look ordinal"], None, score)

    columns = [passed_over("fence", 0.3), passed_over("town", 0.01), passed_over("slope", 0.45)]
    assert describe_near_misses(columns).splitlines()[1:] == [
        "  slope: score 0.45",
        "  fence: score 0.30",
    ]
