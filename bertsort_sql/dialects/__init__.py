"""Each warehouse's SQL, as a small class of differences."""

from bertsort_sql.dialects.base import Engine
from bertsort_sql.dialects.bigquery import BigQuery
from bertsort_sql.dialects.clickhouse import ClickHouse
from bertsort_sql.dialects.duckdb import DUCKDB
from bertsort_sql.dialects.postgres import Postgres
from bertsort_sql.dialects.redshift import Redshift
from bertsort_sql.dialects.snowflake import Snowflake
from bertsort_sql.dialects.spark import Databricks, Spark
from bertsort_sql.dialects.trino import Trino

_OTHERS = (BigQuery, ClickHouse, Databricks, Postgres, Redshift, Snowflake, Spark, Trino)
ENGINES: dict[str, Engine] = {"duckdb": DUCKDB} | {engine.name: engine() for engine in _OTHERS}

__all__ = ["DUCKDB", "ENGINES", "Engine"]
