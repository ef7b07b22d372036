"""`bertsort-sql export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class ExportFormat(StrEnum):
    query = "query"
    model = "model"
    case = "case"


def export(
    file: Annotated[Path, typer.Argument(help="A DuckDB database, a seed, or Parquet.")],
    dialect: Annotated[str, typer.Option(help="duckdb, postgres, spark, snowflake, bigquery, ...")],
    table: Annotated[str | None, typer.Argument(help="In a database: [schema.]table.")] = None,
    rows: Annotated[str, typer.Option("--from", help="The table to encode.")] = "input_rows",
    form: Annotated[
        ExportFormat, typer.Option("--format", help="A query, a dbt model, or a bare CASE.")
    ] = ExportFormat.query,
    columns: Annotated[
        list[str] | None, typer.Option("--column", help="Only this column. May be repeated.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .sql file to write, not standard output."),
    ] = None,
    max_inline: Annotated[
        int, typer.Option(min=0, help="More codes than this go in a Parquet file.")
    ] = 5000,
    levels_table: Annotated[
        str | None, typer.Option(help="The table into which you will load the Parquet file.")
    ] = None,
    suffix: Annotated[str | None, typer.Option(help="Ends the name of each new column.")] = None,
    features: Annotated[str, typer.Option(help="Of a weights table: weight, or all.")] = "weight",
    scale: Annotated[bool, typer.Option("--scale", help="Give codes from 0 to 1.")] = False,
    null_code: Annotated[float | None, typer.Option(help="The code for NULL.")] = None,
    unknown_code: Annotated[
        float | None, typer.Option(help="The code for a value with no rank.")
    ] = None,
    non_answer_code: Annotated[
        float | None, typer.Option(help="The code for a non-answer.")
    ] = None,
) -> None:
    """Write a fitted encoding as one standalone query, in any SQL dialect."""
    # These are slow to import.
    from bertsort_sql.cli.export_files import as_dbt_reference, read_fit, write_cases, write_export
    from bertsort_sql.encoding.ranks import OrdinalOptions
    from bertsort_sql.encoding.sql.dialect import SqlDialect

    sql_dialect = SqlDialect(dialect)
    ordinal = OrdinalOptions(scale, null_code, unknown_code, non_answer_code)
    described = read_fit(file, table, columns or [], suffix, ordinal, features)
    if form is ExportFormat.case:
        write_cases(described, sql_dialect, file, output, max_inline)
        return
    rows = as_dbt_reference(rows) if form is ExportFormat.model else rows
    write_export(described, sql_dialect, rows, file, output, max_inline, levels_table)
