"""`bertsort-sql train`."""

from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli.options import HOW_TO_REFIT, DbtName, DbtVars, ProfilesDir, ProjectDir
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.errors import explaining_refit


def train(
    table: Annotated[str, typer.Argument(help="The rows: a model or source_name.table_name.")],
    into: Annotated[
        str, typer.Option(help="The weights table: a source or a model with meta.bertsort.")
    ],
    refit: Annotated[bool, typer.Option("--refit", help="Start afresh.")] = False,
    project_dir: ProjectDir = Path(),
    profiles_dir: ProfilesDir = None,
    profile: DbtName = None,
    target: DbtName = None,
    dbt_vars: DbtVars = None,
) -> None:
    """Learn a weight for each ID from a warehouse's rows, and store the weights table there."""
    from bertsort_sql.dbt.training import train_through_dbt  # slow to import

    dbt_options = DbtOptions(project_dir, profiles_dir, profile, target, dbt_vars)
    with explaining_refit(HOW_TO_REFIT):
        has_learned = train_through_dbt(table, into, dbt_options, refit)
    print(f"Wrote {into}." if has_learned else f"{into} is up to date.")
