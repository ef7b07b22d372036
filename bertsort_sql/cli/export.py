"""`bertsort-sql export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli.options import MaxGb
from bertsort_sql.errors import SettingsError
from bertsort_sql.tables.formats import MAX_GB

_ROWS = "input_rows"


class ExportFormat(StrEnum):
    query = "query"
    model = "model"
    case = "case"
    python = "python"


def export(
    file: Annotated[
        Path, typer.Argument(help="A saved fit, a DuckDB database, a seed, or Parquet.")
    ],
    table: Annotated[
        str | None, typer.Argument(help="A database's [schema.]table, or one table of a saved fit.")
    ] = None,
    dialect: Annotated[
        str | None, typer.Option(help="duckdb, postgres, spark, snowflake, bigquery, ...")
    ] = None,
    rows: Annotated[str, typer.Option("--from", help="The table to encode.")] = _ROWS,
    form: Annotated[
        ExportFormat,
        typer.Option("--format", help="A query, a dbt model, a bare CASE, or a Python module."),
    ] = ExportFormat.query,
    columns: Annotated[
        list[str] | None, typer.Option("--column", help="Only this column. May be repeated.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .sql or .py file to write, not standard output."),
    ] = None,
    max_inline: Annotated[
        int, typer.Option(min=0, help="More codes than this go in a file beside the output.")
    ] = 5000,
    levels_table: Annotated[
        str | None, typer.Option(help="The table into which you will load the Parquet file.")
    ] = None,
    suffix: Annotated[str | None, typer.Option(help="Ends the name of each new column.")] = None,
    features: Annotated[
        str | None,
        typer.Option(help="Of a weights table: weight (the default), or all. Of counts: flags."),
    ] = None,
    max_levels: Annotated[
        int | None, typer.Option(min=1, help="The most flags for a column, as in one_hot_encode.")
    ] = None,
    scale: Annotated[bool, typer.Option("--scale", help="Give codes from 0 to 1.")] = False,
    null_code: Annotated[float | None, typer.Option(help="The code for NULL.")] = None,
    unknown_code: Annotated[
        float | None, typer.Option(help="The code for a value with no rank.")
    ] = None,
    non_answer_code: Annotated[
        float | None, typer.Option(help="The code for a non-answer.")
    ] = None,
    max_gb: MaxGb = MAX_GB,
) -> None:
    """Write a fit as one standalone query, in any SQL dialect, or as a Python module."""
    # These are slow to import.
    from bertsort_sql.cli.export_files import as_dbt_reference, write_cases, write_export
    from bertsort_sql.cli.export_module import write_module
    from bertsort_sql.cli.export_source import TableOptions, read_features
    from bertsort_sql.encoding.ranks import OrdinalOptions
    from bertsort_sql.encoding.sql.dialect import SqlDialect

    if form is ExportFormat.python:
        of_sql = {"--dialect": dialect, "--from": rows != _ROWS, "--levels-table": levels_table}
        if given := [name for name, value in of_sql.items() if value]:
            raise SettingsError(f"Leave out {', '.join(given)}: a Python module has no SQL.")
    elif dialect is None:
        raise SettingsError("Give --dialect, such as duckdb or postgres, or --format python.")
    sql_dialect = None if dialect is None else SqlDialect(dialect)
    ordinal = OrdinalOptions(scale, null_code, unknown_code, non_answer_code)
    options = TableOptions(suffix, features, max_levels, ordinal)
    described = read_features(file, table, columns or [], options, max_gb)
    if sql_dialect is None:
        write_module(described, output, max_inline)
    elif form is ExportFormat.case:
        write_cases(described, sql_dialect, file, output, max_inline)
    else:
        rows = as_dbt_reference(rows) if form is ExportFormat.model else rows
        write_export(described, sql_dialect, rows, file, output, max_inline, levels_table)
