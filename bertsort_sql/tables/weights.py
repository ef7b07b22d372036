"""The stored format of the weights table. docs/reference/formats.md describes it."""

from typing import Literal

import duckdb
from pydantic import BaseModel

from bertsort_sql.errors import DataError
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.formats import ENCODER

SCHEMA = {
    "id_column": "varchar",
    "id": "varchar",
    "class": "varchar",
    "weight": "double",
    "n_rows": "bigint",
    "fold_weights": "double[]",
    "kind": "varchar",
    "run": "integer",
    "metric": "varchar",
    "subject": "varchar",
    "step": "integer",
    "value": "double",
    "watermark": "varchar",
    "details": "varchar",
    "id_state": "double[]",
    "network_state": "blob",
    "fitted_at": "timestamp",
    "format_version": "integer",
    "seen_hashes": "bigint[]",
    "seen_counts": "bigint[]",
    "seen_one_in": "integer",
}
# A table of format 2 may lack these.
_OPTIONAL = {
    "id_count": "double",
    "fold_counts": "double[]",
    "id_spread": "double",
    "fold_spreads": "double[]",
    "other_column": "varchar",
    "other_id": "varchar",
    "last_seen": "double",
    "span_end": "double",
    "target_total": "double",
}
SCHEMA |= _OPTIONAL
ARROW_SCHEMA = typed_table({name: [] for name in SCHEMA}, SCHEMA).schema
_RECORD_OF_ROWS = {"seen_hashes", "seen_counts", "seen_one_in"}  # which format 1 lacks
# Each figure's columns: its value from every row, and the list of its values without each fold.
FIGURES = {
    "weight": ("weight", "fold_weights"),
    "count": ("id_count", "fold_counts"),
    "spread": ("id_spread", "fold_spreads"),
}
RESTORE = "Restore the table, or refit it."


class CrossSummary(BaseModel):
    columns: tuple[str, str]
    size: int  # of its vectors; 0 where they are not in use
    room: int  # the most that tuning could make it, which a query must allow for


class FitSummary(BaseModel):
    """What the macros and export read of a fit: `encoding`, in the model row's `details`."""

    columns: list[str]
    classes: list[str]  # empty for a single output
    # Every class that a fit has had, earliest first. Of 'a' and 'A', the earlier keeps the name.
    class_name_holders: list[str] = []
    target: str
    fold_key: str
    filter: str | None  # a condition that every trained row met
    source_columns: list[str]  # in lower case
    watermark_column: str | None
    watermark_type: str | None
    folds: int | None = None
    folds_by: Literal["hash", "time", "past"] = "hash"  # "past" is time, with no look ahead
    has_blocks: bool = False  # whether it offers counts and spreads
    crosses: list[CrossSummary] = []


def block_name(kind: str, *columns: str) -> str:
    """How metrics and messages name a block of features, such as 'count of shop x item'."""
    return f"{kind} of {' x '.join(columns)}"


def open_weights(scratch: Scratch, table: duckdb.DuckDBPyRelation) -> str | None:
    """A view of the table in the newest format. None if it has no rows, as after `--empty`."""
    view = scratch.view(table)
    newest = "max(format_version)" if "format_version" in table.columns else "null"
    ((n_rows, version),) = scratch.all(f"select count(*), {newest} from {view}")
    if not n_rows:
        return None
    ENCODER.check(version, "The weights table")
    absent = _OPTIONAL.keys() - set(table.columns)
    absent |= _RECORD_OF_ROWS if (version or 1) == 1 else set()
    if missing := [name for name in SCHEMA if name not in {*table.columns, *absent}]:
        raise DataError(
            f"The stored table has no column '{missing[0]}', so it is not a weights table. "
            + RESTORE,
            needs_refit=True,
        )
    cells = {name: f"null::{SCHEMA[name]}" if name in absent else name for name in SCHEMA}
    cells["format_version"] = str(ENCODER.version)
    select = ", ".join(f"{cell} as {name}" for name, cell in cells.items())
    return scratch.view(f"select {select} from {view}")
