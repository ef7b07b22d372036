"""What each code stands for, and how many rows have it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from bertsort_sql.files.writers.base import Coded, texts_of
from bertsort_sql.files.writers.new_columns import Kind, NewColumn, Status


class Codebook:
    def __init__(self, headings: list[str], new: list[NewColumn]) -> None:
        self._headings, self._new = headings, new
        self._counts: list[Counter[tuple[int, str]]] = [Counter() for _ in new]  # level and value

    def count(self, coded: Coded) -> Coded:
        for column, levels, counts in zip(self._new, coded.levels, self._counts, strict=True):
            if column.kind is Kind.CODE:
                values = (text or "" for text in texts_of(coded.batch.data.column(column.place)))
                counts.update(zip(levels.tolist(), values, strict=True))
            elif column.kind is Kind.FLAG:
                counts[1, column.choice] += int(levels.sum())
        return coded

    def rows(self) -> Iterator[list[Any]]:
        """Once every batch is counted. A step that no row has is there too."""
        yield ["column", "value", "code", "status", "rows", "code_column"]
        for column, counts in zip(self._new, self._counts, strict=True):
            if column.kind is Kind.SORT_KEY:
                continue
            seen = {at for at, _ in counts}
            for at, level in enumerate(column.levels):
                if at not in seen and level.status in (Status.CONFIDENT, Status.UNSURE):
                    counts[at, level.label] = 0
            for (at, value), n_rows in sorted(counts.items()):
                code, _, status = column.levels[at]
                yield [self._headings[column.place], value, code, status.value, n_rows, column.name]
