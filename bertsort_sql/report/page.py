"""`bertsort-sql report`: one HTML page, with no script and nothing fetched."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from bertsort_sql import __version__
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup import read_rows
from bertsort_sql.lookup.summary import ColumnSummary, summarise
from bertsort_sql.readers.database import Table, list_tables, reading
from bertsort_sql.report import charts
from bertsort_sql.report.weights_summary import WEIGHTS_COLUMNS, summarise_weights

_LOOKUP_COLUMNS = {"column_name", "value", "rank", "method", "fitted_at", "format_version"}


def write_report(database: Path, output: Path) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise SettingsError("The report is a web page: give --output a name that ends in .html.")
    if not database.is_file():
        raise DataError(f"There is no file {database}. Give the `path` of your dbt profile.")
    with reading(database) as connection:
        tables = [table for table in list_tables(connection) if not table.is_view]
        lookups = [table for table in tables if table.columns >= _LOOKUP_COLUMNS]
        columns = [(table, column) for table in lookups for column in _columns(connection, table)]
        weights = [summarise_weights(connection, t) for t in tables if t.columns >= WEIGHTS_COLUMNS]
    if not lookups and not weights:
        raise DataError(f"{database} has no lookup table and no weights table. Run dbt first.")

    orderings = [(table, column) for table, column in columns if not column.is_passed_over]
    orderings.sort(key=lambda item: (item[1].is_confident, item[1].confidence or 0, item[1].name))
    page = render(
        "report.html",
        database=database.name,
        written_at=datetime.now(UTC),
        version=__version__,
        orderings=orderings,
        passed_over=[(table, column) for table, column in columns if column.is_passed_over],
        weights=weights,
        frame=charts,
    )
    try:
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise DataError(
            f"Cannot write {output}: {error.strerror}. Give another --output."
        ) from None


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bertsort_sql.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)


def _columns(connection: duckdb.DuckDBPyConnection, table: Table) -> list[ColumnSummary]:
    records = connection.sql(f"select * from {table.sql}").to_arrow_table().to_pylist()
    return summarise(read_rows(records, str(table)))
