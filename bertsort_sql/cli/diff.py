"""`bertsort-sql diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.exit_status import exits_as_diff_does
from bertsort_sql.cli.terminal import shown
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.support.console import warnings_to
from bertsort_sql.tables.formats import MAX_GB

if TYPE_CHECKING:
    from bertsort_sql.api.frames import Frame
    from bertsort_sql.tables.saved_fit import SavedFit


@exits_as_diff_does
def diff(
    old: Annotated[Path, typer.Argument(help="A saved fit.")],
    new: Annotated[Path, typer.Argument(help="Another, such as its refit.")],
    data: Annotated[
        str | None,
        typer.Option(help="Rows to count: a file, a model or source_name.table_name."),
    ] = None,
    max_gb: o.MaxGb = MAX_GB,
    *,
    reading: o.Reading,
    dbt: o.Dbt,
) -> bool:
    """Say what changed between two saved fits. Exit with 1 if anything did, and 2 on an error."""
    # These are slow to import.
    from bertsort_sql.api.changes.compare import Comparison
    from bertsort_sql.cli.diff_lines import counted_lines, estimated_lines
    from bertsort_sql.tables.saved_fit import read_fit

    fits = read_fit(old, max_gb), read_fit(new, max_gb)
    with warnings_to(_ignore):
        comparison = Comparison(*fits, (str(old), str(new)))
    if data is None:
        lines = estimated_lines(comparison)
    else:
        frames = _frames(data, reading, dbt, fits, comparison.columns)
        with warnings_to(_ignore):
            lines = counted_lines(comparison, frames, data)
    has_changed = bool(comparison.changes or comparison.others)
    print("\n".join(lines) if has_changed else "No change.")
    return has_changed


def _ignore(warning: str) -> None:
    """It would be advice for the user of one fit, such as to refit it."""


def _frames(
    data: str,
    reading: ReadOptions,
    dbt: DbtOptions,
    fits: tuple["SavedFit", ...],
    needed: list[str],
) -> list["Frame"]:
    """One for each fit, since they may have read the same file in two ways."""
    from bertsort_sql.cli.rows import read_for_fits

    frames, _ = read_for_fits(data, reading, dbt, fits)
    lacking = [name for name in needed if all(frame.find(name) is None for frame in frames)]
    # No one table need have all the columns of a whole project's tables.
    if lacking and (lacking == needed or all(fit.manifest.features for fit in fits)):
        raise DataError(
            f"{data} lacks columns that the fits encode: {', '.join(map(shown, lacking))}. Give "
            "rows that have them, or leave out --data."
        )
    return frames
