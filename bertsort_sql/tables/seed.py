"""The seed's two files: the lookup table as CSV, and the YAML that tells dbt how to load it."""

import csv
import io
import json
import math
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bertsort_sql.errors import DataError
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.formats import LOOKUP, SEED
from bertsort_sql.tables.lookup import SQL_TYPES, LookupRow
from bertsort_sql.tables.seed_cells import NULL_NUMBER, escape, unescape

HOOK = f"{{{{ bertsort_sql.unescape_seed(version={SEED.version}) }}}}"

_TYPES_IN_YAML = {
    "VARCHAR": "{{ 'string' if target.type in ['spark', 'databricks'] else 'text' }}",
    "DOUBLE": "{{ 'double' if target.type in ['spark', 'databricks'] else 'double precision' }}",
    "TIMESTAMP": "{{ 'timestamp_ntz' if target.type in ['spark', 'databricks'] else 'timestamp' }}",
    "BOOLEAN": "boolean",
    "INTEGER": "integer",
}


def properties_yaml(name: str) -> str:
    """Written once. After that the file is the user's."""
    types, named = [], set()
    for column, sql_type in SQL_TYPES.items():
        anchor = sql_type.lower()
        spelled = f"*{anchor}" if anchor in named else f'&{anchor} "{_TYPES_IN_YAML[sql_type]}"'
        types.append(f"        {column}: {spelled}\n")
        named.add(anchor)
    return f"""\
seeds:
  - name: {json.dumps(name, ensure_ascii=False)}
    description: A lookup table that `bertsort-sql fit` keeps up to date.
    config:
      meta:
        bertsort: {{}}  # overrides, reverse, non_answers and the other arguments of `orderings`
      # The CSV file needs the rest as it is.
      post_hook: "{HOOK}"
      delimiter: ","
      column_types:
{"".join(types)}"""


def as_csv(rows: list[LookupRow]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(SQL_TYPES)
    for row in rows:
        writer.writerow(_cell(getattr(row, name), sql_type) for name, sql_type in SQL_TYPES.items())
    return text.getvalue()


def write_seed(rows: list[LookupRow], path: Path) -> None:
    """Replaces the CSV file in one step. The YAML is written only if there is none."""
    if not path.exists() and not (properties := path.with_suffix(".yml")).exists():
        with replacing(properties) as draft:
            draft.write_text(properties_yaml(path.stem), encoding="utf-8", newline="")
    with replacing(path) as draft:
        draft.write_text(as_csv(rows), encoding="utf-8", newline="")


def _cell(content: Any, sql_type: str) -> str:
    if sql_type == "VARCHAR":
        return escape(content)
    if sql_type == "BOOLEAN":
        return "true" if content else "false"
    return NULL_NUMBER if content is None else str(content)


def read_seed(path: Path) -> list[LookupRow]:
    """A row that cannot be read, as after a bad merge, is an error and is never dropped."""
    rows: dict[tuple[str, str | None], LookupRow] = {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file, strict=True)
            if not {"column_name", "value", "rank", "format_version"} <= {
                *(lines.fieldnames or ())
            }:
                raise DataError(
                    f"{path} is not a seed from `bertsort-sql fit`. Give the path of another file."
                )
            for cells in lines:
                try:
                    row = _row(cells, path)
                    if rows.setdefault((row.column_name.lower(), row.value), row) is not row:
                        raise ValueError(f"{row.value!r} is listed twice for '{row.column_name}'")
                except ValueError as error:
                    raise DataError(
                        f"Cannot read line {lines.line_num} of {path}: {error}. "
                        "Correct it, or restore the file from version control."
                    ) from None
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise DataError(f"Cannot read {path}: {error}. Check that it is a UTF-8 seed.") from None
    return list(rows.values())


def _row(cells: dict[str, str], path: Path) -> LookupRow:
    version = cells["format_version"] or ""
    LOOKUP.check(int(version) if version.isdecimal() else None, str(path))
    if None in cells.values() or cells.keys() != SQL_TYPES.keys():
        raise ValueError(f"it must have exactly the cells {', '.join(SQL_TYPES)}")
    if not cells["value"]:
        raise ValueError(f"its value is empty, and the empty string is written {escape('')}")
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
    return unescape(cell) if SQL_TYPES[column] == "VARCHAR" else cell
