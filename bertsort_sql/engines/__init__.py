"""What differs between warehouses: their SQL, and how rows leave them."""

from bertsort_sql.engines.base import Engine
from bertsort_sql.engines.duckdb import DUCKDB
from bertsort_sql.engines.postgres import Postgres
from bertsort_sql.engines.spark import Spark

ENGINES: dict[str, Engine] = {engine.name: engine for engine in (DUCKDB, Postgres(), Spark())}

__all__ = ["DUCKDB", "ENGINES", "Engine"]
