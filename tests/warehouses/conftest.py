"""Real engines, started once and stopped at the end. Both listen on loopback only."""

import os
import shutil
import sys

import pytest
from pyspark.sql import SparkSession

from tests.warehouses.engines import DuckDb, Postgres, Spark
from tests.warehouses.orders import write_tables
from tests.warehouses.postgres_server import PostgresServer

os.environ["DO_NOT_TRACK"] = "1"
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["PYSPARK_PYTHON"] = sys.executable


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """dbt-spark's `session` method finds it too, when dbt runs in this process."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.fail("Spark needs Java 17 or later. Install it, or set JAVA_HOME.", pytrace=False)
    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        # On tiny tables, the optimising compiler and a parallel collector only cost time.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.local.dir": str(folder / "scratch"),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.session.timeZone": "UTC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def engines(postgres, spark, tmp_path_factory):
    """By name, each with the same raw tables."""
    folder = tmp_path_factory.mktemp("engines")
    engines = [DuckDb(folder / "warehouse.duckdb"), Postgres(postgres), Spark(spark)]
    for name, parquet in write_tables(folder).items():
        for engine in engines:
            engine.load(name, parquet)
    return {engine.name: engine for engine in engines}
