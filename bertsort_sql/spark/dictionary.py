"""Trains the dictionary embedding on a Spark DataFrame."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from pyspark.sql import DataFrame

from bertsort_sql.dictionary.run import train
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import SettingsError, explaining_refit
from bertsort_sql.sources.embedded_duckdb import connect
from bertsort_sql.sources.spark_rows import SparkSource
from bertsort_sql.support.console import print_log
from bertsort_sql.support.progress import python_warnings
from bertsort_sql.tables.weights import SCHEMA

_SPARK_TYPES = {
    "varchar": "string",
    "double[]": "array<double>",
    "bigint[]": "array<bigint>",
    "blob": "binary",
    "timestamp": "timestamp_ntz",
}
_SPARK_SCHEMA = ", ".join(f"{name} {_SPARK_TYPES.get(kind, kind)}" for name, kind in SCHEMA.items())


@python_warnings()
def train_dictionary(
    rows: DataFrame,
    settings: Mapping[str, Any],
    previous: DataFrame | None = None,
    name: str = "id_weights",
) -> DataFrame:
    """The weights table that follows `previous`, or a first one. `name` is for messages.

    `settings` are those of `meta.bertsort`, with `where` in Spark's SQL. Nothing is stored. The
    result does not read `previous`, so it may be written over it.
    """
    if type(rows).__module__.startswith("pyspark.sql.connect"):
        raise SettingsError(
            "train_dictionary needs RDDs, which Spark Connect lacks. Use a classic SparkSession."
        )
    print_log()
    checked = DictionarySettings.parse(settings)
    with connect() as driver, ExitStack() as cleanup:
        stored = None if previous is None else driver.from_arrow(previous.toArrow())
        with explaining_refit("On Spark, a refit is a call without `previous`."):
            weights = train(
                driver,
                lambda scratch, _: SparkSource(rows, cleanup, scratch),
                checked,
                stored,
                name,
            )
        if weights is None and stored is not None:
            weights = stored.to_arrow_table()
    return rows.sparkSession.createDataFrame(weights, _SPARK_SCHEMA)
