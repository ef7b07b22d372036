"""`bertsort-sql fit` with no dbt project, `--check`, and what else reads a seed."""

import duckdb
import pandas as pd
import pytest
from typer.testing import CliRunner

from bertsort_sql import BertSortEncoder
from bertsort_sql.cli.app import app
from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import refusal, run
from tests.seed.instructions import copy_format_1, instruct

FIT = ["weight", "--seed=seeds/ranks.csv"]


@pytest.fixture
def seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "january.csv").write_text("id,Weight\n1,2 kg\n2,500 g\n3,Don't know\n4,2 KG\n")
    (tmp_path / "february.csv").write_text("id;weight\n1;2 kg\n2;1 kg\n")
    run("fit", "january.csv", *FIT)
    return tmp_path / "seeds/ranks.csv"


def files(seed):
    return {path: path.read_bytes() for path in seed.parents[1].glob("seeds*/*")}


def ranks(seed):
    return {row.value: row.rank for row in read_seed(seed)}


def test_a_seed_reads_at_a_glance(seed):
    lines = [line.split(",")[:4] for line in seed.read_text().splitlines()]
    assert list(map(",".join, lines)) == [
        "column_name,value,rank,status",
        "weight,500 g,0,sure",
        "weight,2 KG,1,same as 2 kg",
        "weight,2 kg,1,sure",
        "weight,Don't know,,non-answer",
    ]


def test_check_prints_the_difference_and_changes_nothing(seed):
    before = files(seed)
    assert "is up to date" in run("fit", "january.csv", *FIT, "--check")
    for options in (FIT, ["weight", "--seed=seeds_too/new.csv"]):
        result = CliRunner().invoke(app, ["fit", "february.csv", *options, "--check"])
        assert result.exit_code == 1
        assert "+weight,1 kg," in result.stdout
    assert files(seed) == before


def test_a_row_typed_by_hand_stays_through_later_fits(seed):
    seed.write_text(seed.read_text() + "weight,1 kg,-4,,,\n")
    assert "is up to date" in run("fit", "february.csv", *FIT, "--check")
    seed.write_text(seed.read_text() + "weight,heavy,9\n")
    run("fit", "february.csv", *FIT)
    assert "weight,heavy,9,sure,," in seed.read_text()
    duckdb.sql("copy (select '2  kg' as weight) to 'march.parquet'")
    run("fit", "march.parquet", *FIT)
    assert ranks(seed).items() >= {("1 kg", -4), ("heavy", 9), ("2  kg", 1)}


def test_a_reversal_is_applied_once_even_if_the_record_is_lost(seed):
    instruct(seed, reverse=["weight"])
    for _ in range(2):
        run("fit", "january.csv", *FIT)
        assert ranks(seed)["500 g"] == 1
        seed.with_suffix(".fit").unlink()


def test_a_seed_of_format_1_is_migrated_only_when_it_changes(seed):
    seed.with_suffix(".fit").unlink()
    stored, before = ranks(copy_format_1(seed)), files(seed)
    loads = seed.parents[1] / "loads.csv"
    loads.write_text("load\n2 kg\n")
    for options in ([], ["--check"]):
        assert "is up to date" in run("fit", "loads.csv", "load", FIT[1], *options)
    assert files(seed) == before

    loads.write_text("load\n5 kg\n")
    assert "--full-refresh" in run("fit", "loads.csv", "load", FIT[1])
    assert seed.read_text().startswith("column_name,value,rank,status,")
    assert ranks(seed) == stored | {"5 kg": 1.5}


def test_share_and_refit_let_another_files_values_in(seed):
    (seed.parents[1] / "trucks.csv").write_text("weight\n3 t\n4 t\n")
    run("fit", "trucks.csv", *FIT, "--share")
    assert ranks(seed).items() >= {("2 kg", 1), ("3 t", 2), ("4 t", 3)}
    run("fit", "trucks.csv", *FIT, "--refit")
    assert ranks(seed) == {"3 t": 0, "4 t": 1}


def test_the_report_and_the_estimator_read_a_seed(seed):
    run("report", seed, "--output=page.html")
    assert "500 g" in (seed.parents[1] / "page.html").read_text()
    encoder = BertSortEncoder.from_table(pd.read_csv(seed), scale=True)
    assert list(encoder.transform(pd.DataFrame({"weight": ["2 KG", "500 g"]})).weight) == [1, 0]


def test_a_mistake_leaves_the_seed_alone(seed):
    (seed.parents[1] / "shirts.csv").write_text("weight\n3 t\n4 t\n")
    before = files(seed)
    mistakes = {
        ("absent.csv", *FIT): "Cannot read absent.csv",
        ("shirts.csv", *FIT): "were fitted on january",
        ("january.csv", "wieght", FIT[1]): "Did you mean 'Weight'?",
        ("january.csv", "--seed=january.csv"): "other than the one to read",
    }
    for arguments, cause in mistakes.items():
        assert cause in refusal("fit", *arguments)
    assert files(seed) == before
