"""Check the user's columns, and turn them into the numbers that the model reads."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import duckdb
import numpy as np
import pyarrow as pa

from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS, kind_of

_LARGEST_NUMBER = 1e100

# Runs a query, and gives all its rows.
Ask = Callable[[str], list[tuple[Any, ...]]]


class Columns:
    """Column types, as DuckDB names them, found without regard to letter case."""

    def __init__(self, types: Mapping[str, str], sql: Callable[[str], str] = identifier) -> None:
        """`sql` gives a column's name in a query."""
        self.names, self.sql = list(types), sql
        self._types = {name.lower(): sql_type for name, sql_type in types.items()}

    @classmethod
    def of(cls, relation: duckdb.DuckDBPyRelation) -> Self:
        return cls(dict(zip(relation.columns, map(str, relation.types), strict=True)))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._types

    def require(self, setting: str, names: Iterable[str]) -> None:
        for name in names:
            if name not in self:
                hint = did_you_mean(name, self.names)
                raise SettingsError(
                    f"The column '{name}', named in {setting}, does not exist.{hint} "
                    f"The columns are: {', '.join(self.names)}."
                )

    def type_of(self, name: str) -> str:
        return self._types[name.lower()]

    def is_number(self, name: str) -> bool:
        return kind_of(self.type_of(name)) in (*NUMBER_KINDS, "boolean")

    def is_time(self, name: str) -> bool:
        return kind_of(self.type_of(name)) in TIME_KINDS

    def number(self, name: str, otherwise: str = "list it under nominal") -> str:
        """SQL for the column as a DOUBLE. NaN is a missing value, as it is to pandas."""
        if not self.is_number(name):
            raise DataError(
                f"The column '{name}' is {self.type_of(name)}, where a number is needed. "
                f"Cast it first, or {otherwise}."
            )
        return f"nullif(cast({self.sql(name)} as double), cast('nan' as double))"


def refuse_infinite(ask: Ask, rows: str, numbers: Mapping[str, str], fix: str) -> None:
    """`numbers` gives the SQL for each column, by the name that the user knows."""
    if not numbers:
        return
    counts = ", ".join(f"count_if(abs({each}) > {_LARGEST_NUMBER})" for each in numbers.values())
    (found,) = ask(f"select {counts} from {rows}")
    for name, count in zip(numbers, found, strict=True):
        if count:
            raise DataError(
                f"The column '{name}' is infinite (or beyond {_LARGEST_NUMBER}) in {count:,} "
                f"of the rows. {fix}"
            )


def matrix(batch: pa.RecordBatch | pa.Table, names: list[str], dtype: type) -> np.ndarray:
    values: np.ndarray = np.empty((batch.num_rows, len(names)), dtype=dtype)
    for position, name in enumerate(names):
        values[:, position] = batch[name].to_numpy(zero_copy_only=False)
    return values
