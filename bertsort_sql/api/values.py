"""Any column as Arrow, and its distinct values as the texts that a warehouse would store."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.engines import DUCKDB
from bertsort_sql.engines.embedded_duckdb import connect, select
from bertsort_sql.errors import DataError


def as_arrow(values: Any) -> pa.Array:
    """A series, an array or a list. NaN and every other missing value is null."""
    if nw.dependencies.is_polars_series(values):
        values = values.to_arrow()
    if isinstance(values, pa.Array | pa.ChunkedArray):
        array = values
    elif isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        codes = (categorical := pd.Categorical(values)).codes
        categories = as_arrow(categorical.categories)
        return pa.DictionaryArray.from_arrays(codes, categories, mask=codes < 0)
    else:
        array = _converted(values)
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if pa.types.is_floating(array.type):
        array = array.cast(pa.float32()) if pa.types.is_float16(array.type) else array
        return pc.if_else(pc.is_nan(array), None, array)
    is_text_in_all_but_name = pa.types.is_null(array.type) or pa.types.is_string_view(array.type)
    return array.cast(pa.string()) if is_text_in_all_but_name else array


def _converted(values: Any) -> pa.Array:
    try:
        array = pa.array(values, from_pandas=True)
        if not isinstance(array.type, pa.ExtensionType):  # as an interval or a period is
            return array
    except (pa.ArrowException, OverflowError):  # values of several types
        pass
    missing = pd.isna(pd.Series(list(values), dtype=object))
    texts = [None if gap else _id_text(value) for value, gap in zip(values, missing, strict=True)]
    return pa.array(texts, pa.string())


def _id_text(value: Any) -> str:
    """As DuckDB's `id_text` gives it, for Python's own numbers and booleans."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e38:
        return str(int(value))
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def decoded(array: pa.Array) -> pa.Array:
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def value_type(array: pa.Array) -> pa.DataType:
    return array.type.value_type if pa.types.is_dictionary(array.type) else array.type


_SQL_TYPES: dict[str, Callable[[pa.DataType], bool]] = {
    "VARCHAR": lambda kind: pa.types.is_string(kind) or pa.types.is_large_string(kind),
    "BIGINT": pa.types.is_integer,
    "DOUBLE": pa.types.is_floating,
    "DECIMAL": pa.types.is_decimal,
    "BOOLEAN": pa.types.is_boolean,
    "DATE": pa.types.is_date,
    "TIMESTAMP": pa.types.is_timestamp,
}


@cache
def sql_type_of(kind: pa.DataType) -> str:
    return next((name for name, is_it in _SQL_TYPES.items() if is_it(kind)), str(kind))


class Distinct(NamedTuple):
    values: pa.Array  # of a categorical, all its categories
    texts: list[str]
    places: np.ndarray  # each row's position among them; a missing value is one past the end

    @classmethod
    def of(cls, array: pa.Array, name: str, as_ids: bool = False) -> "Distinct":
        if pa.types.is_nested(array.type):
            raise DataError(f"'{name}' holds lists or records. Make them text first.")
        encoded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        values, places = encoded.dictionary, encoded.indices
        if values.null_count:
            return cls.of(decoded(encoded), name, as_ids)
        if places.null_count:
            places = places.cast(pa.int64()).fill_null(len(values))
        return cls(values, _texts(values, as_ids), places.to_numpy())

    @property
    def sql_type(self) -> str:
        return sql_type_of(self.values.type)

    def in_use(self) -> list[int]:
        counts = np.bincount(self.places.astype(np.intp), minlength=len(self.texts) + 1)
        return np.flatnonzero(counts[:-1]).tolist()


def _texts(values: pa.Array, as_ids: bool) -> list[str]:
    """DuckDB defines them. The common types skip it, for speed, and a test holds the two equal."""
    sql_type = sql_type_of(values.type)
    if sql_type in ("VARCHAR", "BIGINT", "BOOLEAN"):
        texts = values if sql_type == "VARCHAR" else values.cast(pa.string())
        return texts.to_pylist() if len(texts) < 100 else texts.to_numpy(False).tolist()
    if pa.types.is_float64(values.type):
        return list(map(_id_text if as_ids else str, values.to_numpy().tolist()))
    with _duckdb().cursor() as cursor:
        cursor.execute("set TimeZone = 'UTC'")
        text = DUCKDB.id_text("value") if as_ids else DUCKDB.value_text("value")
        return select(cursor, text, value=values).to_pylist()


@cache
def _duckdb() -> duckdb.DuckDBPyConnection:
    return connect()
