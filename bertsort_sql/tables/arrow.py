"""A stored table in Arrow's types, whatever types another library has left it with."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

_TYPES = {
    "VARCHAR": pa.string(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "TIMESTAMP": pa.timestamp("us"),
    "BLOB": pa.binary(),
    "DOUBLE[]": pa.list_(pa.float64()),
    "BIGINT[]": pa.list_(pa.int64()),
}


def typed_table(columns: Mapping[str, Any], sql_types: Mapping[str, str]) -> pa.Table:
    """Those of `columns` that the format has. Each is an Arrow array or a list."""
    return pa.table(
        {
            name: _typed(columns[name], _TYPES[sql_type.upper()])
            for name, sql_type in sql_types.items()
            if name in columns
        }
    )


def _typed(values: Any, wanted: pa.DataType) -> pa.Array:
    if isinstance(values, list):
        return pa.array(values, wanted)
    if values.null_count == len(values):  # such a column may come back as any type
        return pa.nulls(len(values), wanted)
    return values.cast(wanted)
