"""A whole table's features are the same in memory, in its query and from the macros."""

import calendar
import re
import sqlite3
import warnings
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sqlglot
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bertsort_sql import TableEncoder
from bertsort_sql.encoding.cell_parts import UTC_TIME_TEXT
from bertsort_sql.encoding.flags import describe_flags
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.errors import DataError
from tests.api.orders import CHANNELS, EXTRAS, SIZES, encoder, orders
from tests.encoding.awkward_tables import NO_TIMES

ROWS, MARGIN = orders(800)
ROWS["born"] = pd.Timestamp("1970-01-01") + pd.to_timedelta(ROWS.customer_id * 99, "D")
TEXT = st.text("aA ,;|~'\"\\\n%_{}$é", max_size=6)
MOMENTS = st.datetimes(pd.Timestamp("1890-01-01"), pd.Timestamp("2200-01-01"))
CELLS = {
    "ordered_at": (MOMENTS, ["timestamp", "timestamptz", "date", "varchar"]),
    "born": (MOMENTS, ["timestamp", "date", "varchar"]),
    "customer_id": (st.integers(35, 45), ["bigint", "double", "decimal(9, 2)", "varchar"]),
    "item": (st.sampled_from(ROWS["item"][:5].tolist()) | TEXT, ["varchar"]),
    "size": (st.sampled_from([*SIZES, " xl"]) | TEXT, ["varchar"]),
    "channel": (st.sampled_from(CHANNELS) | TEXT, ["varchar"]),
    "extras": (
        st.lists(st.sampled_from([*EXTRAS, " EXPRESS", "plain)"]) | TEXT, max_size=4).map(",".join),
        ["varchar"],
    ),
    "price": (st.floats(-1e6, 1e6), ["double", "float", "decimal(12, 3)", "integer", "varchar"]),
    "is_member": (st.booleans(), ["boolean", "integer", "double", "varchar"]),
}


@pytest.fixture(scope="module")
def fitted():
    return encoder(weights={"crosses": [["customer_id", "item"]], "vector_size": 2}).fit(
        ROWS, MARGIN
    )


@pytest.fixture(scope="module")
def query(fitted):
    return fitted.to_sql("given")


def assert_served(fitted, rows, served):
    with warnings.catch_warnings(action="ignore"):
        expected = fitted.transform(rows)
    assert len(set(served.column_names)) == len(served.column_names)
    for name in expected.column_names:
        assert served[name].to_pylist() == expected[name].to_pylist(), name


@settings(max_examples=15)
@given(st.data())
def test_the_query_equals_transform(fitted, query, data):
    cells = {
        n: data.draw(st.lists(own | st.none(), min_size=8, max_size=8))
        for n, (own, _) in CELLS.items()
    }
    casts = [f"{n}::{data.draw(st.sampled_from(types))} as {n}" for n, (_, types) in CELLS.items()]
    with duckdb.connect() as connection:
        connection.execute("set TimeZone = 'UTC'")
        connection.register("drawn", pa.table(cells | {"n": range(8)}))
        connection.execute(f"create table given as select n, {', '.join(casts)} from drawn")
        rows = connection.table("given").to_arrow_table()
        connection.execute("set TimeZone = 'Asia/Tokyo'")
        assert_served(fitted, rows, connection.sql(f"from ({query}) order by n").to_arrow_table())


@pytest.mark.parametrize("text", NO_TIMES)
def test_a_text_that_is_no_time_gives_no_number(with_no_ids, text):
    rows = ROWS[:1].assign(ordered_at=text)
    with pytest.raises(DataError, match="'ordered_at' is encoded as times"):
        with_no_ids.transform(rows)
    with duckdb.connect() as connection:
        connection.register("given", rows)
        with pytest.raises(duckdb.Error, match="'ordered_at' holds something that is no time"):
            connection.sql(with_no_ids.to_sql("given")).fetchall()
    with closing(sqlite3.connect(":memory:")) as connection:
        rows.to_sql("given", connection)
        served = pd.read_sql(with_no_ids.to_sql("given", "sqlite"), connection)
    assert served["ordered_at_hour"].isna().all()


@given(st.tuples(st.integers(1, 2400), st.integers(0, 13), st.sampled_from([0, 1, *range(28, 33)])))
@example((1900, 2, 29))
@example((2000, 2, 29))
def test_just_the_days_that_exist_are_times(parts):
    year, month, day = parts
    exists = 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    assert bool(re.match(UTC_TIME_TEXT, f"{year:04}-{month:02}-{day:02}")) == exists


@pytest.fixture(scope="module")
def with_no_ids():
    return TableEncoder().fit(ROWS[["ordered_at", "extras", "price", "is_member"]])


def test_an_engine_that_cannot_replace_a_column_leaves_numbers_as_they_are(with_no_ids):
    rows = ROWS[:50].assign(ordered_at=ROWS.ordered_at - pd.DateOffset(years=54))
    rows.to_sql("given", connection := sqlite3.connect(":memory:"), index=False)
    served = pd.read_sql(with_no_ids.to_sql("given", "sqlite"), connection)
    connection.close()
    assert_served(with_no_ids, pa.table(rows), pa.table(served))


@pytest.mark.parametrize("dialect", ["bigquery", "mysql", "postgres", "snowflake", "tsql"])
def test_other_dialects_get_the_same_columns(with_no_ids, dialect):
    found = sqlglot.parse_one(with_no_ids.to_sql("given", dialect), dialect).named_selects
    assert len(found) == 1 + len(with_no_ids.get_feature_names_out()) - 2  # with `*` for two


def test_the_macros_take_the_counts_and_give_the_same_flags(project):
    n = np.arange(900)
    rows = pa.table({"channel": ROWS.channel[n % 800], "shop": (n * n % 59).astype(float), "n": n})
    fitted = TableEncoder({"channel": "flags", "shop": "flags", "n": "left_out"}).fit(rows)
    with duckdb.connect(project.database) as connection:
        connection.from_arrow(rows).create("fitted_rows")
        connection.from_arrow(fitted.fit_.tables["counts"]).create("counts")
    # These counts are refitted on other rows, and keep their first levels.
    project.write_models(
        counts="{{ config(materialized='table') }} {{ bertsort_sql.level_counts("
        "api.Relation.create(identifier='fitted_rows'), ['channel', 'shop'], where='n < 9') }}",
        flags="{{ config(materialized='table') }} {{ bertsort_sql.one_hot_encode("
        "api.Relation.create(identifier='fitted_rows'), ['channel', 'shop'], ref('counts')) }}",
    )
    project.dbt("run")
    with duckdb.connect(project.database) as connection:
        served = connection.sql("from flags order by n").to_arrow_table()
        refitted = connection.table("counts").to_arrow_table()
    assert served.column_names[3:] == list(fitted.get_feature_names_out())
    assert_served(fitted, rows, served)
    assert refitted.schema == fitted.fit_.tables["counts"].schema
    described = describe_flags(IdTable(refitted), ["channel", "shop"])
    assert [each.name for each in described] == served.column_names[3:]
