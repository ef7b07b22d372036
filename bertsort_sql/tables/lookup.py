"""The stored format of the lookup table. The manual's page on formats describes each column."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from bertsort_sql.errors import DataError
from bertsort_sql.tables.formats import LOOKUP

if TYPE_CHECKING:
    import pyarrow as pa

SQL_TYPES = {
    "column_name": "VARCHAR",
    "value": "VARCHAR",
    "rank": "DOUBLE",
    "method": "VARCHAR",
    "confidence": "DOUBLE",
    "is_confident": "BOOLEAN",
    "note": "VARCHAR",
    "label": "VARCHAR",
    "scale_min": "DOUBLE",
    "scale_max": "DOUBLE",
    "was_seen": "BOOLEAN",
    "model": "VARCHAR",
    "model_revision": "VARCHAR",
    "fitted_at": "TIMESTAMP",
    "state": "VARCHAR",
    "format_version": "INTEGER",
}

# The methods that the lookup table adds to the sorter's own.
OVERRIDE = "override"
ENUM = "enum"
TWO_VALUED = "two-valued"
KEPT = "kept"
NON_ANSWER = "non-answer"
UNRANKED = "unranked"
SKIPPED = "skipped"
FROM_SEED = "seed"

# In `state`: nothing says which instructions gave these ranks, so they are taken to be today's.
UNTOLD = "untold"
# In `state`: a person has confirmed or corrected these ranks on the review page.
REVIEWED = "reviewed"
# In `state`: fitted under dbt's --sample, so no later fit builds on these ranks.
SAMPLED = "sampled"
# In `state`, on a non-answer that a person named in a shared scale: it was named for this column.
# Without it, it may have come from another column's instructions, as it did before version 0.2.
OWN = "own"
_SCALE = "scale"


class LookupRow(BaseModel):
    model_config = ConfigDict(frozen=True)

    column_name: str
    value: str | None  # None only on the row that says why a column was passed over
    rank: float | None
    method: str
    confidence: float | None = None
    is_confident: bool | None = None
    note: str | None = None
    label: str | None = None
    scale_min: float | None = None
    scale_max: float | None = None
    was_seen: bool = True
    model: str | None = None
    model_revision: str | None = None
    fitted_at: datetime
    state: str | None = None
    format_version: int = LOOKUP.version

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def read_state(self) -> dict[str, Any]:
        return json.loads(self.state or "{}")

    @property
    def scale_name(self) -> str | None:
        """The same in all the columns that share a scale. None in a column that stands alone."""
        return self.read_state().get(_SCALE)

    @property
    def is_reviewed(self) -> bool:
        return REVIEWED in self.read_state()

    @property
    def is_named_non_answer(self) -> bool:
        """Whether a person made it one."""
        return self.method == OVERRIDE and self.rank is None

    def in_scale(self, name: str | None) -> Self:
        return self.with_state({_SCALE: name})

    def with_state(self, entries: Mapping[str, Any]) -> Self:
        """An entry that is false or empty is taken out."""
        return self.but(state=write_state(self.read_state() | dict(entries)))


def by_column(rows: Iterable[LookupRow]) -> defaultdict[str, list[LookupRow]]:
    """By its name in lower case, since SQL ignores the case of a name."""
    found = defaultdict(list)
    for row in rows:
        found[row.column_name.lower()].append(row)
    return found


def write_state(state: Mapping[str, Any]) -> str | None:
    in_force = {name: value for name, value in state.items() if value}
    return json.dumps(in_force, sort_keys=True, ensure_ascii=False) if in_force else None


def read_rows(records: Iterable[Mapping[str, Any]], table: str) -> list[LookupRow]:
    """Check the rows stored in `table`. One that cannot be read is never dropped silently."""
    rows = []
    for record in records:
        LOOKUP.check(record.get("format_version"), table)
        cells = {k: v for k, v in record.items() if v is not None or k in ("value", "rank")}
        try:
            rows.append(LookupRow.model_validate(cells))
        except ValidationError as error:
            column = error.errors()[0]["loc"][0]
            raise DataError(
                f"{table} exists but is not a lookup table: its column '{column}' is missing or "
                "has another type. Drop the table or rename the model, then run again."
            ) from None
    return rows


def as_arrow(rows: list[LookupRow]) -> "pa.Table":
    from bertsort_sql.tables.arrow import typed_table  # slow to import, and dbt has no need of it

    return typed_table(
        {name: [getattr(row, name) for row in rows] for name in SQL_TYPES}, SQL_TYPES
    )
