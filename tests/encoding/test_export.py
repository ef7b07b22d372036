"""`bertsort-sql export`. DuckDB runs its query here, and tests/warehouses runs others."""

import re
import sqlite3
from contextlib import closing
from typing import get_args

import duckdb
import jinja2
import numpy as np
import pyarrow as pa
import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st
from sqlglot import exp

from bertsort_sql.dialects import ENGINES
from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.sql.dialect import DIALECTS, SqlDialect
from bertsort_sql.encoding.sql.joined import levels_table
from bertsort_sql.encoding.sql.query import encoding_query
from bertsort_sql.errors import DataError
from bertsort_sql.support.sql_types import Kind
from tests.cli.command_line import refusal, run

PIECES = [*"'\"\\\r\n{}%#$ aA", "{{", "${x}", "--", "/*", "é"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
CODES = st.floats(allow_nan=False, allow_infinity=False)


def encoding(codes, column="size"):
    levels = Levels(column, list(codes), list(codes.values()))
    return Feature.of("code", Code(levels, np.array([*codes.values(), -1, -2], float)))


@given(st.dictionaries(TEXTS, CODES, min_size=1), st.sampled_from(["a\nb", 'a  "b"', "select"]))
def test_any_text_gets_exactly_its_code_even_through_jinja(codes, column):
    query = encoding_query([encoding(codes, column)], SqlDialect("duckdb"), "input_rows")
    with duckdb.connect() as connection:
        connection.register("input_rows", pa.table({column: [*codes, None, "unseen"]}))
        found = connection.sql(jinja2.Template(query).render()).fetchall()
    assert len(found) == len(codes) + 2
    assert dict(found) == codes | {None: -1, "unseen": -2}


# These two pack their levels, and tests/warehouses runs them.
@pytest.mark.parametrize("dialect", sorted(set(DIALECTS) - {"clickhouse", "trino"}))
def test_sqlglot_reads_back_the_texts_of_every_dialect(dialect):
    codes = {"it's": 0.0, "back\\": 1.0, "a\tb": 2.0, "": 3.0, 'say "hi"': 4.0}
    query = encoding_query([encoding(codes)], SqlDialect(dialect), "input_rows")
    parsed = sqlglot.parse_one(query, dialect)
    texts = {text.name for text in parsed.find_all(exp.Literal, exp.National)}
    assert codes.keys() <= texts


@pytest.mark.parametrize("kind", ["int", "double", "decimal(5, 3)", "text"])
def test_a_number_gets_its_code_in_any_type(kind):
    query = encoding_query([encoding({"1.0": 0.0, "20": 1.0})], SqlDialect("duckdb"), "input_rows")
    rows = f"with input_rows as (select unnest([1, 20, 3])::{kind} as size) "
    found = duckdb.sql(f"{rows} select code from ({query}) order by size::double").fetchall()
    assert found == [(0,), (-2,), (1,)]


def test_sqlite_runs_its_query():
    query = encoding_query([encoding({"S": 0.0, "it's": 0.5})], SqlDialect("sqlite"), "input_rows")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table input_rows (size text)")
        connection.execute("insert into input_rows values ('S'), ('it''s'), ('s'), ('L'), (null)")
        assert dict(connection.execute(query)) == {"S": 0, "it's": 0.5, "s": 0, "L": -2, None: -1}


@pytest.mark.parametrize(
    ("levels", "cells"),
    [({"1.0": 0.0, "20": 1.0}, "(1), (20.0)"), ({"false": 0.0, "true": 1.0}, "(false), (true)")],
)
def test_where_a_query_cannot_ask_for_a_type_the_levels_suggest_it(levels, cells):
    query = encoding_query([encoding(levels)], SqlDialect("sqlite"), "input_rows")
    with closing(sqlite3.connect(":memory:")) as connection:
        found = connection.execute(f"with input_rows(size) as (values {cells}, (3)) {query}")
        assert [code for _, code in found] == [0, 1, -2]


def test_what_the_vendors_ask_for():
    def exported(dialect, output="code"):
        named = encoding({"日本": 0.0, "1": 1.0})._replace(name=output)
        return encoding_query([named], SqlDialect(dialect), "input_rows")

    for phrase in ("N'日本'", "NVARCHAR(MAX)", "COLLATE Latin1_General_100_BIN2 + N'|'"):
        assert phrase in exported("tsql")
    assert exported("redshift").count("'case_sensitive') || '|')") == 4  # both sides of two joins
    assert "CAST('日本' AS VARCHAR(65535))" in exported("redshift")
    for phrase in (
        "CAST('1.0e0' AS DOUBLE)",
        "collate(cast(bertsort_1.level_text as VARCHAR), '')",
    ):
        assert phrase in exported("snowflake")
    for phrase in (
        "collate(cast(bertsort_1.level_text as string), '')",
        "else cast(bertsort_rows.`size` as string) end, '')",
    ):
        assert phrase in exported("bigquery")
    assert re.search(r"AS `grade_1_5_[0-9a-f]{6}`", exported("bigquery", "grade_1.5"))


def test_a_databricks_notebook_finds_no_widget():
    priced = encoding({"US$5": 0.0, "$x": 1.0, "2.5": 2.0})
    assert not re.search(r"(?<!\\)\$[\w{]", encoding_query([priced], SqlDialect("databricks"), "t"))
    with pytest.raises(DataError, match=r"takes \$usd for a variable"):
        SqlDialect("databricks").identifier("price_$usd")


@pytest.mark.parametrize("name", ["आकार", "ขนาดเสื้อ", "re\u0301gion", "age_18–24"])
def test_bigquery_keeps_a_name_that_it_allows(name):
    assert SqlDialect("bigquery").identifier(name).name == name


@pytest.mark.parametrize("kind", get_args(Kind))
def test_sqlglot_reads_redshifts_texts(kind):
    redshift = ENGINES["redshift"]
    folded = redshift.list_item("weights", redshift.hash_bucket(redshift.id_text("sale", kind), 5))
    columns = sqlglot.parse_one(folded, "redshift").find_all(exp.Column)
    assert {column.name for column in columns} == {"weights", "sale"}


def test_a_plain_name_is_in_capitals_where_the_dialect_stores_it_so():
    query = encoding_query([encoding({"S": 0.0})], SqlDialect("snowflake"), "input_rows")
    assert '"SIZE"' in query
    assert '"size"' not in query


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "warehouse.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(f"""
            create table orderings as
            select 'size' as column_name, *, 'override' as method, 1 as format_version
            from (values ('S', 0), ('M', 1)) as t(value, rank);
            create table newer as select * replace (2 as format_version) from orderings;
            create table unfitted as from orderings where false;
            create table sales as select 1 as sale_id;
            create table weights as
            select 'customer' as id_column, n::varchar as id, n / 7 as weight, 'weight' as kind,
                null as details, 1 as format_version
            from range(6000) as t(n)
            union all
            select null, null, null, 'model', '{{"encoding": {{"columns": ["customer"]}}}}', 1;
            copy weights to '{path.with_name("weights.parquet")}'""")
    return path


def test_a_dbt_model_and_a_bare_case(database):
    export = ["export", database, "orderings", "--dialect=bigquery"]
    assert "FROM {{ ref('answers') }} AS" in run(*export, "--from={{ ref('answers') }}")
    assert "FROM {{ source('raw', 'x') }} AS" in run(*export, "--from=raw.x", "--format=model")
    case = run(*export, "--format=case", "--dialect=duckdb", "--unknown-code=-1")
    found = duckdb.sql(f"select {case} from unnest(['M', 'x', null]) as t(size)").fetchall()
    assert found == [(1,), (-1,), (None,)]


def test_many_ids_go_out_as_parquet_which_the_query_joins(database, tmp_path):
    output = tmp_path / "it's [a] folder" / "serving.sql"
    run("export", database.with_name("weights.parquet"), "--dialect=duckdb", "-o", output)
    assert sorted(path.name for path in output.parent.iterdir()) == [
        "serving.parquet",
        "serving.sql",
    ]
    with duckdb.connect() as connection:
        connection.execute("create table input_rows as select unnest([5999.0, 0.5, null]) customer")
        found = connection.sql(output.read_text()).fetchall()
    assert dict(found) == {5999: 5999 / 7, 0.5: 0, None: 0}


def test_a_levels_table_that_was_loaded_again_doubles_no_row():
    sizes, dialect = [encoding({"S": 0.0, "s": 5.0, "M": 1.0})], SqlDialect("duckdb")
    query = encoding_query(sizes, dialect, "input_rows", dialect.table("levels"))
    with duckdb.connect() as connection:
        connection.execute("""
            create table input_rows as select unnest(['S', 's', 'm']) as size;
            create table levels (
                column_name text, level_text text collate nocase, code_1 double, version int
            )""")
        for _ in range(2):
            connection.from_arrow(levels_table(sizes)).insert_into("levels")
        assert sorted(connection.sql(query).fetchall()) == [("S", 0), ("m", 1), ("s", 5)]
        connection.from_arrow(levels_table([encoding({"M": None, "L": 2.0})])).insert_into("levels")
        with pytest.raises(duckdb.Error, match="holds two fits"):
            connection.sql(query).fetchall()


def test_more_scales_than_sqlite_can_join():
    scales = [encoding({"S": 0.0, "M": n + 1.0}) for n in range(40)]
    query = encoding_query(scales, SqlDialect("sqlite"), "input_rows")
    with closing(sqlite3.connect(":memory:")) as connection:
        found = connection.execute(f"with input_rows(size) as (values ('m')) {query}").fetchall()
    assert found == [("m", *range(1, 41))]


def test_a_collation_doubles_no_row():
    sizes = [encoding({"S": 0.0, "s": 5.0})]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table input_rows (size text collate nocase)")
        connection.execute("insert into input_rows values ('s')")
        query = encoding_query(sizes, SqlDialect("sqlite"), "input_rows")
        assert connection.execute(query).fetchall() == [("s", 5)]
    # A dialect with no engine of its own cannot shed a collation. DuckDB reads this one.
    query = encoding_query(sizes, SqlDialect("risingwave"), "input_rows")
    with duckdb.connect(config={"default_collation": "nocase"}) as connection:
        connection.execute("create table input_rows as select 's' as size")
        assert connection.sql(query).fetchall() == [("s", 5)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("orderings --dialect=snowflak", "Did you mean 'snowflake'?"),
        ("orderings --column=colour", "Choose from: size"),
        ("orderings --null-code=1", "--null-code=1 collides with a rank of column 'size'"),
        ("orderings --null-code=nan", "Give finite numbers"),
        ("orderings --from=", "is not a table's name"),
        ("orderings -o FOLDER/serving.txt", "ends in .sql"),
        ("newer", "has format version 2"),
        ("unfitted", "holds no fit yet"),
        ("sales", "Name a lookup table, a weights table"),
        ("weights", "give --output"),
        ("weights --format=case", "A CASE would list 6,000 codes"),
        ("weights --scale", "only a lookup table takes that"),
        ("weights --dialect=bigquery -o FOLDER/serving.sql", "--levels-table"),
    ],
)
def test_a_mistake_names_its_fix_and_writes_nothing(database, tmp_path, arguments, cause):
    arguments = [argument.replace("FOLDER", str(tmp_path)) for argument in arguments.split()]
    assert cause in refusal("export", database, "--dialect=duckdb", *arguments)
    assert list(tmp_path.iterdir()) == []


def test_an_export_overwrites_only_its_own_levels(database, tmp_path):
    arguments = [database, "weights", "--dialect=duckdb", "-o", tmp_path / "sales.sql"]
    for _ in range(2):
        run("export", *arguments)
    duckdb.sql("select 1 as sale").write_parquet(str(tmp_path / "sales.parquet"))
    assert "would overwrite" in refusal("export", *arguments)
    assert duckdb.read_parquet(str(tmp_path / "sales.parquet")).columns == ["sale"]


def test_an_export_never_overwrites_its_source(database):
    weights = database.with_name("weights.parquet")
    arguments = ["--dialect=duckdb", "-o", weights.with_suffix(".sql")]
    assert "would overwrite" in refusal("export", weights, *arguments)
