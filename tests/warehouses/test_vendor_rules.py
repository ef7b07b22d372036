"""What a warehouse's own documentation asks for, where the shared cases would not notice."""

from contextlib import closing
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from bertsort_sql.dialects import ENGINES
from bertsort_sql.sources.transfer import TRANSFERS, TableName
from tests.cli.command_line import run
from tests.warehouses.engines import EMULATED, PROJECT, REAL, on, project_for
from tests.warehouses.test_train import SALES, Shop

FLOATS = {
    "exact": ([2.0**53 - 1, -(2.0**24), 2.0**52 - 0.5, 0.1, 1e300, None], pa.float64()),
    "rounded": ([2.0**53, -(2.0**53) - 2, 1e17, 1e30, 2.0**64, None], pa.float64()),
    "exact_single": ([2.0**24 - 1, 0.1, 0, float("inf"), float("nan"), None], pa.float32()),
    "rounded_single": ([2.0**24, -(2.0**24) - 2, 1e9, 1e17, 1e30, None], pa.float32()),
    "whole": ([2**53, 2**63 - 1, 0, 1, 2, None], pa.int64()),
    "digits": (["1e17", "9007199254740993", "", "a", "inf", None], pa.string()),
}


def load(engine, folder, name, **columns):
    pq.write_table(pa.table(columns), folder / f"{name}.parquet")
    engine.load(name, folder / f"{name}.parquet")


def tables_project(folder, engine, *tables):
    project = project_for(folder, [engine], tables)
    project.write_yaml("dbt_project.yml", PROJECT | {"models": {"+materialized": "table"}})
    return project


@on(*REAL, *EMULATED, "portable")
def test_a_float_that_has_rounded_an_id_is_refused(engine, tmp_path):
    load(engine, tmp_path, "floats", **{name: pa.array(*given) for name, given in FLOATS.items()})
    # These two have no float of 32 bits.
    names = [name for name in FLOATS if engine.name not in EMULATED or "single" not in name]
    expected = {name: 5 if name.startswith("rounded") else 0 for name in names}

    def counting(condition, rows):
        counts = (f"sum(case when {condition(n)} then 1 else 0 end) as n_{n}" for n in names)
        return f"select {', '.join(counts)} from {rows}"

    def of_cell(macro, name):
        cell = f"bertsort_sql._cell(source('raw', 'floats'), '{name}')"
        return f"{{{{ bertsort_sql.{macro}({cell}) }}}}"

    project, rows = tables_project(tmp_path, engine, "floats"), "{{ source('raw', 'floats') }}"
    project.write_models(
        n_rounded=counting(lambda name: of_cell("_is_rounded", name), rows),
        sure=f"select {of_cell('_sure_id_text', 'exact')} as id from {rows} where exact < 0",
        unsure=f"select {of_cell('_sure_id_text', 'rounded')} as id from {rows}",
    )
    status, message = engine.dbt(project, "run")["unsure"]
    assert (status, "floats too large to tell" in message) == ("error", True), message
    assert engine.rows("select id from built.sure") == [{"id": "-16777216"}]
    queries = ["select * from built.n_rounded"]
    if engine.name not in ("snowflake", "portable"):  # where a query cannot ask for a type
        queries.append(counting(ENGINES[engine.name].is_rounded, "raw.floats"))
    for query in queries:
        assert dict(zip(names, engine.rows(query)[0].values(), strict=True)) == expected


@on("spark")
def test_a_stored_id_with_a_collation_matches_only_itself(engine):
    stored = "select collate(id, 'UTF8_LCASE') as id from values ('a'), ('A'), (null) as t(id)"
    same = ENGINES["spark"].same_id("one.id", "other.id")
    pairs = f"select count(*) as n from ({stored}) as one join ({stored}) as other on {same}"
    assert engine.rows(pairs) == [{"n": 3}]


@on("duckdb")
def test_a_default_collation_merges_no_levels(engine, tmp_path, monkeypatch):
    monkeypatch.setitem(engine.target, "settings", {"default_collation": "nocase"})
    load(engine, tmp_path, "visits", channel=["web", "web", "web", "Web"])
    project, rows = tables_project(tmp_path, engine, "visits"), "source('raw', 'visits'), 'channel'"
    project.write_models(
        visit_counts=f"{{{{ bertsort_sql.level_counts({rows}) }}}}",
        stored="select * replace (decode(encode(id)) as id) from {{ ref('visit_counts') }}",
        shares=f"{{{{ bertsort_sql.frequency_encode({rows}, ref('stored')) }}}}",
    )
    engine.dbt(project, "run")
    _, shares = engine.query("select channel, channel_frequency from built.shares")
    assert sorted(shares) == [("Web", 0.25), *3 * [("web", 0.75)]]


@on("snowflake")
def test_an_integer_keeps_its_text_when_it_becomes_a_decimal_under_a_view(engine):
    text = ENGINES["snowflake"].id_text("id", "integer")
    for sql_type in ("bigint", "number(10, 2)"):
        rows = f"(select cast(100 as {sql_type}) as id) as given"
        assert engine.rows(f"select {text} as id from {rows}") == [{"id": "100"}]


