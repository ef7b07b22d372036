"""`bertsort-sql export` of a saved fit, as SQL."""

from collections import Counter

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from bertsort_sql import TableEncoder
from bertsort_sql.encoding.whole_table import describe_fit
from bertsort_sql.tables.counts import counts_table
from bertsort_sql.tables.saved_fit import read_fit
from tests.api.orders import orders
from tests.cli.command_line import refusal, run
from tests.encoding import awkward_tables as tables

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")
ROLES = {"customer_id": "id", "item": "id", "size": "scale", "channel": "flags", "price": "number"}
ROWS, MARGIN = orders(400)
NEW = pa.table(ROWS[:30].assign(n=range(30), item=["new", None, *ROWS["item"][2:30]]))


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "fit.zip"
    weights = {"crosses": [["customer_id", "item"]], "shrinkage": 1, "folds": 2}
    TableEncoder(ROLES, weights=weights).fit(ROWS[list(ROLES)], MARGIN).save(path)
    return path


def added(query, rows=NEW):
    found = tables.by_query(query, rows)
    return {name: values for name, values in found.items() if name not in rows.column_names}


def test_two_tables_on_one_column_stay_apart_in_a_levels_file(fit, tmp_path):
    saved, path, output = read_fit(fit), tmp_path / "two.zip", tmp_path / "two.sql"
    saved.tables["item_counts"] = counts_table({"item": Counter(ROWS["item"])})
    saved.manifest.frequencies = ["item_counts"]
    saved.manifest.features = [feature.name for feature in describe_fit(saved)]
    saved.save(path)
    run("export", path, "--dialect=duckdb", "--max-inline=0", "-o", output)
    expected = tables.by_transform(path, NEW)
    assert {"item_weight", "item_frequency"} <= expected.keys()
    tables.assert_same_features(tables.by_query(output.read_text(), NEW), expected)
    tables.assert_same_features(tables.by_module(tables.exported_module(path), NEW), expected)
    names = pc.unique(pq.read_table(output.with_suffix(".parquet"))["column_name"]).to_pylist()
    assert {"item", "item #2", "size", '["size"]'} <= set(names)


def test_a_column_keeps_the_features_that_need_no_other(fit):
    def exported(*columns):
        return added(run("export", fit, "--dialect=duckdb", *(f"--column={c}" for c in columns)))

    expected = tables.by_transform(fit, NEW)
    assert list(exported("size", "item")) == [
        *(f"item_{figure}" for figure in ("weight", "count", "spread")),
        "size_ord",
    ]
    assert exported("SIZE") == {"SIZE_ord": expected["size_ord"]}
    assert exported("item", "customer_id")["weight_sum"] == expected["weight_sum"]


def test_a_dbt_model_and_bare_cases(fit):
    export = ["export", fit, "--dialect=duckdb"]
    assert "FROM {{ ref('orders') }} AS" in run(*export, "--from=orders", "--format=model")
    cases = run(*export, "--format=case", "--column=channel", "--column=size")
    found, expected = added(f"select *, {cases} from input_rows"), tables.by_transform(fit, NEW)
    assert found == {n: it for n, it in expected.items() if n.startswith(("channel", "size"))}


def test_one_table_of_a_fit_takes_a_tables_options(fit):
    export = ["export", fit, "--dialect=duckdb"]
    assert max(added(run(*export, "orderings", "--scale"))["size_ord"]) == 1
    assert list(added(run(*export, "counts"))) == ["channel_frequency"]
    flags = added(run(*export, "counts", "--features=flags"))
    assert flags == {n: it for n, it in tables.by_transform(fit, NEW).items() if "channel" in n}


def test_fewer_flags_keep_their_names(tmp_path):
    pq.write_table(counts_table({"x": Counter(a=3, A=2, b=1)}), path := tmp_path / "counts.parquet")
    export, rows = ["export", path, "--dialect=duckdb", "--features=flags"], {"x": ["a", "A"]}
    every, one = (
        added(run(*export, *more), pa.table(rows | {"n": [0, 1]}))
        for more in ([], ["--max-levels=1"])
    )
    assert one == {list(every)[1]: [1, 0], "x_other": [0, 1]}


def test_a_nul_in_a_level_does_not_end_the_query(tmp_path):
    rows = pa.table({"x": ["a\0b", "a"] * 5, "n": range(10)})
    TableEncoder({"x": "flags"}).fit(rows.select(["x"])).save(path := tmp_path / "fit.zip")
    found = added(run("export", path, "--dialect=duckdb"), rows)
    assert list(found.values()) == list(tables.by_transform(path, rows).values())


def test_a_fit_that_looks_nothing_up_has_no_levels_file(tmp_path):
    TableEncoder().fit(pd.DataFrame({"price": [1.5, 2.5]})).save(path := tmp_path / "fit.zip")
    export = ["export", path, "--dialect=duckdb"]
    assert "look nothing up" in refusal(*export, "--levels-table=levels")
    query = run(*export, "--max-inline=0")
    assert duckdb.sql(f"with input_rows(price) as (select '2') {query}").fetchall() == [(2.0,)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Give --dialect"),
        ("--dialect=duckdb --scale --null-code=0", "Leave out --scale, --null-code: a saved fit"),
        ("--dialect=duckdb --suffix= --features=weight", "Leave out --suffix, --features:"),
        ("--dialect=duckdb --column=colour", "Choose from: customer_id, item"),
        ("--dialect=duckdb --format=case", "Sums and crosses take more than one column"),
        ("--dialect=duckdb --max-gb=0", "is too large"),
        ("--dialect=duckdb -o FOLDER/features.py", "or give --format python"),
        ("ranks --dialect=duckdb", "name one of: orderings, counts, weights"),
        ("weights --dialect=duckdb --features=flags", "Only the table of level_counts"),
        ("counts --dialect=duckdb --max-levels=3", "Leave out --max-levels"),
        ("--format=python --dialect=duckdb --from=x", "Leave out --dialect, --from:"),
        ("--format=python --max-inline=9", "give --output"),
        ("--format=python -o FOLDER/features.sql", "ends in .py"),
        ("--format=python -o FOLDER/json.py", "Python's own module json"),
    ],
)
def test_a_mistake_names_its_fix_and_writes_nothing(fit, tmp_path, arguments, cause):
    arguments = [argument.replace("FOLDER", str(tmp_path)) for argument in arguments.split()]
    assert cause in refusal("export", fit, *arguments)
    assert list(tmp_path.iterdir()) == []


def test_a_fit_is_known_by_its_content_and_a_cut_one_is_refused(fit, tmp_path):
    (tmp_path / "fit").write_bytes(fit.read_bytes()[:-100])
    assert "is damaged" in refusal("export", tmp_path / "fit", "--dialect=duckdb")
