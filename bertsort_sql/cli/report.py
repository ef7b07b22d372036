"""`bertsort-sql report`."""

from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.files.readers.options import ReadOptions


def report(
    database: Annotated[
        Path, typer.Argument(help="The DuckDB database that dbt builds, or a seed.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path(
        "bertsort-report.html"
    ),
    overrides: Annotated[
        Path | None, typer.Option(help="An overrides file, whose rows the page keeps.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="The file that a seed was fitted on, to count its rows.")
    ] = None,
    table: o.Table = None,
    delimiter: o.Delimiter = None,
    encoding: o.Encoding = None,
    header_line: o.HeaderLine = None,
    header_rows: o.HeaderRows = None,
) -> None:
    """Write a page on which to review each order, and see each weights table."""
    # These are slow to import.
    from bertsort_sql.files.readers.table_file import open_table
    from bertsort_sql.review.page import write_report

    options = ReadOptions(table, delimiter, encoding, header_line, header_rows)
    write_report(database, output, overrides, open_table(data, options) if data else None)
    print(f"Wrote {output}")
