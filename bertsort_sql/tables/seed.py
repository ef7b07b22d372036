"""A seed's files: the CSV, its YAML, and the record of the last fit."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bertsort_sql.errors import DataError
from bertsort_sql.support.files import replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.tables import seed_v1, seed_v2
from bertsort_sql.tables.formats import SEED
from bertsort_sql.tables.lookup import LookupRow, read_rows
from bertsort_sql.tables.seed_properties import loading_config, migrated, properties_yaml

if TYPE_CHECKING:
    import pyarrow as pa


def is_of_format_1(path: Path) -> bool:
    """Such a seed is read whole, and gets the newest format when it is next written."""
    try:
        with path.open("rb") as file:
            return b"format_version" in file.readline()
    except OSError:
        return False


def as_lines(rows: list[LookupRow], apostrophes: bool = False) -> list[str]:
    """The CSV file. `apostrophes` are escaped on request."""
    text = io.StringIO()
    cells = (seed_v2.cells_of(row, apostrophes) for row in rows)
    csv.writer(text, lineterminator="\n").writerows([seed_v2.COLUMNS, *cells])
    return [f"{line}\n" for line in text.getvalue().split("\n")[:-1]]


def as_loaded(rows: list[LookupRow], apostrophes: bool) -> "pa.Table":
    """The table that dbt makes of the CSV file."""
    import pyarrow as pa  # slow to import

    lines = [seed_v2.cells_of(row, apostrophes) for row in rows]
    columns = {}
    for place, name in enumerate(seed_v2.COLUMNS):
        texts = pa.array([line[place] or None for line in lines], pa.string())
        columns[name] = texts.cast(pa.float64()) if name in seed_v2.NUMBER_COLUMNS else texts
    return pa.table(columns)


def files_of(rows: list[LookupRow], seed: Path, apostrophes: bool) -> dict[Path, str]:
    """The record and the CSV file, each with its content."""
    return {_record_of(seed): _as_record(rows), seed: "".join(as_lines(rows, apostrophes))}


def stored_lines(path: Path, rows: list[LookupRow], apostrophes: bool) -> list[str]:
    """The file that `rows` were read from, without the differences that no loader minds.

    Most loaders do mind a line that stops short, so that stays as it is.
    """
    text = path.read_text(encoding="utf-8-sig")
    header, *cells = (each for each in csv.reader(io.StringIO(text)) if any(each))
    tidy = as_lines(rows, apostrophes and "'" not in text)
    pairs = zip([header, *cells], tidy, strict=True)
    return [line if len(own) == len(header) else f"{','.join(own)}\n" for own, line in pairs]


def write_seed(
    rows: list[LookupRow], path: Path, apostrophes: bool = False, has_new_lines: bool = True
) -> None:
    """No file is replaced until all are written. The YAML is written only if there is none.

    Then the record is replaced last. A kill before that leaves new lines beside the old record,
    which `seed_v2.completed` reads as it would an edit.
    """
    properties, is_migration = path.with_suffix(".yml"), is_of_format_1(path)
    files = files_of(rows, path, apostrophes)
    if not (has_new_lines or is_migration):
        del files[path]
    if not path.exists() and not properties.exists():
        files[properties] = properties_yaml(path.stem)
    if is_migration:
        if text := migrated(properties.read_text(encoding="utf-8") if properties.exists() else ""):
            files[properties] = text
        # In the other order: the old lines hold all of the fit, and need the old YAML to load.
        files = dict(reversed(files.items()))
    with ExitStack() as drafts:  # which ends in reverse
        for file, content in files.items():
            draft = drafts.enter_context(replacing(file, like=path))
            draft.write_text(content, encoding="utf-8", newline="")
    if is_migration:
        warn(f"{path} now has the newest format. Load it once with `dbt seed --full-refresh`.")
        if properties not in files:
            warn(
                "First, in the seed's YAML, take out the post-hook unescape_seed, and replace "
                f"delimiter and column_types with these:\n\n{loading_config()}"
            )


def read_seed(path: Path) -> list[LookupRow]:
    """A row that cannot be read, as after a bad merge, is an error and is never dropped."""
    rows: dict[tuple[str, str | None], LookupRow] = {}
    is_format_1 = is_of_format_1(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file, strict=True)
            _check_header(list(lines.fieldnames or ()), path)
            for cells in filter(lambda cells: any(cells.values()), lines):
                try:
                    row = seed_v1.row_of(cells, path) if is_format_1 else seed_v2.row_of(cells)
                    if rows.setdefault((row.column_name.lower(), row.value), row) is not row:
                        raise ValueError(f"{row.value!r} is listed twice for '{row.column_name}'")
                except ValueError as error:
                    raise DataError(
                        f"Cannot read line {lines.line_num} of {path}: {error}. "
                        "Correct it, or restore the file from version control."
                    ) from None
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise DataError(f"Cannot read {path}: {error}. Check that it is a UTF-8 seed.") from None
    found = list(rows.values())
    return found if is_format_1 else seed_v2.completed(found, _read_record(_record_of(path)))


def read_table(records: Iterable[Mapping[str, Any]], table: str) -> list[LookupRow]:
    """The rows of a lookup table, or of a seed that dbt has loaded."""
    lowered = [{name.lower(): cell for name, cell in record.items()} for record in records]
    if not (lowered and seed_v2.has_its_columns(lowered[0])):
        return read_rows(lowered, table)
    try:
        return seed_v2.completed(list(map(seed_v2.row_of, lowered)))
    except ValueError as error:
        raise DataError(f"Cannot read a row of {table}: {error}. Correct the seed.") from None


def _check_header(names: list[str], path: Path) -> None:
    needed = seed_v2.COLUMNS[:3]
    if not set(needed) <= set(names):
        raise DataError(
            f"{path} is not a seed from `bertsort-sql fit`: its first line must name "
            f"{', '.join(needed)}, with commas between. Save it so, or give another file."
        )
    if "format_version" not in names and not seed_v2.has_its_columns(names):
        stray = next(name for name in names if name not in seed_v2.COLUMNS)
        raise DataError(
            f"{path} has a column '{stray}', which a fit would lose. Remove it: a remark can "
            "follow the status, as in 'sure: agreed with the shop'."
        )


def _record_of(seed: Path) -> Path:
    return seed.with_suffix(".fit")  # Fusion would take a .json file for a seed


def _as_record(rows: list[LookupRow]) -> str:
    """A row a line, so that two branches merge."""
    lines = ",\n".join(row.model_dump_json() for row in rows)
    return f'{{"format_version": {SEED.version}, "rows": [\n{lines}\n]}}\n'


def _read_record(path: Path) -> list[LookupRow]:
    if not path.exists():
        return []
    try:
        record = json.loads(path.read_bytes())
        SEED.check(record["format_version"], str(path))
        return read_rows(record["rows"], str(path))
    except (OSError, ValueError, LookupError, TypeError):
        raise DataError(
            f"Cannot read {path}. Restore it from version control, or delete it: the ranks are "
            "all in the CSV file."
        ) from None
