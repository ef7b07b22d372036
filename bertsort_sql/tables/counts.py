"""The table of the macro `level_counts`, for a fit in Python."""

import json
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime

import pyarrow as pa

from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.formats import ENCODER

_SCHEMA = {
    "id_column": "varchar",
    "id": "varchar",
    "n_rows": "bigint",
    "frequency": "double",
    "kind": "varchar",
    "details": "varchar",
    "fitted_at": "timestamp",
    "format_version": "integer",
}


def counts_table(counts: Mapping[str, Counter[str | None]]) -> pa.Table:
    """`counts` has, for each column, the rows of each level."""
    rows: list[dict[str, object]] = []
    for column, own in counts.items():
        total = own.total()
        rows += [
            {"id_column": column, "id": text, "n_rows": n, "frequency": n / total, "kind": "level"}
            for text, n in own.items()
        ]
    rows.append({"kind": "model", "details": json.dumps({"encoding": {"columns": list(counts)}})})
    stamp = {"fitted_at": datetime.now(UTC).replace(tzinfo=None), "format_version": ENCODER.version}
    columns = {name: [row.get(name, stamp.get(name)) for row in rows] for name in _SCHEMA}
    return typed_table(columns, _SCHEMA)
