"""`check` is quiet on an ordinary night, and names what is wrong on any other."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pytest
import typer
from typer.testing import CliRunner

from bertsort_sql import TableEncoder
from bertsort_sql.api.frames import Frame
from bertsort_sql.cli.check import check
from bertsort_sql.cli.options import with_groups
from tests.drift.sales import FAULTS, FITTED_DAYS, encoder, sales

OLD_FIT = Path(__file__).parent.parent / "stored_formats/fit_v1"
pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")


@pytest.fixture(scope="module")
def fitted():
    return encoder(target="margin").fit(sales(range(FITTED_DAYS)))


@pytest.fixture(scope="module")
def tonight():
    return sales(range(FITTED_DAYS, FITTED_DAYS + 14)).drop(columns="margin")


def drifted(fit, rows):
    report = fit.check(rows)
    assert report["drifted"].dtype == bool
    assert report["fix"].astype(bool).equals(report["drifted"])
    return report[report["drifted"]].set_index("column")["finding"].to_dict()


def test_the_fit_has_every_role(fitted):
    roles = {"scale", "flags", "tick_boxes", "id", "number", "boolean", "time"}
    assert roles <= set(fitted.plan_["role"])
    assert fitted.check(sales([99]))["column"].equals(fitted.plan_["column"])


def test_ordinary_nights_are_quiet(fitted, tonight):
    days = [sales([day]) for day in range(FITTED_DAYS, FITTED_DAYS + 70, 5)]
    runs = [tonight[start : start + size] for size in (1, 30) for start in range(0, 2000, 200)]
    huge = sales(range(FITTED_DAYS, FITTED_DAYS + 7), orders_a_day=4000)
    assert len(huge) > 80_000
    for rows in [*days, *runs, tonight, huge]:
        assert drifted(fitted, rows) == {}


def test_what_the_encoder_finds_anyway_is_no_drift(fitted, tonight):
    retyped = tonight.assign(
        customer_id=tonight["customer_id"].astype(float),
        size=" " + tonight["size"].str.lower(),
        is_member=tonight["is_member"].astype(int),
        ordered_at=tonight["ordered_at"].astype(str),
        price=tonight["price"].astype("float32"),
        discount=tonight["discount"].astype("float32"),
        channel=tonight["channel"].astype("category"),
        extras=tonight["extras"].str.upper().replace("", None),
    )
    for rows in (retyped.rename(columns=str.upper), pl.from_pandas(tonight)):
        assert drifted(fitted, rows) == {}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fitted, tonight, fault):
    column, plant, words = FAULTS[fault]
    found = drifted(fitted, tonight.assign(**{column: plant(tonight[column])}))
    assert list(found) == [column]
    assert words in found[column]


@pytest.mark.parametrize(
    ("column", "cells", "words"),
    [
        ("price", "12,50", "it is text now, and held numbers at the fit; values that are no"),
        ("price", pd.Timestamp("2024-01-01"), "it is timestamp now"),
        ("price", None, "no value in 3 of 3 rows (100%), against 0% at the fit"),
        ("ordered_at", 20240131, "values that are no time, such as '20240131'"),
        ("ordered_at", "2024-13-45", "no time, such as '2024-13-45'"),
        ("ordered_at", pd.Timestamp("2024-01-01", tz="Asia/Tokyo"), "now has Asia/Tokyo"),
        ("channel", [[1], [2], [3]], "holds lists"),
    ],
)
def test_what_transform_refuses_is_reported(fitted, tonight, column, cells, words):
    assert words in drifted(fitted, tonight[:3].assign(**{column: cells}))[column]


def test_no_rows_are_a_fault(fitted, tonight):
    assert set(drifted(fitted, tonight[:0]).values()) == {"there are no rows"}


@pytest.mark.parametrize("seed", range(3))
def test_numbers_may_leave_the_range_only_if_they_go_with_time(seed):
    def rows(start, stop):
        n, rng = np.arange(start, stop), np.random.default_rng([seed, start])
        drawn = {"member": rng.integers(2, size=len(n)), "age": rng.integers(18, 80, len(n))}
        return pd.DataFrame(drawn | {"counter": n / 2, "year": 2020 + n // 1000})

    old, new = rows(0, 3000), rows(3000, 4000)
    fit = TableEncoder(dict.fromkeys(old, "number"), time=False).fit(old)
    for n_rows in (1, 20, 100, 1000):
        assert drifted(fit, new[:n_rows]) == {}
    assert "range of 0 to 1, such as '2'" in drifted(fit, new.eval("member = 2 * member"))["member"]
    for age, n_rows in [(1e12, 10), (500, 100), (-1, 50)]:
        found = drifted(fit, new.assign(age=np.where(new.index < n_rows, age, new["age"])))
        assert f"in {n_rows} of 1,000 rows" in found["age"]


def test_text_with_an_offset_is_a_time_where_the_fit_had_a_zone():
    times = pd.date_range("2024-03-01", periods=800, freq="197min", tz="America/Lima")
    zoned, texts = pd.DataFrame({"at": times}), pd.DataFrame({"at": times.astype(str)})
    assert drifted(TableEncoder().fit(zoned), texts) == {}
    local = TableEncoder().fit(pd.DataFrame({"at": times.tz_localize(None)}))
    assert "no time, such as '2024-03-01 00:00:00-05:00'" in drifted(local, texts)["at"]


def test_only_a_column_that_gives_features_is_missed(fitted, tonight):
    assert drifted(fitted, tonight.drop(columns=["size", "line_id"])) == {
        "size": "the column is gone"
    }


def test_it_says_what_the_rows_cannot_show(fitted, tonight):
    def unchecked(rows):
        return fitted.check(rows).set_index("column")["unchecked"]

    assert unchecked(tonight[:1])["size"].startswith("shifts, since")
    assert unchecked(tonight)["size"] == ""
    assert unchecked(tonight)["day_number"].startswith("shifts, since")


def test_a_wide_table_with_no_clock_is_quiet_and_not_deaf():
    def table(n_rows, seed):
        rng = np.random.default_rng(seed)
        numbers = {f"x{at}": rng.lognormal(size=n_rows) for at in range(50)}
        levels = {f"c{at}": rng.choice(4, n_rows, p=[0.55, 0.3, 0.13, 0.02]) for at in range(50)}
        return pd.DataFrame(numbers | levels)

    wide = TableEncoder({f"c{at}": "flags" for at in range(50)}).fit(table(3000, 0))
    for seed, n_rows in enumerate([1, 30, 30, 300, 3000, 30_000], 1):
        assert drifted(wide, table(n_rows, seed)) == {}
    rows = table(1000, 9)
    rows.loc[:149, "c7"] = 2
    assert list(drifted(wide, rows)) == ["c7"]


def test_a_table_that_is_sorted_by_an_id_still_knows_its_ids():
    rows = pd.DataFrame({"pupil_id": np.arange(3000) // 10, "y": np.sin(np.arange(3000) // 10)})
    by_pupil = TableEncoder({"pupil_id": "id"}, target="y").fit(rows)
    assert drifted(by_pupil, rows.sample(100, random_state=0)) == {}
    assert list(drifted(by_pupil, rows[::30] + 5000)) == ["pupil_id"]


def test_a_fit_with_no_profile_is_checked_for_what_its_tables_know(fitted, tonight, tmp_path):
    tables = {name: it for name, it in fitted.fit_.tables.items() if name != "profile"}
    fitted.fit_._replace(tables=tables).save(tmp_path / "fit.zip")
    bare = TableEncoder.load(tmp_path / "fit.zip")
    assert drifted(bare, tonight) == {}
    for fault in ("one new size", "a new channel", "a NULL", "other items", "a new box"):
        column, plant, words = FAULTS[fault]
        assert words in drifted(bare, tonight.assign(**{column: plant(tonight[column])}))[column]
    unchecked = bare.check(tonight).set_index("column")["unchecked"]
    assert unchecked["channel"] == "shifts, since the fit has no profile"
    assert unchecked["price"] == "NULLs and shifts, since the fit has no profile"


def command(*arguments):
    app = typer.Typer()
    app.command()(with_groups(check))
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_command_exits_with_1_on_drift(fitted, tonight, tmp_path):
    fitted.save(fit := tmp_path / "fit.zip")
    tonight.to_csv(file := tmp_path / "tonight.csv", index=False)
    quiet = command(fit, file)
    assert quiet.exit_code == 0, quiet.output
    assert f"None of 11 columns drifted, in {len(tonight):,} rows." in quiet.stdout

    tonight.assign(size=FAULTS["one new size"][1](tonight["size"])).to_csv(file, index=False)
    loud = command(fit, file)
    assert loud.exit_code == 1
    assert "size: new values, such as 'XXL', in 1 of" in loud.stdout
    assert command(file, file).exit_code == 2


# By heading: its role, and its cells.
UNTIDY = {
    "Zip": ("flags", ["01119", "02134", "90210"]),
    "Account": ("flags", ["100000000000000001", "0100000000000000002"]),
    "Plan": ("flags", ["1.10", "2.50", "3"]),
    "Channel": ("flags", ["web", "shop", "N/A", "None"]),
    "Region": ("flags", ["EMEA", "APAC", ""]),
    "Member": ("flags", ["Yes", "No"]),
    "Extras": ("tick_boxes", ["a;b", "b", "None", "c;a", "c"]),
    "Qty ": ("number", [" 1", "+2", "1E+01"]),
    "": ("number", ["0.5", "1.5"]),
}


@pytest.mark.parametrize(
    "read", [pd.read_csv, pl.read_csv, pyarrow.csv.read_csv, lambda it: duckdb.read_csv(it).pl()]
)
def test_a_file_is_read_as_the_fits_own_reader_read_it(read, tmp_path):
    rng, file, fit = np.random.default_rng(0), tmp_path / "rows.csv", tmp_path / "fit.zip"
    cells = pd.DataFrame({name: rng.choice(own, 300) for name, (_, own) in UNTIDY.items()})
    cells.to_csv(file, index=False)
    rows = read(str(file))
    roles = dict(zip(Frame.of(rows).names, (role for role, _ in UNTIDY.values()), strict=True))
    TableEncoder(roles).fit(rows).save(fit)
    assert command(fit, file).output.endswith("None of 9 columns drifted, in 300 rows.\n")

    cells.loc[0, ["Zip", "Member"]] = "01118", "NULL"
    cells.to_csv(file, index=False)
    assert command(fit, file).output.endswith("2 of 9 columns drifted, in 300 rows.\n")


def test_a_comma_at_the_end_of_each_line_makes_no_column(tmp_path):
    file, fit = tmp_path / "rows.csv", tmp_path / "fit.zip"
    file.write_text("price,qty,\n" + "1.5,2,\n2.5,3,\n" * 20)
    TableEncoder().fit(pd.read_csv(file)).save(fit)
    assert command(fit, file).output.endswith("None of 2 columns drifted, in 40 rows.\n")


def test_decimal_commas_and_a_repeated_heading(tmp_path):
    file, fit = tmp_path / "rows.csv", tmp_path / "fit.zip"
    file.write_text("Sum;Sum\n" + "1,5;200\n2,25;NULL\n3;#N/A\n4;1000\n" * 20)
    rows = pd.read_csv(file, sep=";", decimal=",")
    fitted = TableEncoder(dict.fromkeys(rows, "number")).fit(rows)
    fitted.save(fit)
    assert command(fit, file).output.endswith("None of 2 columns drifted, in 80 rows.\n")

    # As `init` and `save` would have made it. Our own reader takes these for text.
    fitted.fit_._replace(manifest=fitted.fit_.manifest.model_copy(update={"n_rows": None})).save(
        of_init := tmp_path / "init.zip"
    )
    assert "no number, such as '1,5'" in command(of_init, file).output

    for text in ["Sum;Sum\n" + "1;1,000\n" * 3, "Sum,Sum\n" + '"1,5",200\n' * 3]:
        file.write_text(text)
        assert "Such a file has no types" in command(fit, file).output
    file.write_text("Sum;Sum\n")
    assert command(fit, file).output.startswith("Sum, Sum.1: there are no rows.")


def test_a_stored_fit_of_the_first_format_is_checked():
    result = command(OLD_FIT / "fit.zip", OLD_FIT / "rows.parquet")
    assert result.exit_code == 1, result.output
    assert "size: new values" in result.stdout
    assert "since the fit has no profile" in result.stdout
