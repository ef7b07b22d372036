"""An SPSS, Stata or SAS file. A code is the value and gives the order, and its label names it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import as_array
from bertsort_sql.files.readers.base import Batch, TableFile, add_distinct, unique_names
from bertsort_sql.files.readers.options import check_width
from bertsort_sql.files.readers.variable import Variable
from bertsort_sql.lookup import Observed, Scan

_CELLS_AT_ONCE = 2_000_000
_KINDS = ("sav", "dta", "sas7bdat", "xport", "por")


class LabelledFile(TableFile):
    def __init__(self, path: Path, kind: str, encoding: str | None) -> None:
        super().__init__(path)
        self.kind, self.read = kind, partial(_read, path, kind, encoding)
        _, about = self.read(metadataonly=True)
        check_width(len(about.column_names), path)
        self.headings = self.names = unique_names(about.column_names)
        variables = [Variable(about, name, kind) for name in about.column_names]
        self._variables, self.n_rows = dict(zip(self.names, variables, strict=True)), 0
        for columns in self._columns():
            self.n_rows += len(columns[0][1]) if columns else 0
            for variable, codes in columns:
                variable.see(codes)

    def column_types(self, limits: Scan) -> dict[str, str]:
        for columns in self._columns():
            for variable, codes in columns:
                add_distinct(variable.values, variable.texts(set(codes)), limits)
        return {name: variable.kind for name, variable in self._variables.items()}

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        return {name: self._variables[name].observed for name in scans}

    def batches(self) -> Iterator[Batch]:
        for columns in self._columns():
            arrays = [as_array(each.cells(codes), each.arrow_type) for each, codes in columns]
            yield Batch(pa.record_batch(arrays, self.names))

    def _columns(self) -> Iterator[list[tuple[Variable, list[Any]]]]:
        size = _CELLS_AT_ONCE // max(len(self.names), 10)
        for offset in count(0, size):
            found = list(self.read(row_offset=offset, row_limit=size)[0].values())
            pairs = zip(self._variables.values(), found, strict=True)
            yield [(variable, list(map(variable.code, cells))) for variable, cells in pairs]
            if not found or len(found[0]) < size:
                return


def open_labelled(path: Path, encoding: str | None) -> LabelledFile | None:
    """None if no reader knows the file. The one that its name suggests may say why."""
    for kind in _KINDS:
        with suppress(DataError):
            _read(path, kind, encoding, metadataonly=True)
            break
    else:
        kind = path.suffix[1:].lower()
    return LabelledFile(path, kind, encoding) if kind in _KINDS else None


def _read(path: Path, kind: str, encoding: str | None, **which: Any) -> tuple[Any, Any]:
    import pyreadstat  # slow to import

    which |= {} if kind == "por" else {"encoding": encoding}
    which |= {} if kind in ("por", "xport") else {"user_missing": True}
    try:
        read = getattr(pyreadstat, f"read_{kind}")
        return read(path, output_format="dict", disable_datetime_conversion=True, **which)
    except Exception as error:  # pyreadstat raises Python's errors as well as its own
        fix = "Save it again, or name its encoding, as in --encoding cp1252."
        raise DataError(f"Cannot read {path}: {error}. {fix}") from None
