"""`bertsort-sql fit`: finds where the values are, and says what became of the seed."""

from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.terminal import order_of, scales_of, shown
from bertsort_sql.dbt.seed_fit import fit_through_dbt
from bertsort_sql.errors import SettingsError, explaining_refit
from bertsort_sql.files.fit import FitOptions
from bertsort_sql.files.seed_fit import SeedChange, fit_seed_on_file
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.tables.seed import is_of_format_1


def fit(
    source: o.TableOrFile,
    columns: o.Columns = None,
    seed: Annotated[
        Path | None, typer.Option(help="The file. By default, the project's seeds/orderings.csv.")
    ] = None,
    overrides: o.Overrides = None,
    refit: o.Refit = False,
    share: o.Share = False,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit with 1 if a value's line would.")
    ] = False,
    *,
    arguments: o.Fitting,
    reading: o.Reading,
    dbt: o.Dbt,
    settings: o.Sorting,
) -> None:
    """Fit a seed on a file, or through your dbt profile. Ranks already in it are kept."""
    seed = seed or dbt.project_dir / "seeds" / "orderings.csv"
    options = FitOptions(settings, arguments, columns or [], overrides, refit, share)
    file = o.open_if_file(source, reading)
    read = [path.resolve() for path in (file and file.path, overrides) if path]
    if (file and seed.suffix != ".csv") or seed.resolve() in read:
        raise SettingsError(f"--seed is {seed}. Name a .csv file, other than the one to read.")
    load = "dbt seed --full-refresh" if is_of_format_1(seed) else "dbt seed"
    with explaining_refit(o.HOW_TO_REFIT):
        if file:
            change = fit_seed_on_file(seed, file, options, check)
        else:
            change = fit_through_dbt(seed, source, options, dbt, check)

    if not (change.removed or change.added):
        print(f"{seed} is up to date.")
    elif not check:
        advice = f"Wrote {seed}. Review it, then load it with `{load}`."
        print(*_changed_columns(change), advice, sep="\n")
    else:
        signed = [f"-{line}" for line in change.removed] + [f"+{line}" for line in change.added]
        print(*(shown(line.removesuffix("\n")) for line in signed), sep="\n")
        if change.touches_a_value:
            print(f"{seed} would change. Run this without --check.")
            raise typer.Exit(1)
        print(f"The ranks in {seed} are up to date.")


def _changed_columns(change: SeedChange) -> list[str]:
    known = set(change.before)
    changed = {row.column_name for row in change.after if row not in known}
    columns = summarise([row for row in change.after if row.column_name in changed])
    return list(map(order_of, scales_of(columns))) + [
        f"  {shown(column.name)}: passed over, {'; '.join(column.notes)}"
        for column in columns
        if column.is_passed_over
    ]
