"""The export of a saved fit with a column of every role, against `transform`."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.cli.command_line import run
from tests.encoding import awkward_tables as tables
from tests.warehouses.engines import on

pytestmark = on("postgres", "clickhouse")


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    return tables.save_fit(0, tmp_path_factory.mktemp("whole_fit") / "fit.zip")


def served(engine, query, rows, folder):
    pq.write_table(rows, folder / "new_rows.parquet")
    engine.load("new_rows", folder / "new_rows.parquet")
    found = sorted(engine.rows(query), key=lambda row: row["n"])
    return {name: [row[name] for row in found] for name in found[0]}


@pytest.mark.parametrize("is_inline", [True, False], ids=["inline", "loaded"])
def test_the_query_gives_what_transform_gives(engine, fit, is_inline, tmp_path):
    output, levels = tmp_path / "serving.sql", [] if is_inline else ["--levels-table=raw.levels"]
    run("export", fit, f"--dialect={engine.name}", "--from=raw.new_rows", "-o", output, *levels)
    if levels:
        engine.load("levels", output.with_suffix(".parquet"))
    for seed in range(3):
        rows = tables.new_rows(seed + 4 * is_inline, is_retyped=seed > 0)
        found = served(engine, output.read_bytes().decode(), rows, tmp_path)
        expected = tables.by_transform(fit, rows)
        if engine.name != "clickhouse":  # whose `*` alone can replace a column
            for name in ("price", "is_member"):
                assert found.pop(name) == pytest.approx(rows[name].to_pylist())
                del expected[name]
        tables.assert_same_features(found, expected)


@pytest.mark.parametrize("text", [*tables.NO_TIMES, "2024-02-30"])
def test_a_text_that_is_no_time_fails_the_query(engine, fit, text, tmp_path):
    query = run(
        "export", fit, f"--dialect={engine.name}", "--from=raw.new_rows", "--column=sold_at"
    )
    with pytest.raises(Exception, match="is no time"):
        served(engine, query, pa.table({"n": [0], "sold_at": [text]}), tmp_path)
