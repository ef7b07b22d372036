"""`bertsort-sql fit`: finds where the values are, and says what became of the seed."""

from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.terminal import order_of, scales_of, shown
from bertsort_sql.dbt.seed_fit import fit_through_dbt
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.errors import SettingsError, explaining_refit
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.files.seed_fit import SeedChange, SeedJob, fit_seed_on_file
from bertsort_sql.lookup.summary import summarise


def fit(
    source: o.TableOrFile,
    columns: o.Columns = None,
    seed: Annotated[
        Path | None, typer.Option(help="The file. By default, the project's seeds/orderings.csv.")
    ] = None,
    overrides: o.Overrides = None,
    share_scales: o.ShareScales = None,
    scales: o.Scales = None,
    two_valued: o.TwoValued = False,
    refit: o.Refit = False,
    share: o.Share = False,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit with 1 if a value's line would.")
    ] = False,
    upgrade: Annotated[
        bool, typer.Option("--upgrade", help="Write the seed in the newest format.")
    ] = False,
    table: o.Table = None,
    delimiter: o.Delimiter = None,
    encoding: o.Encoding = None,
    header_line: o.HeaderLine = None,
    header_rows: o.HeaderRows = None,
    project_dir: o.ProjectDir = Path(),
    profiles_dir: o.ProfilesDir = None,
    profile: o.DbtName = None,
    target: o.DbtName = None,
    dbt_vars: o.DbtVars = None,
    method: o.Method = None,
    model: o.Model = None,
    offline: o.Offline = False,
    max_values: o.MaxValues = None,
    max_value_length: o.MaxValueLength = None,
    chat_url: o.ChatUrl = None,
    chat_model: o.ChatModel = None,
) -> None:
    """Fit a seed on a file, or through your dbt profile. Ranks already in it are kept."""
    settings = o.sort_settings(
        method, model, offline, max_values, max_value_length, chat_url, chat_model
    )
    seed = seed or project_dir / "seeds" / "orderings.csv"
    arguments = o.fit_arguments(share_scales, scales, two_valued)
    job = SeedJob(seed, columns or [], settings, refit, share, upgrade, check, overrides, arguments)
    file = o.open_if_file(source, ReadOptions(table, delimiter, encoding, header_line, header_rows))
    read = [path.resolve() for path in (file and file.path, overrides) if path]
    if (file and seed.suffix != ".csv") or seed.resolve() in read:
        raise SettingsError(f"--seed is {seed}. Name a .csv file, other than the one to read.")
    with explaining_refit(o.HOW_TO_REFIT):
        if file:
            change = fit_seed_on_file(job, file)
        else:
            dbt_options = DbtOptions(project_dir, profiles_dir, profile, target, dbt_vars)
            change = fit_through_dbt(job, source, dbt_options)
    print(_describe(job, change))
    if check and change.touches_a_value:
        raise typer.Exit(1)


def _describe(job: SeedJob, change: SeedChange) -> str:
    if not (change.removed or change.added):
        return f"{job.seed} is up to date."
    if job.check:
        signed = [f"-{line}" for line in change.removed] + [f"+{line}" for line in change.added]
        lines = [shown(line.removesuffix("\n")) for line in signed]
        if change.touches_a_value:
            return "\n".join([*lines, f"{job.seed} would change. Run this without --check."])
        return "\n".join([*lines, f"The ranks in {job.seed} are up to date."])
    known = set(change.before)
    changed = {row.column_name for row in change.after if row not in known}
    columns = summarise([row for row in change.after if row.column_name in changed])
    lines = list(map(order_of, scales_of(columns)))
    lines += [
        f"  {shown(column.name)}: passed over, {'; '.join(column.notes)}"
        for column in columns
        if column.is_passed_over
    ]
    load = "dbt seed --full-refresh" if job.upgrade else "dbt seed"
    return "\n".join([*lines, f"Wrote {job.seed}. Review it, then load it with `{load}`."])
