"""The SQL functions, for a SparkSession. Each hands its Arrow batch to DuckDB's namesake."""

from collections.abc import Callable
from functools import cache
from typing import Any

import duckdb
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.functions import arrow_udf

from bertsort_sql.errors import SettingsError
from bertsort_sql.ordering import SortSettings
from bertsort_sql.sources.embedded_duckdb import connect, select
from bertsort_sql.sql import functions as duckdb_functions

_RANK = "struct<value: string, rank: double, method: string, confidence: double, score: double>"
_RESULTS = {
    "bert_sort": "array<string>",
    "bert_rank": f"array<{_RANK}>",
    "bert_is_ordinal": "boolean",
}


def register(spark: SparkSession, **settings: Any) -> None:
    """Give this session `bert_sort`, `bert_rank`, `bert_is_ordinal` and `bert_sort_agg`.

    Calling it again replaces the settings. Sorts run on the executors, so `cache_dir` and a
    model's folder are paths there.
    """
    checked = SortSettings.parse(settings).model_dump_json()
    # Spark tells a function of rows from an aggregate by its type hints.
    for name, result in _RESULTS.items():
        spark.udf.register(name, arrow_udf(_for_rows(name, checked), result))
    aggregate = arrow_udf(_for_a_group(checked), _RESULTS["bert_sort"])
    spark.udf.register("bert_sort_agg", aggregate)


def _for_rows(name: str, settings: str) -> Callable[..., pa.Array]:
    def function(
        items: pa.Array, method: pa.Array = None, model: pa.Array = None, hint: pa.Array = None
    ) -> pa.Array:
        return _call(name, settings, items, [method, model, hint])

    function.__qualname__ = name  # for Python's message about an unknown argument
    return function


def _for_a_group(settings: str) -> Callable[..., list[str] | None]:
    def bert_sort_agg(
        item: pa.Array, method: pa.Array = None, model: pa.Array = None, hint: pa.Array = None
    ) -> list[str] | None:
        by_options = f"group by {', '.join(duckdb_functions.OPTIONS)}"
        answers = _call("bert_sort_agg", settings, item, [method, model, hint], by_options)
        if len(answers) > 1:
            raise SettingsError(
                "bert_sort_agg was given several methods or models, or several hints, in one "
                "group. Pass constants, or columns that the query groups by."
            )
        return answers[0].as_py() if len(answers) else None

    return bert_sort_agg


def _call(
    name: str,
    settings: str,
    items: pa.Array,
    options: list[pa.Array | None],
    rest: str = "",
) -> pa.Array:
    unset = pa.nulls(len(items), pa.string())
    columns = {
        option: unset if given is None else given
        for option, given in zip(duckdb_functions.OPTIONS, options, strict=True)
    }
    passed_on = ", ".join(f"{option} := {option}" for option in columns)
    return select(
        _connection(settings), f"{name}(items, {passed_on})", rest, items=items, **columns
    )


@cache
def _connection(settings: str) -> duckdb.DuckDBPyConnection:
    """Kept for the life of an executor's Python process, and with it the finished sorts."""
    connection = connect()
    duckdb_functions.register(connection, **SortSettings.model_validate_json(settings).model_dump())
    return connection
