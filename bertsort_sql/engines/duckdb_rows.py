"""Training rows that are in the same DuckDB as the scratch space."""

from typing import Any

import duckdb

from bertsort_sql.dictionary.columns import Columns
from bertsort_sql.dictionary.rows import CHUNK_ROWS, SpooledRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.training_rows import Census, TrainingRows, as_chunk
from bertsort_sql.engines.id_text import id_text, md5_number
from bertsort_sql.errors import DataError
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import identifier, literal


class DuckDbRows(TrainingRows):
    def __init__(
        self,
        source: duckdb.DuckDBPyRelation,
        settings: DictionarySettings,
        scratch: Scratch,
        after: str | None,
    ) -> None:
        self._source = scratch.view(source)
        super().__init__(scratch, Columns.of(source), settings, after)

    def census(self) -> Census:
        try:
            return super().census()
        except duckdb.ConversionException as error:
            raise DataError(
                f"The training rows cannot be read: {_reason(error)}. Check the types in 'where', "
                "and refit if the watermark's type has changed."
            ) from None

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        return self._scratch.all(query)

    def _view(self, query: str) -> str:
        return self._scratch.view(query)

    def _is_empty(self) -> bool:
        return not self._ask(f"select 1 from {self._source} limit 1")

    def _chosen(self) -> str:
        try:
            return self._view(f"from {self._source} where ({self._settings.where or 'true'}\n)")
        except duckdb.Error as error:
            raise self._bad_condition(_reason(error)) from None

    def _to_scratch(self, query: str) -> str:
        return self._view(query)

    def _from_scratch(self, table: str) -> str:
        return table

    def _rows(self, query: str) -> SpooledRows:
        in_order = f"select * exclude (shuffled) from ({query}) order by shuffled, target"
        batches = self._scratch.batches(in_order, CHUNK_ROWS)
        return SpooledRows(as_chunk(self._settings, batch) for batch in batches)

    def _text(self, column: str) -> str:
        return id_text(identifier(column))

    def _md5_number(self, text: str, digits: int) -> str:
        return md5_number(text, digits)

    def _hash(self, expressions: list[str]) -> str:
        return f"hash(hash({', '.join(expressions)}))"

    def _watermark_text(self, mark: str) -> str:
        return f"cast({mark} as varchar)"

    def _as_type_of(self, column: str, text: str) -> str:
        return f"cast({literal(text)} as {self.columns.type_of(column)})"


def _reason(error: duckdb.Error) -> str:
    """DuckDB's message without its quotation of a query that the user never wrote."""
    return str(error).split("\n\nLINE")[0]
