"""Training rows that stay in Spark, while the IDs are numbered in the driver's scratch space."""

from contextlib import AbstractContextManager, ExitStack
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from bertsort_sql.dialects.spark import Spark
from bertsort_sql.dictionary.rows.batches import Rows
from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.rows.source import LeftBehind, RowSql, bad_condition
from bertsort_sql.sources.spark_executors import distribute
from bertsort_sql.support.scratch import Scratch, unique_name

_DUCKDB_TYPES = {
    "int": "INTEGER",
    "string": "VARCHAR",
    "timestamp": "TIMESTAMP WITH TIME ZONE",
    "timestamp_ntz": "TIMESTAMP",
}


class SparkSource:
    engine: RowSql = Spark()
    left_behind: LeftBehind | None = None
    most_seen_rows = int(Spark().most_seen_rows())

    def __init__(self, rows: DataFrame, cleanup: ExitStack, scratch: Scratch) -> None:
        self._rows, self._spark = rows, rows.sparkSession
        self._cleanup, self._scratch = cleanup, scratch
        # Queries know a column by its place, since Spark cannot quote every name.
        self._places = [f"column_{place}" for place in range(len(rows.columns))]
        places = dict(zip(map(str.lower, rows.columns), self._places, strict=True))
        types = {name: _DUCKDB_TYPES.get(kind, kind.upper()) for name, kind in rows.dtypes}
        self.columns = Columns(types, lambda name: places[name.lower()])
        self.table = self._named(rows.toDF(*self._places))

    def chosen(self, select: str, where: str | None) -> str:
        """Computed once, so that each check need not read the user's source again."""
        try:
            met = self._named(self._rows.where(where or "true").toDF(*self._places))
        except AnalysisException as error:
            raise bad_condition(where, str(error).strip().splitlines()[0]) from None
        kept = self._spark.sql(f"select {select} from {met}").persist()
        self._cleanup.callback(kept.unpersist)
        return self._named(kept)

    def ask(self, query: str) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self._spark.sql(query).collect()]

    def to_scratch(self, query: str) -> str:
        found = self._spark.sql(query).toArrow()
        return self._scratch.view(self._scratch.session.from_arrow(found))

    def from_scratch(self, table: str) -> str:
        codes = self._scratch.session.sql(f"select text, code from {table}").to_arrow_table()
        return self._named(self._spark.createDataFrame(codes, "text string, code bigint"))

    def rows(self, query: str, largest_sample: int) -> AbstractContextManager[Rows]:
        return distribute(self._spark.sql(query), largest_sample)

    def _named(self, rows: DataFrame) -> str:
        name = unique_name()
        rows.createTempView(name)
        self._cleanup.callback(self._spark.catalog.dropTempView, name)
        return name
