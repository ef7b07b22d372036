"""The stored format of a profile: what the fit's rows were like, for `check` and `no_drift`.

docs/reference/check.md describes it. The macro `table_profile` writes the same in SQL.
"""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.manifest import Role

# The rows, in the order in which they came, are cut into this many spans. Each divides the next.
SPAN_COUNTS = (8, 32, 128, 512, 2048)
N_BINS = 10
# With no clock, an ID that keeps to one span in more of the rows than this has sorted the table.
SORTED_FRACTION = 0.9
# In dbt, the record of the fit's rows is a sample past this many.
MOST_RECORDED_ROWS = 1_000_000

CLUSTERINGS = [f"clustering_{count}" for count in SPAN_COUNTS]
SCHEMA = {
    "id_column": "varchar",
    "id": "varchar",
    "n_rows": "bigint",
    "low": "double",
    "high": "double",
    **dict.fromkeys(CLUSTERINGS, "double"),
    "kind": "varchar",
    "details": "varchar",
    "fitted_at": "timestamp",
    "format_version": "integer",
}


class Kind(StrEnum):
    """What a cell is."""

    LEVEL = auto()  # a value, a bin of numbers, an hour, or a box that is ticked
    MISSING = auto()
    NEW = auto()
    ODD = auto()  # a new ID, of a form that no fitted one has
    BLANK = auto()  # a new value that is empty text
    ZEROS = auto()  # a new value that is a fitted one, but for leading zeros
    UNREADABLE = auto()  # as a finite number, or as a time
    OUTSIDE = auto()  # a number outside the fit's range
    FAR = auto()  # a number or a year, far outside it


class Level(NamedTuple):
    kind: Kind
    id: str | None = None


class Usual(NamedTuple):
    """A level at the fit."""

    n_rows: int = 0
    low: float | None = None  # of its numbers, or of its years
    high: float | None = None
    # For each number of spans: how many times more its fraction varied than chance would have it.
    clusterings: Sequence[float] = (1.0,) * len(SPAN_COUNTS)


class TickBoxes(BaseModel):
    choices: list[str]
    joints: str


class ProfileSummary(BaseModel):
    """`encoding`, in the model row's `details`."""

    columns: list[str]
    roles: dict[str, Role]
    tick_boxes: dict[str, TickBoxes] = {}
    texts: list[str] = []  # the columns of numbers that were text at the fit already


class Profile(NamedTuple):
    summary: ProfileSummary
    n_rows: int
    levels: dict[str, dict[Level, Usual]]  # by column

    def as_table(self) -> pa.Table:
        rows: list[tuple[object, ...]] = [
            (column, level.id, it.n_rows, it.low, it.high, *it.clusterings, level.kind.value, None)
            for column, own in self.levels.items()
            for level, it in own.items()
        ]
        no_figures = [None] * (2 + len(CLUSTERINGS))
        details = json.dumps({"encoding": self.summary.model_dump(mode="json")})
        rows.append((None, None, self.n_rows, *no_figures, "all", None))
        rows.append((None, None, None, *no_figures, "model", details))
        stamp = datetime.now(UTC).replace(tzinfo=None), ENCODER.version
        columns = [*map(list, zip(*rows, strict=True)), *([it] * len(rows) for it in stamp)]
        return typed_table(dict(zip(SCHEMA, columns, strict=True)), SCHEMA)


def read_profile(table: pa.Table) -> Profile:
    """Less the record of rows, which only the dbt test needs."""
    whole = table.filter(pc.not_equal(table["kind"], "row"))
    names = ["kind", "details", "id_column", "id", "n_rows", "low", "high", *CLUSTERINGS]
    rows = list(zip(*(whole[name].to_pylist() for name in names), strict=True))
    details = next(row[1] for row in rows if row[0] == "model")
    summary = ProfileSummary.model_validate(json.loads(details)["encoding"])
    levels: dict[str, dict[Level, Usual]] = {column: {} for column in summary.roles}
    for kind, _, column, text, n_rows, low, high, *clusterings in rows:
        if column is not None:
            levels[column][Level(Kind(kind), text)] = Usual(int(n_rows), low, high, clusterings)
    return Profile(summary, next(int(row[4]) for row in rows if row[0] == "all"), levels)
