"""Reads the seed's format 1, which has every column of the lookup table and no empty cell."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bertsort_sql.tables.formats import LOOKUP
from bertsort_sql.tables.lookup import SQL_TYPES, LookupRow
from bertsort_sql.tables.seed_cells import unescape

_NULL_TEXT = "-"


def row_of(cells: Mapping[str, Any], path: Path) -> LookupRow:
    version = cells["format_version"] or ""
    LOOKUP.check(int(version) if version.isdecimal() else None, str(path))
    if None in cells.values() or cells.keys() != SQL_TYPES.keys():
        raise ValueError(f"it must have exactly the cells {', '.join(SQL_TYPES)}")
    if not cells["value"]:
        raise ValueError("its value is empty, and the empty string is written %_")
    try:
        return LookupRow.model_validate({name: _content(cells[name], name) for name in cells})
    except ValidationError as error:
        column = str(error.errors()[0]["loc"][0])
        raise ValueError(f"its {column} is {cells[column]!r}") from None


def _content(cell: str, column: str) -> Any:
    if not cell:
        return None
    if SQL_TYPES[column] == "DOUBLE":
        return None if math.isnan(number := float(cell)) else number
    if SQL_TYPES[column] == "VARCHAR":
        return None if cell == _NULL_TEXT else unescape(cell)
    return cell
