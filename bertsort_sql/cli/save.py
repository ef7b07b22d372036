"""`bertsort-sql save` and `restore`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.errors import SettingsError
from bertsort_sql.support.console import warnings_to
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.formats import MAX_GB


def save(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .zip file to write.")],
    select: Annotated[
        str | None, typer.Option(help="A model. Only the tables that it is built from are saved.")
    ] = None,
    *,
    dbt: o.Dbt,
) -> None:
    """Take a dbt project's fitted tables out of its target, as one file."""
    from bertsort_sql.dbt.saving import take_fit  # slow to import

    if output.suffix.lower() != ".zip":
        raise SettingsError(f"--output is {output}. Name a file that ends in .zip.")
    fit = take_fit(dbt, select)
    fit.save(output)
    print(f"Wrote {output}, with {', '.join(fit.tables) or 'no tables'}.")


def restore(fit: o.Fit, max_gb: o.MaxGb = MAX_GB, *, dbt: o.Dbt) -> None:
    """Put a saved fit's tables back into a dbt target, and its seeds' files too: all or none."""
    # These are slow to import.
    from bertsort_sql.dbt.restoring import restore_fit
    from bertsort_sql.encoding.whole_table import describe_saved, why_no_features
    from bertsort_sql.tables.saved_fit import read_fit

    saved = read_fit(fit, max_gb)
    if not why_no_features(saved):
        with warnings_to(lambda _: None):  # which would be about serving it
            describe_saved(saved, str(fit))  # which refuses tables that cannot be read
    if not saved.tables:
        print(f"{fit} has no tables to restore.")
        return
    restored = restore_fit(saved, dbt)
    build = ["dbt", "build", "--select", *(f"@{name}" for name in restored.selectors)]
    build += ["--exclude", *restored.not_to_run] if restored.not_to_run else []
    build += [each for each in dbt.arguments() if each != "--project-dir=."]
    print(f"Restored {', '.join(saved.tables)}.")
    print(f"Rebuild the features with: {shlex.join(build)}")
    if names := ", ".join(restored.incremental):
        warn(f"these keep the rows that another fit encoded, until a --full-refresh: {names}")
    if names := ", ".join(restored.not_frozen):
        warn(f"these are not frozen, so their next run fits them again: {names}")
