"""What a release stored still gives its features, and the next fit builds on it."""

from pathlib import Path

import duckdb
import pytest
from pandas.testing import assert_frame_equal

from tests.cli.command_line import run
from tests.stored_formats.shop import ENCODED, FITTED, SALES, write_shop


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_stored_tables_encode_as_they_did_and_go_on_learning(project, version):
    stored = Path(__file__).parent / version
    write_shop(project)
    for file in stored.glob("ranks.*"):
        project.write(f"seeds/{file.name}", file.read_text())
    for table in FITTED:
        project.query(
            f"create table {table} as from read_parquet(?)", [f"{stored}/{table}.parquet"]
        )

    project.dbt("build", "--exclude", *FITTED)
    with duckdb.connect(project.database) as connection:
        for table in ENCODED:
            now = connection.table(table)
            then = connection.read_parquet(f"{stored}/{table}.parquet")
            assert_frame_equal(now.order("sale_id").df(), then.order("sale_id").df(), rtol=1e-4)

    ranks = "select value, rank from orderings where value is not null"
    before = dict(project.query(ranks))
    project.write_models(sales=SALES.format(160))
    project.write("later.csv", "load\n5 kg\n")
    seed = project.folder / "seeds/ranks.csv"
    # This migrates a seed of format 1, YAML and all.
    run("fit", project.folder / "later.csv", "load", "--seed", seed, "--share")
    project.dbt("build", "--full-refresh")
    between = (before["2 kg"] + before["10 kg"]) / 2
    assert dict(project.query(ranks)) == before | {"5 kg": between}
    assert dict(project.query("select load, load_ord from by_seed")) == dict(project.query(ranks))
    assert project.query("describe ranks")[3][0] == "status"
    learned = "select run, value from id_weights where metric = 'rows_trained' order by run"
    assert project.query(learned) == [(1, 120), (2, 40)]
