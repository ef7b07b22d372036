"""One dbt project, built on DuckDB, PostgreSQL and Spark from one seed and the same weights."""

import hashlib
import os
from typing import NamedTuple

import pytest

from bertsort_sql.tables.seed import read_seed
from tests.on_duckdb.command_line import run
from tests.seed.instructions import instruct
from tests.warehouses.engines import project_for
from tests.warehouses.orders import AWKWARD, LONG_LEVEL, N_ORDERS, ODD_NAME

ENGINES = ["duckdb", "postgres", "spark"]
OTHERS = ENGINES[1:]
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
    "replaced": encode("ordinal_encode", ["size"], LOOKUP, "replace=true"),
    "expressions": f"""select
        order_id,
        {call("ordinal_code", "'size'", LOOKUP, SPECIAL)} as code,
        {call("ordinal_code", "'size'", LOOKUP, repr("'2 kg'"))} as constant,
        {call("ordinal_decode", repr(ODD_NAME), LOOKUP, "'order_id % 40'")} as label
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


class Built(NamedTuple):
    project: object
    seed: object
    outcomes: dict


def fit(project, engine, *arguments):
    return run("fit", "raw.orders", *arguments, *engine.dbt_options(project))


@pytest.fixture(scope="module")
def built(engines, tmp_path_factory):
    """The seed is fitted through PostgreSQL, and DuckDB's build may import no torch."""
    folder = tmp_path_factory.mktemp("features")
    tables = ["orders", "all_orders", "weights", "tier_weights"]
    project = project_for(folder, list(engines.values()), tables)
    project.write_yaml(
        "dbt_project.yml", {"name": "shop", "profile": "shop", "models": {"+materialized": "table"}}
    )
    project.write_models(**FITTED, **FEATURES, long_flags=LONG_FLAGS)
    project.write_models(**{name: sql for name, (sql, _) in REFUSED.items()})
    columns = [{"name": c, "quote": True, "data_tests": tests} for c, tests in COLUMN_TESTS.items()]
    project.write_models(lookup=f"select * from {{{{ {LOOKUP} }}}}")
    tested = [{"name": "codes", "columns": columns}, {"name": "lookup", "data_tests": SEED_TESTS}]
    project.write_yaml("models/tests.yml", {"models": tested})

    seed = folder / "seeds/orderings.csv"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "BERTSORT_CACHE_DIR", str(folder / "sort_cache"))
        fit(project, engines["postgres"], "size", "stars")
        order = [f"{{{{ {value!r} }}}}" for value in AWKWARD]  # dbt renders its YAML
        instruct(seed, overrides={"select": [False, True], ODD_NAME: order})
        fit(project, engines["postgres"], *ORDINAL)
    project.forbid_torch()
    return Built(project, seed, {name: e.dbt(project, "build") for name, e in engines.items()})


def by_order(engine, sql):
    return sorted(engine.rows(sql), key=lambda row: row["order_id"])


def table(engine, name):
    return by_order(engine, f"select * from built.{name}")


def assert_same(found, expected, tolerance=0):
    assert len(found) == len(expected) == N_ORDERS + 4
    assert list(found[0]) == list(expected[0])
    for found_row, row in zip(found, expected, strict=True):
        assert found_row == {
            name: pytest.approx(cell, rel=tolerance, abs=0) if isinstance(cell, float) else cell
            for name, cell in row.items()
        }


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_mistakes_fail_and_each_says_why(built, engine):
    outcomes = built.outcomes[engine]
    errors = {name: message for name, (status, message) in outcomes.items() if status == "error"}
    assert errors.keys() == REFUSED.keys(), errors
    for name, (_, cause) in REFUSED.items():
        assert cause in errors[name]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_generic_tests_pass_and_fail_alike(built, engine):
    outcomes = built.outcomes[engine].items()
    statuses = {name: status for name, (status, _) in outcomes if name.endswith(("pass", "fail"))}
    assert len(statuses) == 7
    assert statuses == {name: name[-4:] for name in statuses}


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seed_loads_as_the_lookup_table_that_was_fitted(built, engines, engine):
    loaded = engines[engine].rows("select * from built.orderings")
    fitted = [row.model_dump() for row in read_seed(built.seed)]
    assert sorted(loaded, key=repr) == sorted(fitted, key=repr)
    assert {row["value"] for row in loaded if row["column_name"] == ODD_NAME} == set(AWKWARD)


