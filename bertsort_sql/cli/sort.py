"""`bertsort-sql sort` and `download`."""

import io
import json
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.terminal import verdict
from bertsort_sql.errors import DataError
from bertsort_sql.ordering import Sorter, likely_typos
from bertsort_sql.support.progress import report as say


def sort(
    values: Annotated[
        list[str] | None, typer.Argument(help="The values; without any, one a line is read.")
    ] = None,
    hint: Annotated[str | None, typer.Option(help="What the values measure.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print ranks and details.")] = False,
    *,
    settings: o.Sorting,
) -> None:
    """Print values from least to most, with non-answers last."""
    ordering = Sorter(settings).order(values or _piped_values(settings.max_values), hint=hint)
    if as_json:
        details = asdict(ordering) | {"is_confident": ordering.is_confident}
        del details["is_plainly_nominal"]
        print(json.dumps(details, indent=2))
        return
    print(*ordering.ranks, sep="\n")
    say(verdict([ordering.method], ordering.confidence, ordering.is_confident))
    ranks = set(ordering.ranks.values())
    if not ordering.is_ordinal and len(ranks - {None}) > 1:
        say("these values do not look ordinal")
    for typo, meant in likely_typos(ordering.ranks).items():
        say(f"{typo!r} may be a typo for {meant!r}")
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


def download(
    model: o.Model = None,
    method: o.Method = None,
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Also the model named multilingual.")
    ] = False,
) -> None:
    """Fetch a method's language model now, so that later runs need no network."""
    Sorter(o.sort_settings(method, model)).download(*["multilingual"] * multilingual)
    print("The models are on this machine. Set `offline` to keep later runs off the network.")
