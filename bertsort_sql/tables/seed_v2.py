"""The seed's format 2: the cells that a reviewer reads and the macros need.

macros/internal/lookup_table.sql reads them in the same way.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from itertools import pairwise
from operator import attrgetter
from typing import Any

from bertsort_sql.tables.lookup import (
    FROM_SEED,
    SKIPPED,
    UNRANKED,
    UNTOLD,
    LookupRow,
    by_column,
    write_state,
)
from bertsort_sql.tables.seed_cells import escape, unescape

COLUMNS = ["column_name", "value", "rank", "status", "confidence", "scale"]
NUMBER_COLUMNS = ["rank", "confidence"]
_NEVER_FITTED = datetime(1970, 1, 1)
_SCALE = re.compile(r"from (\S+) to (\S+)(?: in (.+))?", re.DOTALL)


def has_its_columns(columns: Collection[str]) -> bool:
    return set(COLUMNS[:3]) <= set(columns) <= set(COLUMNS)


def cells_of(row: LookupRow, apostrophes: bool = False) -> list[str]:
    is_ranked = row.rank is not None
    has_scale = is_ranked and row.scale_min is not None and row.scale_max is not None
    return [
        escape(row.column_name, apostrophes),
        "" if row.value is None else escape(row.value, apostrophes),
        _written(row.rank),
        escape(_status(row), apostrophes),
        _written(round(row.confidence, 3) if is_ranked and row.confidence is not None else None),
        escape(_scale(row), apostrophes) if has_scale else "",
    ]


def _scale(row: LookupRow) -> str:
    bounds = f"from {_written(row.scale_min)} to {_written(row.scale_max)}"
    return f"{bounds} in {row.scale_name}" if row.scale_name else bounds


def _status(row: LookupRow) -> str:
    if row.rank is None:
        return {SKIPPED: f"{SKIPPED}: {row.note}", UNRANKED: UNRANKED}.get(row.method, "non-answer")
    if row.label not in (None, row.value):
        return f"same as {row.label}"
    return ("sure" if row.is_confident else "unsure") + (f": {row.note}" if row.note else "")


def _written(number: float | None) -> str:
    return "" if number is None else repr(number + 0.0).removesuffix(".0")


def row_of(cells: Mapping[str, Any]) -> LookupRow:
    """What one line says by itself. Its `label` is its own value, unless it is a spelling."""
    if None in cells:
        raise ValueError("it has too many cells. Put a value that holds a comma in double quotes")
    name, value, rank, status, confidence, scale = (_text(cells.get(each)) for each in COLUMNS)
    word, _, note = unescape(status).partition(": ")
    word = word.lower()
    if not name or not (value or word.startswith(SKIPPED)):
        raise ValueError("it needs a column_name and a value. The empty string is written %_")
    text = None if word.startswith(SKIPPED) else unescape(value)
    place = _number(rank, "rank")
    method = SKIPPED if text is None else FROM_SEED
    bounds = _SCALE.fullmatch(unescape(scale))
    return LookupRow(
        column_name=unescape(name),
        value=text,
        rank=place,
        method=UNRANKED if word.startswith(UNRANKED) and place is None else method,
        confidence=_number(confidence, "confidence"),
        is_confident=not word.startswith("unsure"),
        note=None if word.startswith("same as") else note or None,
        label=None if word.startswith("same as") else text,
        scale_min=_number(bounds[1], "scale") if bounds else None,
        scale_max=_number(bounds[2], "scale") if bounds else None,
        fitted_at=_NEVER_FITTED,
        state=write_state({UNTOLD: True}),
    ).in_scale(bounds[3] if bounds else None)


def _text(cell: Any) -> str:
    """A loaded seed's cell may be a number, and pandas has NaN for an empty one."""
    return "" if cell is None or cell != cell else str(cell)


def _number(cell: str, column: str) -> float | None:
    try:
        if not cell.strip() or math.isfinite(float(cell)):
            return float(cell) if cell.strip() else None
    except ValueError:
        pass
    raise ValueError(f"its {column} is {cell!r}, where a number such as 1.5 belongs")


def completed(lines: list[LookupRow], fitted: Iterable[LookupRow] = ()) -> list[LookupRow]:
    """The lookup table that these lines from `row_of` stand for.

    The lines decide. A row of the last fit adds what they leave out, if nobody has changed it.
    """
    recorded = {(row.column_name.lower(), row.value): row for row in fitted}
    states = {name: row.state for (name, _), row in recorded.items() if row.rank is not None}
    columns = by_column(lines)
    scales = {
        name: next(filter(None, (line.scale_name for line in own)), None)
        for name, own in columns.items()
    }
    mirrored = {name for name, own in columns.items() if _is_mirrored(own, recorded)}
    rows = []
    for line in lines:
        name = line.column_name.lower()
        row = recorded.get((name, line.value))
        if row is None or not _is_written_as(row, line):
            row = line.but(state=states.get(name, line.state))
        if name in mirrored:
            row = row.with_state({UNTOLD: True})
        row = row.but(column_name=line.column_name, **_shared(line, columns[name]))
        rows.append(row.in_scale(scales[name]))
    return rows


def _is_mirrored(
    column: list[LookupRow], recorded: Mapping[tuple[str, str | None], LookupRow]
) -> bool:
    """Whether it runs against the record, as after a fit that reversed it and was then killed.
    The next fit must not reverse it back."""
    rows = [(recorded.get((line.column_name.lower(), line.value)), line.rank) for line in column]
    pairs = sorted(
        {(r.rank, now) for r, now in rows if r and r.rank is not None and now is not None}
    )
    return len(pairs) > 1 and all(a[1] > b[1] for a, b in pairwise(pairs))


def _is_written_as(row: LookupRow, line: LookupRow) -> bool:
    """Whether the line says of its value what the fit wrote."""
    said = attrgetter("rank", "method", "is_confident", "note")
    return said(row_of(dict(zip(COLUMNS, cells_of(row), strict=True)))) == said(line)


def _shared(line: LookupRow, column: list[LookupRow]) -> dict[str, Any]:
    """What a line takes from the others of its column."""
    ranks = [each.rank for each in column if each.rank is not None]
    least = [each.scale_min for each in column if each.scale_min is not None]
    most = [each.scale_max for each in column if each.scale_max is not None]
    labels = [each.label for each in column if each.rank == line.rank and each.label is not None]
    return {
        "label": None if line.rank is None else min(labels, default=line.value),
        "scale_min": min(least or ranks, default=None),
        "scale_max": max(most or ranks, default=None),
    }
