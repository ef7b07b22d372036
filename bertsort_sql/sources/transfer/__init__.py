"""How whole tables leave a warehouse and enter it, through the driver of its dbt adapter."""

from bertsort_sql.sources.transfer.base import TableName, Transfer
from bertsort_sql.sources.transfer.bulk import (
    BigQueryTransfer,
    ClickHouseTransfer,
    DuckDbTransfer,
    PostgresTransfer,
)
from bertsort_sql.sources.transfer.staged import (
    DatabricksTransfer,
    RedshiftTransfer,
    SnowflakeTransfer,
    SparkTransfer,
    TrinoTransfer,
)

TRANSFERS: dict[str, type[Transfer]] = {
    "bigquery": BigQueryTransfer,
    "clickhouse": ClickHouseTransfer,
    "databricks": DatabricksTransfer,
    "duckdb": DuckDbTransfer,
    "postgres": PostgresTransfer,
    "redshift": RedshiftTransfer,
    "snowflake": SnowflakeTransfer,
    "spark": SparkTransfer,
    "trino": TrinoTransfer,
}

__all__ = ["TRANSFERS", "TableName", "Transfer"]
