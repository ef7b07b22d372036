"""The review page: one HTML file, with its script and style inside, that fetches nothing."""

import base64
import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from bertsort_sql import __version__
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.review import charts
from bertsort_sql.review.cards import Counts
from bertsort_sql.review.counts import columns_to_count
from bertsort_sql.review.in_database import read_database
from bertsort_sql.review.review import Review
from bertsort_sql.review.weights_summary import WeightsSummary
from bertsort_sql.support.files import replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.lookup import LookupRow
from bertsort_sql.tables.overrides import COLUMN_TYPES, read_overrides
from bertsort_sql.tables.seed import read_seed

# They become one module, in this order.
_SCRIPTS = ["decisions.js", "drag.js", "card.js", "review.js"]


def check_output(output: Path) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise SettingsError(f"{output} is to be a web page: give a name that ends in .html.")


def write_review(
    output: Path,
    rows: list[LookupRow],
    name: str,
    counts: Counts | None = None,
    overrides: Path | None = None,
) -> None:
    """The page of one fit. `name` is that of the data, and `overrides` the fit's own file."""
    check_output(output)
    review = _review(name, rows, (name, counts) if counts else None, overrides)
    _write(output, name, [review], [])


def write_report(
    source: Path,
    output: Path,
    overrides: Path | None = None,
    count: Callable[[list[str]], Counts] | None = None,
) -> None:
    """The page of a seed, or of every fitted table in a DuckDB database.

    `count` counts the values of the named columns, where a person has said which data is meant.
    """
    check_output(output)
    _check_source(source)
    if source.suffix.lower() == ".csv":
        rows = read_seed(source)
        review = _review(source.stem, rows, _counted(rows, count), overrides)
        return _write(output, source.name, [review], [])

    lookups, weights = read_database(source)
    if len(lookups) != 1 and (overrides or count):
        raise SettingsError(
            f"{source} has {len(lookups)} lookup tables, and an overrides file or a data file "
            "belongs to one. Leave it out: the page finds those that are in the database."
        )
    reviews = []
    for lookup in lookups:
        table, rows = str(lookup.table), lookup.rows
        counted = _counted(rows, count) or lookup.counted
        if overrides:
            reviews.append(_review(table, rows, counted, overrides))
        else:
            own = "overrides" if len(lookups) == 1 else f"{lookup.table.name}_overrides"
            seed, lines = lookup.overrides or (own, [])
            reviews.append(Review.of(table, rows, counted, lines, f"{seed}.csv"))
    return _write(output, source.name, reviews, weights)


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bertsort_sql.review"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)


def _check_source(source: Path) -> None:
    """The data and the overrides file are at hand too, and are easily given in its place."""
    if not source.is_file():
        raise DataError(f"There is no file {source}. Give your dbt profile's `path`, or a seed.")
    try:
        with source.open("rb") as file:
            start = file.read(1000)
    except OSError as error:
        raise DataError(f"Cannot read {source}: {error.strerror}. Check the file.") from None
    if start[8:12] == b"DUCK":
        return
    header = start.partition(b"\n")[0]
    if source.suffix.lower() != ".csv" or b"column_name" not in header:
        raise DataError(
            f"{source} is neither a DuckDB database nor a seed from `fit`, in UTF-8. To review "
            "the scales of a data file, run `encode` on it with --review."
        )
    if b"decision" in header:
        raise DataError(
            f"{source} is an overrides file. Name the database or the seed, and give this file "
            "as --overrides."
        )


def _counted(
    rows: list[LookupRow], count: Callable[[list[str]], Counts] | None
) -> tuple[str, Counts] | None:
    if count is None:
        return None
    columns = columns_to_count(rows)
    counts = count(columns)
    if missing := [name for name in columns if name not in counts]:
        more = f", nor {len(missing) - 1} more" if len(missing) > 1 else ""
        warn(f"The data has no column '{missing[0]}'{more}, so the page does not count its rows.")
    return ("the data file", counts) if counts else None


def _review(
    table: str, rows: list[LookupRow], counted: tuple[str, Counts] | None, overrides: Path | None
) -> Review:
    if overrides is None:
        return Review.of(table, rows, counted, [], "overrides.csv")
    return Review.of(table, rows, counted, read_overrides(overrides), overrides.name)


def _write(output: Path, name: str, reviews: list[Review], weights: list[WeightsSummary]) -> None:
    script, style = "\n".join(map(_static, _SCRIPTS)), _static("page.css")
    # Only this very script and style may run, and they may neither fetch nor write markup.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = render(
        "report.html",
        name=name,
        written_at=datetime.now(UTC),
        version=__version__,
        policy=policy,
        script=script,
        style=style,
        reviews=reviews,
        column_types=COLUMN_TYPES,
        weights=weights,
        frame=charts,
    )
    with replacing(output) as draft:
        draft.write_text(page, encoding="utf-8")


def _static(name: str) -> str:
    return (files("bertsort_sql.review") / "static" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
