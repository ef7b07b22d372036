"""One dbt project, built on every engine from one seed and the same weights."""

import hashlib
import re

import numpy as np
import pytest

from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.sql.dialect import SqlDialect
from bertsort_sql.encoding.sql.query import encoding_query
from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import run
from tests.dbt_project import REPOSITORY
from tests.seed.instructions import instruct
from tests.warehouses.engines import ALL, PROJECT, REAL, WITH_DBT, on, project_for
from tests.warehouses.orders import AWKWARD, LONG_LEVEL, N_ORDERS, ODD_NAME

ORDINAL = ["size", "stars", "select", ODD_NAME]
ORDERS, ALL_ORDERS = "source('raw', 'orders')", "source('raw', 'all_orders')"
LOOKUP, WEIGHTS = "ref('orderings')", "source('raw', 'weights')"
SPECIAL = "scale=true, null_code=-7, unknown_code=-8, non_answer_code=-9"
IDS = ["customer", "SHOP"]


def call(macro, *arguments):
    return f"{{{{ bertsort_sql.{macro}({', '.join(map(str, arguments))}) }}}}"


def encode(macro, *arguments):
    return call(macro, ALL_ORDERS, *arguments)


FITTED = {
    "means": call("target_means", ORDERS, IDS, "'margin', 'order_id', \"split = 'train'\""),
    "tier_means": call("target_means", ORDERS, "'customer', 'tier', none, classes=['low', 'Low']"),
    "history": call("target_history", ORDERS, "'customer', 'returned', 'sold_at'"),
    "counts": call("level_counts", ORDERS, ["channel", "reason", ODD_NAME]),
}
FEATURES = {
    "codes": encode("ordinal_encode", ORDINAL, LOOKUP),
    "special_codes": encode("ordinal_encode", ORDINAL, LOOKUP, SPECIAL),
    "labels": encode("ordinal_labels", ORDINAL, LOOKUP),
    "replaced": encode("ordinal_encode", ["size"], LOOKUP, "replace=true"),
    "expressions": f"""select
        order_id,
        {call("ordinal_code", "'size'", LOOKUP, SPECIAL)} as code,
        {call("ordinal_code", "'size'", LOOKUP, repr("'2 kg'"))} as constant,
        {call("ordinal_code", "'size'", LOOKUP, repr("'by hand'"))} as typed,
        {call("ordinal_decode", repr(ODD_NAME), LOOKUP, "'mod(order_id, 40)'")} as label
        from {{{{ {ALL_ORDERS} }}}}""",
    "fold_weights": encode("dictionary_encode", IDS, WEIGHTS, "'order_id'"),
    "full_weights": encode("dictionary_encode", IDS, WEIGHTS, "none"),
    "class_weights": encode("dictionary_encode", IDS, "source('raw', 'tier_weights'), none"),
    "fold_means": encode("target_encode", IDS, "ref('means'), 'order_id'"),
    "class_means": encode("target_encode", "'customer', ref('tier_means'), none"),
    "past_means": encode("point_in_time_encode", "'customer', ref('history'), 'sold_at'"),
    "frequencies": encode("frequency_encode", ["channel", ODD_NAME], "ref('counts')"),
    "flags": encode("one_hot_encode", "'channel', ref('counts'), max_levels=5"),
    "buckets": encode("hash_encode", ["customer", "shop", "sold_at", "select"], 2**32),
}
LONG_FLAGS = encode("one_hot_encode", "'reason', ref('counts')")
REFUSED = {
    "collision": (encode("ordinal_encode", "'size'", LOOKUP, "null_code=1"), "collides with a"),
    "no_rows": (call("level_counts", ORDERS, "'size', where='1 = 0'"), "there are no rows to fit"),
    "no_column": (encode("hash_encode", "'sizes', 4"), "Column 'sizes' does not exist"),
}


# Redshift cannot be run, so another engine shows that the macros use its kind of key throughout.
REDSHIFTS_KEY = "{% macro otherdb__text_key(text) %}({{ text }} || '|'){% endmacro %}"


def check(name, test, status, **arguments):
    return {f"bertsort_sql.{test}": {"name": f"{name}_{status}", "arguments": arguments}}


