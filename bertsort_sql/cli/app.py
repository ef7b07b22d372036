"""The commands and their options. The work is done in the modules beside this one."""

import io
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from bertsort_sql import __version__
from bertsort_sql.cli.csv_file import CsvOptions
from bertsort_sql.cli.report import write_report
from bertsort_sql.cli.scan import scan_file
from bertsort_sql.cli.terminal import verdict
from bertsort_sql.errors import BertsortError, DataError
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.progress import report as say

app = typer.Typer(
    help="Order categories by meaning, and look at what dbt has fitted.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Method = Annotated[str | None, typer.Option(help="auto (the default) or paper.")]
Model = Annotated[str | None, typer.Option(help="A preset such as small, a hub name or a folder.")]
Offline = Annotated[bool, typer.Option("--offline", help="Use only models already downloaded.")]
MaxValues = Annotated[int | None, typer.Option(help="The most distinct values in one set.")]
MaxValueLength = Annotated[int | None, typer.Option(help="The most characters in one value.")]


def _settings(**options: Any) -> SortSettings:
    given = {name: value for name, value in options.items() if value is not None}
    return SortSettings.parse(given, "options")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def sort(
    values: Annotated[
        list[str] | None, typer.Argument(help="The values; without any, one a line is read.")
    ] = None,
    hint: Annotated[str | None, typer.Option(help="What the values measure.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print ranks and details.")] = False,
    method: Method = None,
    model: Model = None,
    offline: Offline = False,
    max_values: MaxValues = None,
    max_value_length: MaxValueLength = None,
) -> None:
    """Print values from least to most, with non-answers last."""
    settings = _settings(
        method=method,
        model=model,
        offline=offline,
        max_values=max_values,
        max_value_length=max_value_length,
    )
    ordering = Sorter(settings).order(values or _piped_values(settings.max_values), hint=hint)
    if as_json:
        print(json.dumps(asdict(ordering) | {"is_confident": ordering.is_confident}, indent=2))
        return
    print(*ordering.ranks, sep="\n")
    say(verdict([ordering.method], ordering.confidence, ordering.is_confident))
    ranks = set(ordering.ranks.values())
    if not ordering.is_ordinal and len(ranks - {None}) > 1:
        say("these values do not look ordinal")
    if None in ranks:
        say(f"non-answers: {[value for value, rank in ordering.ranks.items() if rank is None]}")


def _piped_values(max_values: int) -> set[str]:
    """Stops reading at one value too many, which the sorter then refuses."""
    values: set[str] = set()
    lines = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    try:
        for line in () if sys.stdin.isatty() else lines:
            if line.strip():
                values.add(line.removesuffix("\n"))
            if len(values) > max_values:
                break
    except UnicodeDecodeError:
        raise DataError("Standard input is not UTF-8 text. Convert it first.") from None
    if not values:
        raise DataError("No values. Give them as arguments, or one a line on standard input.")
    return values


@app.command()
def scan(
    file: Annotated[Path, typer.Argument(help="A CSV file, a Parquet file or a DuckDB database.")],
    table: Annotated[str | None, typer.Argument(help="In a database: [schema.]table.")] = None,
    delimiter: Annotated[str | None, typer.Option(help="CSV: what separates fields.")] = None,
    encoding: Annotated[str | None, typer.Option(help="CSV: cp1252, for example.")] = None,
    header_line: Annotated[
        int | None, typer.Option(min=0, help="CSV: the line of column names, or 0 for none.")
    ] = None,
    method: Method = None,
    model: Model = None,
    offline: Offline = False,
    max_values: MaxValues = None,
    max_value_length: MaxValueLength = None,
) -> None:
    """Find a table's ordinal columns, and print the dbt models that encode them."""
    settings = _settings(
        method=method,
        model=model,
        offline=offline,
        max_values=max_values,
        max_value_length=max_value_length,
    )
    print(scan_file(file, table, CsvOptions(delimiter, encoding, header_line), settings))


@app.command()
def report(
    database: Annotated[Path, typer.Argument(help="The DuckDB database that dbt builds.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path(
        "bertsort-report.html"
    ),
) -> None:
    """Write one self-contained HTML page on every lookup table and weights table."""
    write_report(database, output)
    print(f"Wrote {output}")


@app.command()
def download(
    model: Model = None,
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Also the model for other languages.")
    ] = False,
) -> None:
    """Fetch the language models now, so that later runs need no network."""
    Sorter(_settings(model=model)).download(multilingual=multilingual)
    print("The models are on this machine. Set `offline` to keep later runs off the network.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a value's script
    try:
        app()
    except BertsortError as error:
        sys.exit(f"Error: {error}")
