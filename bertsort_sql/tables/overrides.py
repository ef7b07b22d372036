"""The overrides file: ranks that a person chose. The review page writes it too."""

import csv
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bertsort_sql.errors import SettingsError
from bertsort_sql.tables.seed_cells import unescape

CONFIRMED, CORRECTED, NOT_A_SCALE = "confirmed", "corrected", "not a scale"
# No decision: a review showed this column, so the next can tell which are new. Fits ignore it.
SEEN = "seen"
# Left to itself, dbt turns 007 into 7, and rounds 1.5 in a column that began with whole ranks.
COLUMN_TYPES = {
    "column_name": "varchar",
    "value": "varchar",
    "rank": "double",
    "decision": "varchar",
}
NEEDED_COLUMNS = ("column_name", "value", "rank")
_DECISIONS = (CONFIRMED, CORRECTED, NOT_A_SCALE)


@dataclass(frozen=True)
class OverrideRow:
    column_name: str
    value: str | None  # None only where the decision is NOT_A_SCALE or SEEN
    rank: float | None
    decision: str | None = None
    others: Mapping[str, Any] = field(default_factory=dict)  # the cells of the user's own columns


def read_overrides(path: Path) -> list[OverrideRow]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file, strict=True)
            _check_header(lines.fieldnames or [], str(path))
            records = [cells for cells in lines if any(cells.values())]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise SettingsError(
            f"Cannot read the overrides in {path}: {error}. Name a CSV file in UTF-8."
        ) from None
    for cells in records:
        if None in cells:
            raise SettingsError(
                f"{path} has a row with too many cells: {list(cells.values())}. Put a value that "
                "holds a comma in double quotes."
            )
    return override_rows(
        ({name: cell or None for name, cell in cells.items()} for cells in records), str(path)
    )


def override_rows(
    records: Iterable[Mapping[str, Any]], table: str = "The overrides table"
) -> list[OverrideRow]:
    """From the file's rows, or those of the seed that dbt has loaded. An empty cell is None."""
    rows: dict[tuple[str, str | None], OverrideRow] = {}
    seen: dict[str, OverrideRow] = {}
    for record in records:
        _check_header(record, table)
        row = _row_of(record, table)
        if row.decision == SEEN:
            seen[row.column_name.lower()] = row
        elif rows.setdefault((row.column_name.lower(), row.value), row) is not row:
            raise SettingsError(
                f"{table} lists '{row.value or NOT_A_SCALE}' twice for '{row.column_name}'. "
                "Keep one row."
            )
    for (name, value), row in rows.items():
        if value is not None and (name, None) in rows:
            raise SettingsError(
                f"{table} says that '{row.column_name}' is not a scale, and also lists its value "
                f"'{value}'. Remove one of the two."
            )
    return [*rows.values(), *seen.values()]


def _check_header(names: Iterable[str], table: str) -> None:
    if not set(NEEDED_COLUMNS) <= {name.strip().lower() for name in names}:
        raise SettingsError(
            f"{table} needs the columns column_name, value and rank, with commas between, and has "
            f"{', '.join(names) or 'none'}."
        )


def _row_of(record: Mapping[str, Any], table: str) -> OverrideRow:
    cells = {name.strip().lower(): cell for name, cell in record.items()}
    name, value, rank = (cells[each] for each in NEEDED_COLUMNS)
    said = str(cells.get("decision") or "").strip().lower()
    # Beside a value, "seen" is a remark of the user's own.
    is_seen = (said, value, rank) == (SEEN, None, None)
    decision = said if said in _DECISIONS or is_seen else None
    if decision == NOT_A_SCALE and (value, rank) != (None, None):
        raise SettingsError(
            f"{table} has the row {dict(record)}. '{NOT_A_SCALE}' is said of a whole column, so "
            "leave its value and rank empty."
        )
    if not isinstance(name, str) or not (isinstance(value, str) or decision in (NOT_A_SCALE, SEEN)):
        raise SettingsError(
            f"{table} has the row {dict(record)}, whose column_name or value is NULL or not "
            "text. Fill both in. In dbt, give the seed `column_types: {column_name: varchar, "
            "value: varchar, rank: double}`, so that it keeps '007' as it is written."
        )
    # A file with no decisions has no escapes, and in it a column of that name is the user's own.
    has_escapes = "decision" in cells and said in ("", decision)
    if has_escapes:
        name, value = unescape(name), value and unescape(value)
    own = [*NEEDED_COLUMNS, "decision"] if has_escapes else NEEDED_COLUMNS
    others = {key: cell for key, cell in record.items() if key.strip().lower() not in own}
    return OverrideRow(name, value, _rank(rank, record, table), decision, others)


def _rank(cell: Any, record: Mapping[str, Any], table: str) -> float | None:
    if cell is None or not str(cell).strip():
        return None
    try:
        if math.isfinite(rank := float(cell)):
            return rank
    except (TypeError, ValueError):
        pass
    raise SettingsError(
        f"{table} has the row {dict(record)}. Its rank must be a number such as 1.5, or empty for "
        "a non-answer."
    )
