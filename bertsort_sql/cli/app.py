"""The program. Each command, with its options, is in a module beside this one."""

import gc
import io
import sys
from typing import Annotated

import typer

from bertsort_sql import __version__
from bertsort_sql.cli.check import check
from bertsort_sql.cli.diff import diff
from bertsort_sql.cli.encode import encode
from bertsort_sql.cli.evaluate import evaluate
from bertsort_sql.cli.export import export
from bertsort_sql.cli.fit import fit
from bertsort_sql.cli.init import init
from bertsort_sql.cli.options import with_groups
from bertsort_sql.cli.report import report
from bertsort_sql.cli.save import restore, save
from bertsort_sql.cli.scan import scan
from bertsort_sql.cli.sort import download, sort
from bertsort_sql.cli.train import train
from bertsort_sql.errors import BertsortError
from bertsort_sql.support.console import print_log
from bertsort_sql.support.progress import LOGGER

app = typer.Typer(
    help="Order categories by meaning, and encode them in a file or in dbt.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_ON_VALUES_AND_FILES = (sort, scan, encode, evaluate, report, download)
_IN_DBT = (init, fit, train, save, restore)
_ON_SAVED_FITS = (check, diff, export)
for command in (*_ON_VALUES_AND_FILES, *_IN_DBT, *_ON_SAVED_FITS):
    app.command()(with_groups(command))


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
    print_log()


def main() -> None:
    gc.set_threshold(100_000)  # or most of the time on a long file goes to walking its rows
    LOGGER.propagate = False  # dbt gives the root logger a handler, which would repeat each line
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it would be cp1252
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except BertsortError as error:
        sys.exit(f"Error: {error}")