def test_the_codes_are_the_right_ones(built, engines):
    rows = table(engines["duckdb"], "codes")
    assert {row["size"]: row["size_ord"] for row in rows} == {
        "500 g": 0, "2 kg": 1, "2 KG ": 1, "10 kg": 2, "?": None, None: None, "1 t": None,
    }  # fmt: skip
    assert {row["Stars"]: row["stars_ord"] for row in rows} == {
        1.0: 0, 2.5: 1, 1e7: 2, None: None, 3.0: None,
    }  # fmt: skip
    codes = {row[ODD_NAME]: row[f"{ODD_NAME}_ord"] for row in rows}
    assert [codes[value] for value in AWKWARD] == list(range(len(AWKWARD)))


@pytest.mark.parametrize("engine", OTHERS)
@pytest.mark.parametrize("model", FEATURES)
def test_the_features_are_the_same_row_for_row(built, engines, engine, model):
    # Engines add up in different orders. All else is exact.
    tolerance = 1e-12 if model.endswith("means") else 0
    assert_same(table(engines[engine], model), table(engines["duckdb"], model), tolerance)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_fold_and_a_bucket_are_the_documented_hash(built, engines, engine):
    def hashed(text):
        return int(hashlib.md5((text or "").encode()).hexdigest()[:8], 16)

    for row in table(engines[engine], "buckets"):
        assert row["customer_bucket"] == hashed(row["customer"])
    stored = engines[engine].rows("select * from raw.weights where id_column = 'customer'")
    stored = {row["id"]: row for row in stored}
    for row in table(engines[engine], "fold_weights")[:N_ORDERS]:
        weights = stored[row["customer"]]
        was_trained = row["order_id"] < 200 and row["split"] == "train" and row["margin"]
        out_of_fold = weights["fold_weights"][hashed(str(row["order_id"])) % 5]
        assert row["customer_weight"] == (out_of_fold if was_trained else weights["weight"])


def test_long_levels_keep_a_column_each_on_postgres(built, engines):
    for row in table(engines["postgres"], "long_flags"):
        *_, one, two, other = row.values()
        assert (one, two, other) == (
            (1, 0, 0) if row["reason"] == LONG_LEVEL + "one" else (0, 1, 0)
        )


def test_fitting_through_spark_finds_the_same_values(built, engines):
    before = built.seed.read_bytes()
    assert "is up to date" in fit(built.project, engines["spark"], *ORDINAL)
    engines["spark"].session.conf.unset("spark.sql.ansi.enabled")
    assert built.seed.read_bytes() == before


@pytest.mark.parametrize("engine", OTHERS)
def test_a_fitted_table_survives_an_empty_run(built, engines, engine):
    before = sorted(engines[engine].rows("select * from built.counts"), key=repr)
    outcomes = engines[engine].dbt(built.project, "run", "--empty", "--select", "counts")
    assert outcomes["counts"][0] == "success"
    assert sorted(engines[engine].rows("select * from built.counts"), key=repr) == before
    if engine == "spark":
        assert engines[engine].rows("show tables in built like '*bertsort*'") == []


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


def exported(built, engines, engine, model, *options):
    name, own_options = EXPORTS[model]
    fitted = [engines["duckdb"].path, name] if name else [built.seed]
    return run(
        "export", *fitted, f"--dialect={engine}", "--from=raw.all_orders", *own_options, *options
    )


def assert_serves_as_trained(engines, engine, sql, model):
    """The macros were given some names in another case."""
    served, trained = (
        [dict(zip(map(str.lower, row), row.values(), strict=True)) for row in rows]
        for rows in (by_order(engines[engine], sql), table(engines["duckdb"], model))
    )
    assert_same(served, trained)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("model", EXPORTS)
def test_exported_sql_gives_the_features_of_the_macros(built, engines, engine, model):
    assert_serves_as_trained(engines, engine, exported(built, engines, engine, model), model)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_large_table_goes_out_as_parquet_with_its_join(built, engines, engine, tmp_path):
    output = tmp_path / "serving.sql"
    loading = ["--levels-table=raw.levels"] if engine == "postgres" else []
    exported(built, engines, engine, "class_weights", "--max-inline=9", "-o", output, *loading)
    if loading:
        engines[engine].load("levels", tmp_path / "serving.parquet")
    assert "VALUES" not in output.read_text()
    assert_serves_as_trained(engines, engine, output.read_text(), "class_weights")
