"""A value has one text on every engine. Joins, folds and buckets all rest on that."""

import random
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bertsort_sql.dialects import ENGINES
from tests.warehouses.engines import REAL, on, project_for
from tests.warehouses.orders import AWKWARD

N_ROWS = 300
EDGES = [0.0, -0.0, 2.0, -2.5, 0.1, 1e-3, 1e-4, 1e-5, 1.5e-7, 1e-30, 1e6, 1e7, 1234567.5]
NOT_NUMBERS = [float("nan"), float("inf"), float("-inf")]
MOMENTS = [
    datetime(2024, 1, 1),
    datetime(2024, 1, 1, 10, 20, 30, 500000),
    datetime(1969, 12, 31, 23, 59, 59, 1),
    # In New York, one clock time twice.
    datetime(2024, 11, 3, 5, 30),
    datetime(2024, 11, 3, 6, 30),
]


def columns():
    rng = random.Random(0)

    def numbers(digits, exponents):
        return [
            float(f"{rng.uniform(-10, 10):.{rng.randrange(digits)}f}e{rng.choice(exponents)}")
            for _ in range(N_ROWS - 40)
        ]

    decimals = [
        Decimal(text) for text in ("0", "2", "200", "2.5", "-0.5", "-1.2e-7", "9007199254740993")
    ]
    large = [1e15, 1e16, 1e20, 1e38, 1.5e300, float(2**53 + 2)]
    return {
        "a_double": ([*EDGES, *NOT_NUMBERS, *large, *numbers(17, range(-12, 15))], pa.float64()),
        "a_float": ([*EDGES, *NOT_NUMBERS, *numbers(6, range(-9, 6))], pa.float32()),
        "a_decimal": (decimals, pa.decimal128(30, 8)),
        "a_whole_decimal": (decimals[:3], pa.decimal128(9, 0)),
        "an_integer": ([0, -7, 2**63 - 1], pa.int64()),
        "a_boolean": ([True, False], pa.bool_()),
        "a_text": ([*AWKWARD, "2.0", "1E7", "Infinity", "2.50"], pa.string()),
        "a_date": ([date(2024, 2, 29)], pa.date32()),
        "a_clock_time": (MOMENTS, pa.timestamp("us")),
        "a_moment": ([m.replace(tzinfo=UTC) for m in MOMENTS], pa.timestamp("us", "UTC")),
    }


# A lookup table's text for a moment follows the session's time zone.
KEYS = [(c, is_id) for c in columns() for is_id in (True, False) if is_id or c != "a_moment"]


def select(text_of, table):
    texts = (f"{text_of(column, is_id)} as {column}_{is_id:d}" for column, is_id in KEYS)
    return f"select n, {', '.join(texts)} from {table}"


def by_macro(column, is_id):
    cell = f"bertsort_sql._cell(source('raw', 'keys'), '{column}')"
    return f"{{{{ bertsort_sql.{'_id_text' if is_id else '_value_text'}({cell}) }}}}"


@pytest.fixture(scope="module")
def project(engine, engines, tmp_path_factory):
    folder = tmp_path_factory.mktemp("key_texts")
    arrays = {
        name: pa.array(values + [None] * (N_ROWS - len(values)), kind)
        for name, (values, kind) in columns().items()
    }
    pq.write_table(pa.table({"n": range(N_ROWS), **arrays}), folder / "keys.parquet")
    for each in (engine, engines["duckdb"]):
        each.load("keys", folder / "keys.parquet")
    project = project_for(folder, [engine], ["keys"])
    texts = select(by_macro, "{{ source('raw', 'keys') }}")
    project.write_models(key_texts="{{ config(materialized='table') }}" + texts)

    # Trino's sessions and ClickHouse's columns are in another zone already.
    set_zone = {
        "spark": "set time zone '{}'",
        "postgres": "alter user current_user set timezone = '{}'",
    }.get(engine.name, "select '{}'")
    engine.query(set_zone.format("America/New_York"))
    yield project
    engine.query(set_zone.format("UTC"))


def exported(name):
    def text_of(column, is_id):
        return ENGINES[name].on_one_line("id_text" if is_id else "value_text", column)

    return select(text_of, "raw.keys")


def is_same_number(key, ours, its):
    """A lookup matches a number by its value too, so there it may lose a zero's sign or a scale."""
    is_lookups = key.endswith("_0") and key.split("_")[1] in ("double", "float", "decimal")
    return is_lookups and Decimal(ours) == Decimal(its) and ("decimal" in key or ours == "-0.0")


def differences(engines, engine, sql):
    expected = engines["duckdb"].rows(exported("duckdb") + " order by n")
    found = engine.rows(sql + " order by n")
    assert len(found) == N_ROWS
    return [
        (key, ours[key], its[key])
        for ours, its in zip(expected, found, strict=True)
        for key in ours
        if ours[key] != its[key] and not is_same_number(key, ours[key], its[key])
    ]


@on(*REAL, but=["duckdb"])
def test_the_macros_give_duckdbs_texts(project, engines, engine):
    status, message = engine.dbt(project, "run")["key_texts"]
    assert status == "success", message
    assert differences(engines, engine, "select * from built.key_texts") == []


@on(*REAL, but=["duckdb"])
def test_an_export_gives_duckdbs_texts(project, engines, engine):
    assert differences(engines, engine, exported(engine.name)) == []


@on("spark")
def test_so_it_does_outside_ansi_mode(project, engines, engine):
    engine.query("set spark.sql.ansi.enabled = false")
    assert differences(engines, engine, exported(engine.name)) == []
    engine.query("reset spark.sql.ansi.enabled")


@on("spark")
@pytest.mark.parametrize("fact", ["value_text", "id_text"])
def test_a_collation_merges_no_texts(engine, fact):
    rows = "select collate(given, 'UTF8_LCASE') as id from values ('a'), ('A') as t(given)"
    text = ENGINES["spark"].on_one_line(fact, "id")
    counts = f"select count(distinct id) as ids, count(distinct {text}) as texts from ({rows})"
    assert engine.rows(counts) == [{"ids": 1, "texts": 2}]


@on("bigquery")
@pytest.mark.parametrize(
    ("column", "sql_type", "kind"),
    [
        ("a_double", "float64", "float"),
        ("a_decimal", "numeric", "decimal"),
        ("a_boolean", "bool", "boolean"),
        ("a_clock_time", "datetime", "timestamp"),
        ("a_moment", "timestamp", "zoned"),
    ],
)
def test_zetasql_gives_duckdbs_texts_and_folds(engine, column, sql_type, kind):
    """The emulator's texts are DuckDB's own, so they would prove nothing."""
    from tests.warehouses.zetasql_checks import evaluate

    def selected(sql, known_kind):
        text = sql.id_text("given", known_kind)
        return f"select {text}, cast({sql.hash_bucket(text, 97)} as string)"

    values, arrow_type = columns()[column]
    table = duckdb.from_arrow(pa.table({"given": pa.array(values, arrow_type)}))
    expected = table.query("t", f"{selected(ENGINES['duckdb'], None)} from t").fetchall()
    listed = ", ".join(f"cast('{value}' as {sql_type})" for value in values)
    for known_kind in (kind, None):
        rows = f"from unnest([{listed}]) as given with offset as n order by n"
        found = evaluate(f"{selected(ENGINES['bigquery'], known_kind)} {rows}")
        assert list(map(tuple, found)) == expected
