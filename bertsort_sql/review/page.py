"""The review page: one HTML file, with its script and style inside, that fetches nothing."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from bertsort_sql import __version__
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.review.cards import Counts
from bertsort_sql.review.counts import columns_to_count, count_in_file
from bertsort_sql.review.in_database import read_database
from bertsort_sql.review.rendering import render
from bertsort_sql.review.review import Lookup, Review
from bertsort_sql.review.weights_summary import WeightsSummary
from bertsort_sql.support.files import replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.lookup import LookupRow
from bertsort_sql.tables.overrides import COLUMN_TYPES, read_overrides
from bertsort_sql.tables.seed import read_seed

_STATIC = files("bertsort_sql.review") / "static"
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
    _write(output, name, [Lookup(name, rows, counts or {}, name)], overrides, [])


def write_report(
    source: Path, output: Path, overrides: Path | None = None, data: TableFile | None = None
) -> None:
    """The page of a seed, or of every fitted table in a DuckDB database. Rows are counted in
    `data`, if it is given."""
    check_output(output)
    _check_source(source)
    if source.suffix.lower() != ".csv":
        lookups, weights = read_database(source)
    else:
        lookups, weights = [Lookup(source.stem, read_seed(source))], []
    if len(lookups) != 1 and (overrides or data):
        raise SettingsError(
            f"{source} has {len(lookups)} lookup tables, and an overrides file or a data file "
            "belongs to one. Leave it out: the page finds those that are in the database."
        )
    if data:
        _count_rows(lookups[0], data)
    _write(output, source.name, lookups, overrides, weights)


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


def _count_rows(lookup: Lookup, data: TableFile) -> None:
    columns = columns_to_count(lookup.rows)
    counts = count_in_file(data, columns)
    if missing := [name for name in columns if name not in counts]:
        more = f", nor {len(missing) - 1} more" if len(missing) > 1 else ""
        warn(f"The data has no column '{missing[0]}'{more}, so the page does not count its rows.")
    if counts:
        lookup.counts, lookup.counted_in = counts, "the data file"


def _write(
    output: Path,
    name: str,
    lookups: list[Lookup],
    overrides: Path | None,
    weights: list[WeightsSummary],
) -> None:
    if overrides:
        (lookup,) = lookups
        lookup.overrides, lookup.file_name = read_overrides(overrides), overrides.name
    script = "\n".join((_STATIC / file).read_text(encoding="utf-8") for file in _SCRIPTS)
    reviews = list(map(Review, lookups))
    values = {"name": name, "reviews": reviews, "column_types": COLUMN_TYPES, "weights": weights}
    write_page(output, "report.html", values, script)


def write_page(output: Path, template: str, values: Mapping[str, object], script: str = "") -> None:
    """`template` extends page.html."""
    style = (_STATIC / "page.css").read_text(encoding="utf-8")
    # Only this very script and style may run, and they may neither fetch nor write markup.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = render(
        template,
        written_at=datetime.now(UTC),
        version=__version__,
        policy=policy,
        script=script,
        style=style,
        **values,
    )
    with replacing(output) as draft:
        draft.write_text(page, encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