# Each name ends in the status that it must get.
SEED_TESTS = [
    check("order", "order_equals", "pass", column="select", expected=[False, True]),
    check("order", "order_equals", "fail", column="select", expected=[True]),
    check("reviewed", "orderings_reviewed", "pass", min_confidence=0.5),
]
COLUMN_TESTS = {
    "size": [check("rank", "has_rank", "fail", lookup=LOOKUP)],
    "select": [check("rank", "has_rank", "pass", lookup=LOOKUP)],
    "customer": [
        check("unseen", "unseen_ids", "pass", weights=WEIGHTS, max_share=0.5),
        check("unseen", "unseen_ids", "fail", weights=WEIGHTS, max_share=0.001),
    ],
}


def fit(project, engine, *arguments):
    return run("fit", "raw.orders", *arguments, *engine.dbt_options(project))


def build(engine, folder):
    """The seed is fitted through the engine too."""
    project = project_for(folder, [engine], ["orders", "all_orders", "weights", "tier_weights"])
    project.write_yaml("dbt_project.yml", PROJECT | {"models": {"+materialized": "table"}})
    project.write_models(**FITTED, **FEATURES)
    project.write_models(**{name: sql for name, (sql, _) in REFUSED.items()})
    columns = [{"name": c, "quote": True, "data_tests": tests} for c, tests in COLUMN_TESTS.items()]
    project.write_models(lookup=f"select * from {{{{ {LOOKUP} }}}}")
    tested = [{"name": "codes", "columns": columns}, {"name": "lookup", "data_tests": SEED_TESTS}]
    project.write_yaml("models/tests.yml", {"models": tested})

    if engine.name == "portable":
        project.write("macros/text_key.sql", REDSHIFTS_KEY)
    else:  # An unknown engine's limit on names is unknown too.
        project.write_models(long_flags=LONG_FLAGS)

    project.seed = folder / "seeds/orderings.csv"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BERTSORT_CACHE_DIR", str(folder / "sort_cache"))
        fit(project, engine, "size", "stars")
        order = [f"{{{{ {value!r} }}}}" for value in AWKWARD]  # dbt renders its YAML
        overrides = {"select": [False, True], ODD_NAME: order}
        instruct(project.seed, overrides=overrides, scales={"it's in 2 to 3": ["size"]})
        fit(project, engine, *ORDINAL)
        instruct(project.seed)
    with project.seed.open("a") as file:
        file.write("size,by hand,1.5,,,\n")
    project.outcomes = engine.dbt(project, "build")
    return project


@pytest.fixture(scope="module")
def reference(engines, tmp_path_factory):
    return build(engines["duckdb"], tmp_path_factory.mktemp("reference"))


@pytest.fixture(scope="module")
def built(engine, reference, tmp_path_factory):
    is_reference = engine.name == "duckdb"
    return reference if is_reference else build(engine, tmp_path_factory.mktemp("features"))


def by_order(engine, sql):
    return sorted(engine.rows(sql), key=lambda row: row["order_id"])


def table(engine, name):
    return by_order(engine, f"select * from built.{name}")


def assert_same(engine, found, expected, tolerance=0):
    """Some engines change a name's case, and BigQuery its punctuation."""
    assert len(found) == len(expected) == N_ORDERS + 4
    for name, theirs in zip(expected[0], found[0], strict=True):
        is_renamed = engine.name == "bigquery" and "`" in name
        assert re.fullmatch(r"\w+", theirs) if is_renamed else theirs.lower() == name.lower()
    for found_row, row in zip(found, expected, strict=True):
        assert dict(zip(row, found_row.values(), strict=True)) == {
            name: pytest.approx(cell, rel=tolerance, abs=0) if isinstance(cell, float) else cell
            for name, cell in row.items()
        }


@on(*WITH_DBT)
def test_only_the_mistakes_fail_and_each_says_why(built, engine):
    outcomes = built.outcomes.items()
    errors = {name: message for name, (status, message) in outcomes if status == "error"}
    assert errors.keys() == REFUSED.keys(), errors
    for name, (_, cause) in REFUSED.items():
        assert cause in errors[name]


@on(*WITH_DBT)
def test_the_generic_tests_pass_and_fail_alike(built, engine):
    outcomes = built.outcomes.items()
    statuses = {name: status for name, (status, _) in outcomes if name.endswith(("pass", "fail"))}
    assert len(statuses) == 7
    assert statuses == {name: name[-4:] for name in statuses}


