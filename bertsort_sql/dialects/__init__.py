"""Each warehouse's SQL, as a small class of differences."""

from bertsort_sql.dialects.base import Engine
from bertsort_sql.dialects.bigquery import BigQuery
from bertsort_sql.dialects.clickhouse import ClickHouse
from bertsort_sql.dialects.dialect import Dialect
from bertsort_sql.dialects.duckdb import DUCKDB
from bertsort_sql.dialects.export_only import Fabric, Hive, Spark2, Sqlite, SqlServer, Teradata
from bertsort_sql.dialects.mysql import MySql
from bertsort_sql.dialects.postgres import Postgres
from bertsort_sql.dialects.redshift import Redshift
from bertsort_sql.dialects.snowflake import Snowflake
from bertsort_sql.dialects.spark import Databricks, Spark
from bertsort_sql.dialects.trino import Trino

_WITH_MACROS = (BigQuery, ClickHouse, Databricks, Postgres, Redshift, Snowflake, Spark, Trino)
_EXPORT_ONLY = (Fabric, Hive, MySql, Spark2, Sqlite, SqlServer, Teradata)

ENGINES: dict[str, Engine] = {"duckdb": DUCKDB} | {each.name: each() for each in _WITH_MACROS}
KNOWN_DIALECTS: dict[str, Dialect] = {**{each.name: each() for each in _EXPORT_ONLY}, **ENGINES}

__all__ = ["DUCKDB", "ENGINES", "KNOWN_DIALECTS", "Dialect", "Engine"]