@on("bigquery")
def test_a_name_keeps_its_marks(engine, tmp_path):
    load(engine, tmp_path, "shirts", size=["आकार", "18–24", "1.5"])
    project = tables_project(tmp_path, engine, "shirts")
    levels = {"size": ["आकार", "18–24", "1.5"]}
    call = f"one_hot_encode(source('raw', 'shirts'), 'size', levels={levels})"
    project.write_models(shirt_flags=f"{{{{ bertsort_sql.{call} }}}}")
    engine.dbt(project, "compile")
    sql = project.results()["shirt_flags"]["compiled_code"]
    for name in ("`size_is_आकार`", "`size_is_18–24`", "`size_is_1_5_"):
        assert name in sql


@on(*EMULATED)
def test_sql_past_a_limit_is_an_error_that_names_it(engine, tmp_path):
    def of_size(n_kilobytes, materialized):
        sql = f"'select 1 as one' ~ ' ' * {n_kilobytes * 1024}"
        return f"{{{{ config(materialized='{materialized}') ~ bertsort_sql._whole_query({sql}) }}}}"

    limit = {"snowflake": 95, "bigquery": 256}[engine.name]
    project = tables_project(tmp_path, engine, "orders")
    project.write_models(
        short_view=of_size(limit - 1, "view"),
        long_view=of_size(limit, "view"),
        long_table=of_size(limit, "table"),
    )
    outcomes = engine.dbt(project, "run")
    assert f"limits a view to {limit} KB. Set materialized='table'" in outcomes.pop("long_view")[1]
    assert {status for status, _ in outcomes.values()} == {"success"}, outcomes


@on("bigquery")
def test_training_keeps_to_the_targets_limit_on_bytes(engine, tmp_path, monkeypatch):
    monkeypatch.setitem(engine.target, "maximum_bytes_billed", 10**9)
    shop, limits, query = Shop(engine, tmp_path), [], engine.api.Client.query
    shop.configure(network=False)
    shop.load(SALES.format(100))

    def noting_the_limit(client, query_text=None, job_config=None, **options):
        limits.append(job_config and job_config.maximum_bytes_billed)
        return query(client, query_text or options.pop("query"), job_config, **options)

    engine.client.delete_table("fitted.takings_weights", not_found_ok=True)
    with monkeypatch.context() as patch:
        patch.setattr(engine.api.Client, "query", noting_the_limit)
        assert "Wrote" in run(*shop.train())
    engine.client.delete_table("fitted.takings_weights")
    assert set(limits) == {10**9}


@on("postgres")
def test_redshifts_new_table_is_kept_without_autocommit(engine, tmp_path):
    """PostgreSQL and its driver stand in. They too open a transaction unless told not to."""
    import psycopg2

    place = {key: engine.target[key] for key in ("host", "port", "user", "password", "dbname")}
    name = TableName(*(f"raw.kept{ending}" for ending in ("", "_staged", "_draft", "_former")))
    with closing(psycopg2.connect(**place)) as handle, duckdb.connect() as scratch:
        handle.cursor().execute("set role tester")  # as dbt-redshift may, which opens one
        manager = SimpleNamespace(get_thread_connection=lambda: SimpleNamespace(handle=handle))
        transfer = TRANSFERS["redshift"](ENGINES["redshift"], manager, scratch, tmp_path)
        transfer.replace(name, scratch.sql("select 'ann' as id, 0.5::double as weight"), [])
    assert engine.rows("select * from raw.kept") == [{"id": "ann", "weight": 0.5}]


@on("postgres")
def test_a_table_that_dbt_does_not_list_is_found_on_redshift_or_refused(engine, tmp_path):
    """A view on PostgreSQL stands in for Redshift's list of every database's columns."""
    engine.query("""create or replace view public.svv_all_columns as
        select 'postgres' as database_name, 'raw' as schema_name, table_name, column_name,
            data_type, ordinal_position
        from (values ('far', 'weight', 'real', 2), ('far', 'id', 'text', 1), ('b', 'n', 'date', 1))
            as listed(table_name, column_name, data_type, ordinal_position)""")
    project = tables_project(tmp_path, engine, "far", "missing")
    call = "bertsort_sql.redshift__describe_source(source('raw', '{}'))"
    found = "'{{{{ tojson(" + call + " if execute else none) }}}}'"
    project.write_models(
        described=f"select {found.format('far')} as far, {found.format('missing')} as missing",
        unlisted="select 1 {% do bertsort_sql._require_listed(source('raw', 'far')) %}",
    )
    assert "dbt does not list" in engine.dbt(project, "run")["unlisted"][1]
    far = '{"types": {"id": "text", "weight": "real"}, "is_table": false}'
    assert engine.rows("select * from built.described") == [{"far": far, "missing": "null"}]