@on(*WITH_DBT)
def test_fitting_through_each_adapter_gives_the_same_seed(built, reference, engine):
    def ranks(project):
        return {(r.column_name.lower(), r.value): r.rank for r in read_seed(project.seed)}

    assert ranks(built) == ranks(reference)
    assert ("it's" in built.seed.read_text()) == (engine.name != "spark")


@on("duckdb")
def test_the_codes_are_the_right_ones(built, engine):
    rows = table(engine, "codes")
    assert {row["size"]: row["size_ord"] for row in rows} == {
        "500 g": 0, "2 kg": 1, "2 KG ": 1, "10 kg": 2, "?": None, None: None, "1 t": None,
    }  # fmt: skip
    assert {row["Stars"]: row["stars_ord"] for row in rows} == {
        1.0: 0, 2.5: 1, 1e7: 2, None: None, 3.0: None,
    }  # fmt: skip
    codes = {row[ODD_NAME]: row[f"{ODD_NAME}_ord"] for row in rows}
    assert [codes[value] for value in AWKWARD] == list(range(len(AWKWARD)))
    assert {row["typed"] for row in table(engine, "expressions")} == {1.5}


@on(*WITH_DBT, but=["duckdb"])
@pytest.mark.parametrize("model", FEATURES)
def test_the_features_are_the_same_row_for_row(built, engines, engine, model):
    # Engines add up in different orders. All else is exact.
    tolerance = 1e-12 if model.endswith("means") else 0
    assert_same(engine, table(engine, model), table(engines["duckdb"], model), tolerance)


@on("duckdb")
def test_a_fold_and_a_bucket_are_the_documented_hash(built, engine):
    def hashed(text):
        return int(hashlib.md5((text or "").encode()).hexdigest()[:8], 16)

    for row in table(engine, "buckets"):
        assert row["customer_bucket"] == hashed(row["customer"])
    stored = engine.rows("select * from raw.weights where id_column = 'customer'")
    stored = {row["id"]: row for row in stored if row["kind"] == "weight"}
    for row in table(engine, "fold_weights")[:N_ORDERS]:
        weights = stored[row["customer"]]
        was_trained = row["order_id"] < 200 and row["split"] == "train" and row["margin"]
        out_of_fold = weights["fold_weights"][hashed(str(row["order_id"])) % 5]
        assert row["customer_weight"] == (out_of_fold if was_trained else weights["weight"])


@on(*WITH_DBT, but=["portable"])
def test_long_levels_keep_a_column_each(built, engine):
    for row in table(engine, "long_flags"):
        *_, one, two, other = row.values()
        assert (one, two, other) == (
            (1, 0, 0) if row["reason"] == LONG_LEVEL + "one" else (0, 1, 0)
        )


@on(*WITH_DBT, but=["duckdb"])
def test_a_fitted_table_survives_an_empty_run(built, engine):
    before = sorted(engine.rows("select * from built.counts"), key=repr)
    assert engine.dbt(built, "run", "--empty", "--select", "counts")["counts"][0] == "success"
    assert sorted(engine.rows("select * from built.counts"), key=repr) == before
    if engine.name == "spark":
        assert engine.rows("show tables in built like '*bertsort*'") == []


@on("postgres", "spark", "fusion")
def test_a_seed_of_format_1_still_loads(built, engine):
    for file in (REPOSITORY / "tests/stored_formats/v1").glob("ranks.*"):
        built.write(f"seeds/{file.name}", file.read_text())
    assert engine.dbt(built, "seed", "--select", "ranks")["ranks"][0] == "success"
    fitted = [row.model_dump() for row in read_seed(built.folder / "seeds/ranks.csv")]
    assert sorted(engine.rows("select * from built.ranks"), key=repr) == sorted(fitted, key=repr)


