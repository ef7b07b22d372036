"""A CSV file's columns: their kind, and their distinct values up to a limit."""

from itertools import islice

from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.readers.csv_cells import kind_of
from bertsort_sql.readers.csv_file import CsvFile

_ROWS_AT_ONCE = 2048


def read_columns(file: CsvFile, limits: Scan) -> tuple[dict[str, str], dict[str, Observed]]:
    """Each column's type, as `TableFit` takes them, and its values. An empty cell is NULL."""
    distinct: dict[str, set[str]] = {name: set() for name in file.names}
    rows = file.rows()
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        for values, cells in zip(distinct.values(), zip(*batch, strict=True), strict=True):
            if len(values) <= limits.max_values:
                values.update(cell[: limits.max_value_length + 1] for cell in set(cells) if cell)
    types = {name: kind_of(values) or "VARCHAR" for name, values in distinct.items()}
    return types, {name: Observed(sorted(values)) for name, values in distinct.items()}
