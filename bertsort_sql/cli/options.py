"""The options that several commands take."""

import csv
import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.errors import SettingsError
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.ordering import SortSettings

if TYPE_CHECKING:
    from bertsort_sql.files.readers.base import TableFile

File = Annotated[
    Path, typer.Argument(help="A CSV, xlsx, Parquet, SPSS, Stata, SAS or DuckDB file.")
]
TableOrFile = Annotated[str, typer.Argument(help="A model, source_name.table_name, or a file.")]
Fit = Annotated[Path, typer.Argument(help="A saved fit.")]
MaxGb = Annotated[float, typer.Option(help="The most memory that a saved fit's tables may take.")]
Columns = Annotated[
    list[str] | None, typer.Argument(help="Without any, the ordinal columns are found.")
]

Refit = Annotated[bool, typer.Option("--refit", help="Rank these columns afresh.")]
Share = Annotated[
    bool, typer.Option("--share", help="Share ranks with another table's like-named columns.")
]
Overrides = Annotated[
    Path | None, typer.Option(help="A file of corrections, as the review page saves it.")
]
ShareScales = Annotated[
    bool | None,
    typer.Option(
        "--share-scales/--no-share-scales",
        help="Rank columns with the same levels alike. Every command but fit does so unasked.",
    ),
]
Scales = Annotated[
    list[str] | None,
    typer.Option("--scale", help="NAME=COLUMN,COLUMN puts these on one scale. May be repeated."),
]
TwoValued = Annotated[
    bool, typer.Option("--two-valued", help="Also rank Y and N, and ticked boxes.")
]

Method = Annotated[str | None, typer.Option(help="auto (the default) or paper.")]
Model = Annotated[str | None, typer.Option(help="A preset such as small, a hub name or a folder.")]
Offline = Annotated[bool, typer.Option("--offline", help="Use only models already downloaded.")]
MaxValues = Annotated[int | None, typer.Option(help="The most distinct values in one set.")]
MaxValueLength = Annotated[int | None, typer.Option(help="The most characters in one value.")]
ChatUrl = Annotated[str | None, typer.Option(help="A chat server that checks unsure orders.")]
ChatModel = Annotated[str | None, typer.Option(help="The model to ask on that server.")]

Table = Annotated[
    str | None,
    typer.Option("--table", "--sheet", help="A database's [schema.]table, or a workbook's sheet."),
]
Delimiter = Annotated[str | None, typer.Option(help="CSV: what separates fields.")]
Encoding = Annotated[str | None, typer.Option(help="CSV, SPSS, Stata or SAS: cp1250, for example.")]
HeaderLine = Annotated[
    int | None, typer.Option(min=0, help="CSV or xlsx: the line of column names, or 0 for none.")
]
HeaderRows = Annotated[
    int | None, typer.Option(min=1, help="CSV or xlsx: how many rows the header has.")
]

Ids = Annotated[
    list[str] | None, typer.Option("--id", help="A column that is an ID. May be repeated.")
]
FoldKey = Annotated[
    str | None, typer.Option(help="Rows with one value of this column share a fold.")
]
Time = Annotated[
    str | None,
    typer.Option(help="The column that says when a row happened. By default, it is found."),
]
NoTime = Annotated[bool, typer.Option("--no-time", help="No column says when a row happened.")]
LabelDelay = Annotated[
    str | None,
    typer.Option(help="How long after its time a row's target is known, as in '30 days'."),
]

_AS_IN_DBT = "As in dbt."
ProjectDir = Annotated[Path, typer.Option(envvar="DBT_PROJECT_DIR", help=_AS_IN_DBT)]
ProfilesDir = Annotated[Path | None, typer.Option(help=_AS_IN_DBT)]
DbtName = Annotated[str | None, typer.Option(help=_AS_IN_DBT)]
DbtVars = Annotated[str | None, typer.Option("--vars", help=_AS_IN_DBT)]