ORDINAL_AS_OPTIONS = [f"--column={name}" for name in ["size", "Stars", "select", ODD_NAME]]
SPECIAL_AS_OPTIONS = ["--scale", "--null-code=-7", "--unknown-code=-8", "--non-answer-code=-9"]
# The model that each export must equal: its fitted table, or None for the seed, and its options.
EXPORTS = {
    "codes": (None, ORDINAL_AS_OPTIONS),
    "special_codes": ("built.orderings", ORDINAL_AS_OPTIONS + SPECIAL_AS_OPTIONS),
    "full_weights": ("raw.weights", []),
    "class_weights": ("raw.tier_weights", []),
    "class_means": ("built.tier_means", []),
    "frequencies": ("built.counts", ["--column=channel", f"--column={ODD_NAME}"]),
}
DIALECTS = [name for name in ALL if name not in ("portable", "fusion")]


def exported(reference, engines, engine, model, *options):
    name, own_options = EXPORTS[model]
    fitted = [engines["duckdb"].path, name] if name else [reference.seed]
    dialect = f"--dialect={engine.name}"
    return run("export", *fitted, dialect, "--from=raw.all_orders", *own_options, *options)


def assert_serves_as_trained(engines, engine, sql, model):
    assert_same(engine, by_order(engine, sql), table(engines["duckdb"], model))


@on(*DIALECTS)
@pytest.mark.parametrize("model", EXPORTS)
def test_exported_sql_gives_the_features_of_the_macros(reference, engines, engine, model):
    assert_serves_as_trained(engines, engine, exported(reference, engines, engine, model), model)


@on(*DIALECTS)
@pytest.mark.parametrize("model", ["special_codes", "class_weights"])
def test_bare_cases_give_them_too(reference, engines, engine, model):
    if (engine.name, model) == ("bigquery", "class_weights"):
        pytest.skip("After an apostrophe in a name, the emulator takes texts for numbers.")
    cases = exported(reference, engines, engine, model, "--format=case")
    sql = f"select orders.*, {cases} from raw.all_orders as orders"
    assert_serves_as_trained(engines, engine, sql, model)


@on(*REAL)
def test_an_exported_model_builds(built, reference, engines, engine):
    model = exported(reference, engines, engine, "special_codes", "--format=model")
    built.write_models(exported=model)
    status, message = engine.dbt(built, "run", "--select", "exported")["exported"]
    assert status == "success", message
    assert_serves_as_trained(engines, engine, "select * from built.exported", "special_codes")


@on(*DIALECTS)
def test_a_large_table_goes_out_as_parquet_with_its_join(reference, engines, engine, tmp_path):
    output = tmp_path / "serving.sql"
    loading = [] if engine.name in ("duckdb", "spark") else ["--levels-table=raw.levels"]
    options = ["--max-inline=9", "-o", output, *loading]
    exported(reference, engines, engine, "special_codes", *options)
    if loading:
        engine.load("levels", tmp_path / "serving.parquet")
    assert "VALUES" not in output.read_text()
    assert_serves_as_trained(engines, engine, output.read_text(), "special_codes")


@on("clickhouse", "trino", "mysql")
def test_as_many_codes_as_go_inline_by_default_can_be_run(engine):
    texts = [f"customer {n}" for n in range(4999)] + ["it's"]
    code = Code(Levels("customer", texts), np.array([*(-n / 7 for n in range(5000)), 1, 1]))
    query = encoding_query([Feature.of("code", code)], SqlDialect(engine.name), "raw.orders")
    assert {row["code"] for row in engine.rows(query)} == {1, -4999 / 7}


@on("bigquery")
def test_zetasql_accepts_every_query(built, reference, engines, engine):
    """The emulator would accept DuckDB's functions too."""
    from tests.warehouses.zetasql_checks import analyzer_for

    built.write_models(
        mixed_times=encode("point_in_time_encode", "'customer', ref('history'), 'channel'"),
        pooled=call("target_means", ORDERS, "'shop', 'returned', 'sold_at', smoothing='pooled'"),
    )
    engine.dbt(built, "compile", "--select", "mixed_times", "pooled")
    queries = [file.read_text() for file in built.folder.glob("target/compiled/**/*.sql")]
    queries += [exported(reference, engines, engine, model) for model in EXPORTS]
    assert len(queries) > len(FITTED) + len(FEATURES) + len(EXPORTS) + 7
    analyse = analyzer_for(engine)
    for query in queries:
        analyse(query)
    with pytest.raises(Exception, match="Function not found"):
        analyse("select list_value(order_id) from raw.orders")
