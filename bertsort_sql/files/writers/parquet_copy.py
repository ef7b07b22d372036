"""Parquet, which has room for rows of data alone. Other lines go in the file's metadata."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bertsort_sql.files.readers.base import Role
from bertsort_sql.files.writers.base import Coded, Copy
from bertsort_sql.files.writers.new_columns import Kind
from bertsort_sql.support.progress import warn

OTHER_LINES = "bertsort_sql.other_lines"


class ParquetCopy(Copy):
    def write(self, batches: Iterable[Coded], path: Path) -> None:
        others, writer = {}, None
        numbers = [np.array([level.number for level in c.levels], float) for c in self.new]
        with ExitStack() as stack:
            for batch, levels in batches:
                rows = self.table.typed(batch)
                if writer is None:
                    writer = stack.enter_context(pq.ParquetWriter(path, self._schema(rows.schema)))
                if rows.num_rows:
                    pairs = zip(numbers, levels, strict=True)
                    codes = [pa.array(own[at], from_pandas=True) for own, at in pairs]
                    writer.write(pa.record_batch([*rows.columns, *codes], schema=writer.schema))
                for line in batch.lines or []:
                    if line.role is not Role.DATA and line.filled:
                        others[line.number] = line.texts
            if writer and others and list(others.values()) != [self.table.headings]:
                writer.add_key_value_metadata({OTHER_LINES: json.dumps(others)})
        if len(others) > self.table.has_line_of_names:
            warn(f"the lines that are not data are in the file's metadata, as {OTHER_LINES}")

    def _schema(self, own: pa.Schema) -> pa.Schema:
        fields = [field.with_name(n) for field, n in zip(own, self.table.headings, strict=True)]
        new = [(c.name, pa.float64() if c.kind is Kind.CODE else pa.int32()) for c in self.new]
        return pa.schema(fields + new, own.metadata)
