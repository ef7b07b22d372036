"""What the formats share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import as_text, plain
from bertsort_sql.files.readers.base import Batch, Line, Role, TableFile
from bertsort_sql.files.writers.new_columns import NewColumn


class Coded(NamedTuple):
    batch: Batch
    levels: list[np.ndarray]  # for each new column, the level of each row of data


class Copy(ABC):
    def __init__(self, table: TableFile, new: list[NewColumn]) -> None:
        self.table, self.new, self.new_names = table, new, [column.name for column in new]

    @abstractmethod
    def write(self, batches: Iterable[Coded], path: Path) -> None: ...

    def rows(
        self, batches: Iterable[Coded], of_line: Callable[[Line], list], of_array: Callable
    ) -> Iterator[list[Any]]:
        """Every line of the table, for a format that can hold those that are not data."""
        if not self.table.has_line_of_names:
            yield [*self.table.headings, *self.new_names]
        width, no_codes = len(self.table.names), [None] * len(self.new_names)
        numbers = [np.array([plain(each.number) for each in c.levels], object) for c in self.new]
        for batch, levels in batches:
            codes = [own[at].tolist() for own, at in zip(numbers, levels, strict=True)]
            if batch.lines is None:
                columns = [*map(of_array, batch.data.columns), *codes]
                yield from map(list, zip(*columns, strict=True))
                continue
            by_row = zip(*codes, strict=True)
            for line in batch.lines:
                cells = of_line(line)
                if line.role is Role.DATA:
                    yield [*cells, *next(by_row, ())]
                elif line.role is Role.NAMES:
                    yield cells + self.new_names
                else:
                    yield cells + no_codes if len(cells) == width else cells


def texts_of(array: pa.Array) -> list[str | None]:
    if pa.types.is_timestamp(array.type) and array.type.tz and array.type.unit == "ns":
        return array.cast(pa.string()).to_pylist()  # DuckDB would cut them to microseconds
    try:
        return as_text(array).to_pylist()
    except DataError as error:
        raise DataError(f"{error} Write Parquet, which holds any type.") from None
