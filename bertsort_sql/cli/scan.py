"""`bertsort-sql scan`: the search that `orderings` makes, on a file and with nothing stored."""

import re
from dataclasses import dataclass
from pathlib import Path

import duckdb

from bertsort_sql.cli.terminal import order_of, shown
from bertsort_sql.engines.duckdb_values import observation_sql, read_observed
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup import FitRequest, LookupRow, TableFit
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.lookup.table_fit import search_limits
from bertsort_sql.ordering import SortSettings
from bertsort_sql.readers.csv_columns import read_columns
from bertsort_sql.readers.csv_file import CsvFile, CsvOptions
from bertsort_sql.readers.database import find_table, list_tables, reading
from bertsort_sql.support.files import exact_glob
from bertsort_sql.support.sql_text import literal

_UNREAD_FORMATS = {
    b"PK\x03\x04": "a spreadsheet or a zip archive",
    b"\xd0\xcf\x11\xe0": "a spreadsheet",
    b"SQLite format": "an SQLite database",
    b"\x1f\x8b": "compressed with gzip",
}


@dataclass(frozen=True)
class _Source:
    name: str  # fit for a dbt model's name
    reference: str  # how a dbt model would refer to it
    advice: str  # what the reference needs, as SQL comments


def scan_file(path: Path, table: str | None, csv: CsvOptions, settings: SortSettings) -> str:
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Give the path of a file.") from None
    for signature, kind in _UNREAD_FORMATS.items():
        if start.startswith(signature):
            raise DataError(f"{path} is {kind}. Save or unpack it as CSV or Parquet first.")

    if start[8:12] == b"DUCK":
        return _describe(*_scan_database(path, table, settings))
    if table is not None:
        raise SettingsError(f"{path} is not a DuckDB database, so leave out the table '{table}'.")
    if start.startswith(b"PAR1"):
        return _describe(*_scan_parquet(path, settings))
    return _describe(*_scan_csv(path, csv, settings))


def _scan_csv(
    path: Path, options: CsvOptions, settings: SortSettings
) -> tuple[list[LookupRow], _Source]:
    types, observed = read_columns(CsvFile(path, options), search_limits(settings))
    fit = TableFit(FitRequest(), [], types, settings)
    rows = fit.rows({name: observed[name] for name in fit.scans()})
    name = _model_name(path.stem)
    advice = f"-- Copy the file to seeds/{name}.csv, as UTF-8 with commas and one line of names."
    return rows, _Source(name, f"ref({name!r})", advice)


def _scan_parquet(path: Path, settings: SortSettings) -> tuple[list[LookupRow], _Source]:
    with reading(path, is_database=False) as connection:
        rows = _search(connection, f"read_parquet({literal(exact_glob(path))})", True, settings)
    name = _model_name(path.stem)
    advice = (
        "-- In models/sources.yml:\n"
        "--   sources:\n"
        "--     - name: files\n"
        "--       tables:\n"
        f"--         - name: {name}\n"
        f"--           config: {{meta: {{external_location: {path.as_posix()!r}}}}}"
    )
    return rows, _Source(name, f"source('files', {name!r})", advice)


def _scan_database(
    path: Path, wanted: str | None, settings: SortSettings
) -> tuple[list[LookupRow], _Source]:
    with reading(path) as connection:
        table = find_table(list_tables(connection), wanted, path)
        rows = _search(connection, table.sql, not table.is_view, settings)
    advice = "-- If dbt does not build this table, declare it as a source and use source() instead."
    return rows, _Source(_model_name(table.name), f"ref({table.name!r})", advice)


def _search(
    connection: duckdb.DuckDBPyConnection, relation: str, is_columnar: bool, settings: SortSettings
) -> list[LookupRow]:
    described = connection.execute(f"describe select * from {relation}").fetchall()
    fit = TableFit(FitRequest(), [], {row[0]: row[1] for row in described}, settings)
    ((cell,),) = connection.execute(observation_sql(relation, fit.scans(), is_columnar)).fetchall()
    return fit.rows(read_observed(cell))


def _model_name(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower()).strip("_") or "data"


def _describe(rows: list[LookupRow], source: _Source) -> str:
    summaries = summarise(rows)
    ordinal = [column for column in summaries if not column.is_passed_over]
    passed_over = [
        f"  {shown(column.name)}: {column.notes[0]}"
        for column in summaries
        if column.is_passed_over
    ]
    parts = ["Ordinal columns:", *map(order_of, ordinal)] if ordinal else ["No ordinal columns."]
    if passed_over:
        parts += ["", "Passed over:", *passed_over]
    if ordinal:
        parts += ["", _models(source, [column.name for column in ordinal])]
    return "\n".join(parts)


def _models(source: _Source, columns: list[str]) -> str:
    lookup = f"{source.name}_orderings"
    arguments = f"{source.reference}, {columns!r}"
    return (
        f"{source.advice}\n\n"
        f"-- models/{lookup}.sql\n"
        f"{{{{ bertsort_sql.orderings({arguments}) }}}}\n\n"
        f"-- models/{source.name}_features.sql\n"
        f"{{{{ bertsort_sql.ordinal_encode({arguments}, lookup=ref({lookup!r})) }}}}"
    )
