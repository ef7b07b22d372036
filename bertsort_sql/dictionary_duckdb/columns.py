"""Check the user's columns, and turn them into the numbers that the model reads."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

import duckdb
import numpy as np
import pyarrow as pa

from bertsort_sql.dictionary_duckdb.scratch import Scratch
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.sql_text import identifier

_LARGEST_NUMBER = 1e100
_NUMBERS = {
    *(
        f"{sign}{size}"
        for sign in ("", "u")
        for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
    ),
    *("float", "double", "decimal", "boolean"),
}


class Columns:
    """A relation's column types, found without regard to letter case, as DuckDB does."""

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        self.names = relation.columns
        self._types = dict(zip(map(str.lower, relation.columns), relation.types, strict=True))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._types

    def require(self, setting: str, names: Iterable[str]) -> None:
        for name in names:
            if name not in self:
                close = get_close_matches(name, self.names, n=1)
                hint = f" Did you mean '{close[0]}'?" if close else ""
                raise SettingsError(
                    f"The column '{name}', named in {setting}, does not exist.{hint} "
                    f"The columns are: {', '.join(self.names)}."
                )

    def type_of(self, name: str) -> str:
        return str(self._types[name.lower()])

    def is_number(self, name: str) -> bool:
        return self._types[name.lower()].id in _NUMBERS

    def number(self, name: str, otherwise: str = "list it under nominal") -> str:
        """SQL for the column as a DOUBLE. NaN is a missing value, as it is to pandas."""
        if not self.is_number(name):
            raise DataError(
                f"The column '{name}' is {self.type_of(name)}, where a number is needed. "
                f"Cast it upstream, or {otherwise}."
            )
        return f"nullif(cast({identifier(name)} as double), 'nan'::double)"


def refuse_infinite(scratch: Scratch, rows: str, numbers: Mapping[str, str], fix: str) -> None:
    """`numbers` gives the SQL for each column, by the name that the user knows."""
    if not numbers:
        return
    counts = ", ".join(f"count_if(abs({each}) > {_LARGEST_NUMBER})" for each in numbers.values())
    (found,) = scratch.all(f"select {counts} from {rows}")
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
