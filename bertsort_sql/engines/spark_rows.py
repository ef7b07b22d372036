"""Training rows that stay in Spark, while the IDs are numbered in the driver's scratch space."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from bertsort_sql.dictionary.columns import Columns
from bertsort_sql.dictionary.fit import largest_sample
from bertsort_sql.dictionary.rows import Rows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.training_rows import TrainingRows, as_chunk
from bertsort_sql.engines.key_text import key_text
from bertsort_sql.engines.spark_executors import distribute
from bertsort_sql.support.scratch import Scratch, unique_name

_WITH_ZONE = "TIMESTAMP WITH TIME ZONE"
_DUCKDB_TYPES = {
    "int": "INTEGER",
    "string": "VARCHAR",
    "timestamp": _WITH_ZONE,
    "timestamp_ntz": "TIMESTAMP",
}


class SparkRows(TrainingRows):
    def __init__(
        self,
        source: DataFrame,
        settings: DictionarySettings,
        cleanup: ExitStack,
        scratch: Scratch,
        after: str | None,
    ) -> None:
        self._source, self._spark, self._cleanup = source, source.sparkSession, cleanup
        self._spark_types = {name.lower(): kind for name, kind in source.dtypes}
        # Queries know a column by its place, since Spark cannot quote every name.
        self._places = [f"column_{place}" for place in range(len(source.columns))]
        places = dict(zip(map(str.lower, source.columns), self._places, strict=True))
        types = {name: _DUCKDB_TYPES.get(kind, kind.upper()) for name, kind in source.dtypes}
        columns = Columns(types, lambda name: places[name.lower()])
        super().__init__(scratch, columns, settings, after)

    def _select_eligible(self, after: str | None) -> str:
        """Computed once, so that each check need not read the user's source again."""
        view = super()._select_eligible(after)
        kept = self._spark.table(view).persist()
        self._cleanup.callback(kept.unpersist)
        return view

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self._spark.sql(query).collect()]

    def _view(self, query: str) -> str:
        return self._named(self._spark.sql(query))

    def _named(self, rows: DataFrame) -> str:
        name = unique_name()
        rows.createTempView(name)
        self._cleanup.callback(self._spark.catalog.dropTempView, name)
        return name

    def _is_empty(self) -> bool:
        return self._source.isEmpty()

    def _chosen(self) -> str:
        try:
            chosen = self._source.where(self._settings.where or "true")
        except AnalysisException as error:
            raise self._bad_condition(str(error).strip().splitlines()[0]) from None
        return self._named(chosen.toDF(*self._places))

    def _to_scratch(self, query: str) -> str:
        return self._scratch.view(
            self._scratch.session.from_arrow(self._spark.sql(query).toArrow())
        )

    def _from_scratch(self, table: str) -> str:
        codes = self._scratch.session.sql(f"select text, code from {table}").to_arrow_table()
        return self._named(self._spark.createDataFrame(codes, "text string, code bigint"))

    @contextmanager
    def _rows(self, query: str) -> Iterator[Rows]:
        to_chunk = partial(as_chunk, self._settings)
        with distribute(self._spark.sql(query), to_chunk, largest_sample(self._settings)) as rows:
            yield rows

    def _text(self, column: str) -> str:
        return key_text(self.columns.sql(column), "spark", is_id=True)

    def _md5_number(self, text: str, digits: int) -> str:
        return f"cast(conv(substr(md5(coalesce({text}, '')), 1, {digits}), 16, 10) as bigint)"

    def _hash(self, expressions: list[str]) -> str:
        # xxhash64 skips a NULL, and so could not tell which column it was in.
        parts = ", ".join(f"{each}, {each} is null" for each in expressions)
        return f"cast(xxhash64({parts}) as decimal(19, 0))"

    def _watermark_text(self, mark: str) -> str:
        watermark = self._settings.watermark
        if watermark and self.columns.type_of(watermark) == _WITH_ZONE:
            return f"concat({key_text(mark, 'spark', is_id=True)}, '+00')"
        return key_text(mark, "spark", is_id=False)

    def _as_type_of(self, column: str, text: str) -> str:
        # In hexadecimal, since Spark acts on ${x} even inside a literal.
        return (
            f"cast(cast(x'{text.encode().hex()}' as string) as {self._spark_types[column.lower()]})"
        )
