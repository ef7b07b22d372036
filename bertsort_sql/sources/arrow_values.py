"""Any column as Arrow, and its distinct values as the texts that a warehouse would store."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import cache
from numbers import Number
from typing import Any, NamedTuple
from uuid import UUID

import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.dialects import DUCKDB
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.same_value import EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID
from bertsort_sql.ordering.labels.spelling import refusing_surrogates
from bertsort_sql.sources.embedded_duckdb import connect, select


def as_arrow(values: Any) -> pa.Array:
    """A series, an array or a list, in a type that both Arrow's kernels and DuckDB take.

    NaN and every other missing value is null. A declared order makes an ordered dictionary.
    """
    if nw.dependencies.is_polars_series(values):
        values = _from_polars(values)
    if isinstance(values, pa.Array | pa.ChunkedArray):
        array = values
    elif isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        given = pd.Categorical(values)
        codes = pa.array(given.codes, mask=given.codes < 0)
        return _dictionary(codes, given.categories, given.ordered)
    else:
        array = _converted(values)
    if isinstance(array, pa.ChunkedArray):
        if pa.types.is_dictionary(array.type) and array.num_chunks > 1:
            chunks = list(map(as_arrow, array.chunks))
            fullest = max(chunks, key=lambda each: len(each.dictionary))  # whose order should lead
            array = pa.chunked_array([fullest[:0], *chunks])
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    return _in_a_plain_type(array)


def _in_a_plain_type(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _dictionary(array.indices, array.dictionary, kind.ordered)
    if pa.types.is_floating(kind):
        array = array.cast(pa.float32()) if pa.types.is_float16(kind) else array
        return pc.if_else(pc.is_nan(array), None, array)
    if pa.types.is_null(kind) or pa.types.is_string_view(kind):
        return array.cast(pa.string())
    if pa.types.is_binary_view(kind):
        return array.cast(pa.binary())
    if pa.types.is_run_end_encoded(kind):
        return as_arrow(pc.run_end_decode(array))
    if pa.types.is_decimal256(kind):
        return _as_texts(array.to_pylist())
    if getattr(kind, "extension_name", None) == "arrow.uuid":
        raw = array.storage.dictionary_encode()
        return _as_texts([UUID(bytes=each) for each in raw.dictionary.to_pylist()]).take(
            raw.indices
        )
    return as_arrow(array.storage) if isinstance(kind, pa.BaseExtensionType) else array


def _dictionary(codes: pa.Array, categories: Any, is_ordered: bool) -> pa.Array:
    plain = as_arrow(categories)
    if plain.null_count:
        kept = pc.index_in(pa.array(range(len(plain))), pc.indices_nonzero(plain.is_valid()))
        codes, plain = kept.take(codes), plain.drop_null()
    return pa.DictionaryArray.from_arrays(codes, plain, ordered=is_ordered)


def _from_polars(series: Any) -> Any:
    polars = nw.dependencies.get_polars()
    if series.dtype == polars.Enum:
        return _dictionary(series.to_physical().to_arrow(), series.dtype.categories, True)
    if series.dtype == polars.Object:
        return series.to_list()
    if str(series.dtype) in ("Int128", "UInt128"):  # which Arrow lacks
        texts = series.cast(polars.String)
        is_too_long = (texts.str.len_bytes() > 38).any()
        return texts.to_arrow() if is_too_long else texts.to_arrow().cast(pa.decimal128(38, 0))
    return series.to_arrow()


@refusing_surrogates()
def _converted(values: Any) -> pa.Array:
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeDecodeError):  # several types, or bad text
        return _as_texts(list(values))
    if pa.types.is_date(array.type) and any(isinstance(each, datetime) for each in values):
        return as_arrow(pd.to_datetime(list(values)))  # Arrow would drop the times of day
    is_pandas_own = isinstance(array.type, pa.ExtensionType)  # as an interval or a period is
    return _as_texts(list(values)) if is_pandas_own else array


def _as_texts(values: list[Any]) -> pa.Array:
    missing = pd.isna(pd.Series(values, dtype=object))
    given = [None if gap else value for value, gap in zip(values, missing, strict=True)]
    if all(value is None or isinstance(value, Number | np.bool_) for value in given):
        given = [int(value) if isinstance(value, bool | np.bool_) else value for value in given]
    return pa.array([None if value is None else _text(value) for value in given], pa.string())


def _text(value: Any) -> str:
    """Of one among values of several types. A rounded float must not pass for a whole number."""
    if isinstance(value, Decimal):
        return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
    if isinstance(value, float):
        return _float_id_text(value) if abs(value) < EXACT_DOUBLE else f"{value:.16e}"
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def _float_id_text(value: float) -> str:
    """As DuckDB's `id_text` gives it."""
    return str(int(value) if value.is_integer() and abs(value) < LONGEST_ID else value)


def is_rounded(values: pa.Array) -> bool:
    """Whether any is a float so large that neighbouring whole numbers are one."""
    if not pa.types.is_floating(values.type):
        return False
    sizes = np.abs(values.to_numpy(zero_copy_only=False))
    least = EXACT_SINGLE if pa.types.is_float32(values.type) else EXACT_DOUBLE
    return bool(((sizes >= least) & (sizes <= LONGEST_ID)).any())


def has_declared_order(array: pa.Array) -> bool:
    return pa.types.is_dictionary(array.type) and array.type.ordered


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
        """`array` comes from `as_arrow`."""
        if pa.types.is_nested(array.type):
            raise DataError(f"'{name}' holds lists or records. Make them text first.")
        encoded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        values, places = encoded.dictionary, encoded.indices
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
        return list(map(_float_id_text if as_ids else str, values.to_numpy().tolist()))
    with _duckdb().cursor() as cursor:
        cursor.execute("set TimeZone = 'UTC'")
        text = DUCKDB.id_text("value") if as_ids else DUCKDB.value_text("value")
        return select(cursor, text, value=values).to_pylist()


@cache
def _duckdb() -> duckdb.DuckDBPyConnection:
    return connect()
