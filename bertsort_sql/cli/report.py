"""`bertsort-sql report`."""

from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o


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
    *,
    reading: o.Reading,
) -> None:
    """Write a page on which to review each order, and see each weights table."""
    # These are slow to import.
    from bertsort_sql.files.readers.table_file import open_table
    from bertsort_sql.review.page import write_report

    write_report(database, output, overrides, open_table(data, reading) if data else None)
    print(f"Wrote {output}")