_FILE_ENDINGS = ".csv .tsv .parquet .duckdb .xlsx .sav .zsav .por .dta .sas7bdat .xpt".split()
HOW_TO_REFIT = "To refit, run this with --refit."


def sort_settings(
    method: Method = None,
    model: Model = None,
    offline: Offline = False,
    max_values: MaxValues = None,
    max_value_length: MaxValueLength = None,
    chat_url: ChatUrl = None,
    chat_model: ChatModel = None,
) -> SortSettings:
    given = {name: value for name, value in locals().items() if value is not None}
    return SortSettings.parse(given, "options")


def read_options(
    table: Table = None,
    delimiter: Delimiter = None,
    encoding: Encoding = None,
    header_line: HeaderLine = None,
    header_rows: HeaderRows = None,
) -> ReadOptions:
    return ReadOptions(table, delimiter, encoding, header_line, header_rows)


def dbt_options(
    project_dir: ProjectDir = Path(),
    profiles_dir: ProfilesDir = None,
    profile: DbtName = None,
    target: DbtName = None,
    dbt_vars: DbtVars = None,
) -> DbtOptions:
    return DbtOptions(project_dir, profiles_dir, profile, target, dbt_vars)


def fit_arguments(
    share_scales: ShareScales = None, scales: Scales = None, two_valued: TwoValued = False
) -> dict[str, Any]:
    """The arguments of `orderings` that these flags stand for. A flag left out gives none."""
    named: dict[str, list[str]] = {}
    for given in scales or []:
        name, _, columns = given.partition("=")
        if not (name and columns):
            raise SettingsError(f"--scale is {given!r}. Give NAME=COLUMN,COLUMN.")
        named.setdefault(name, []).extend(*csv.reader([columns], skipinitialspace=True))
    arguments = {
        "share_scales": share_scales,
        "scales": named or None,
        "two_valued": two_valued or None,
    }
    return {name: value for name, value in arguments.items() if value is not None}


# Groups of options. A command takes one as a parameter, and gets what its function makes of them.
Sorting = Annotated[SortSettings, sort_settings]
Reading = Annotated[ReadOptions, read_options]
Dbt = Annotated[DbtOptions, dbt_options]
Fitting = Annotated[dict[str, Any], fit_arguments]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer needs it, with a parameter for each option."""
    groups, options = {}, list[inspect.Parameter]()
    for name, parameter in inspect.signature(command).parameters.items():
        if parameter.annotation in (Sorting, Reading, Dbt, Fitting):
            groups[name] = get_args(parameter.annotation)[1]
            options += inspect.signature(groups[name]).parameters.values()
        else:
            options.append(parameter)

    @wraps(command)
    def run(**given: Any) -> None:
        made = {
            name: group(**{each: given.pop(each) for each in inspect.signature(group).parameters})
            for name, group in groups.items()
        }
        command(**given, **made)

    by_name = [each.replace(kind=each.KEYWORD_ONLY) for each in options]
    run.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    return run


def clock_of(time: str | None, no_time: bool) -> str | Literal[False] | None:
    if time and no_time:
        raise SettingsError("Both --time and --no-time are given. Leave one out.")
    return False if no_time else time


def delay_of(label_delay: str | None) -> float | str | None:
    """A bare number is one of days, or of the units of a time that is a number."""
    is_number = label_delay and re.fullmatch(r"[0-9]*[.]?[0-9]+", label_delay)
    return float(label_delay or 0) if is_number else label_delay


def open_if_file(source: str, options: ReadOptions) -> "TableFile | None":
    """None if `source` names a table of the dbt project."""
    from bertsort_sql.files.readers.table_file import open_table  # slow to import

    path = Path(source)
    if path.is_file() or len(path.parts) > 1 or path.suffix.lower() in _FILE_ENDINGS:
        return open_table(path, options)
    if options != ReadOptions():
        raise SettingsError(f"There is no file {source}, and only a file takes those options.")
    return None
