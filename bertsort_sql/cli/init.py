"""`bertsort-sql init`: dbt models for a whole table, and why each column is treated as it is."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.terminal import shown
from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup.request import find_name

if TYPE_CHECKING:
    from bertsort_sql.dbt.init.run import Started


def init(
    source: o.TableOrFile,
    target_column: Annotated[
        str | None, typer.Option(help="The column to predict. ID weights need one.")
    ] = None,
    ids: o.Ids = None,
    fold_key: o.FoldKey = None,
    time: o.Time = None,
    no_time: o.NoTime = False,
    label_delay: o.LabelDelay = None,
    name: Annotated[
        str | None, typer.Option(help="What the models' names start with; by default the table's.")
    ] = None,
    share_scales: o.ShareScales = True,
    two_valued: o.TwoValued = False,
    *,
    reading: o.Reading,
    dbt: o.Dbt,
    settings: o.Sorting,
) -> None:
    """Write the dbt models, YAML and tests that encode a whole table. No file is overwritten."""
    from bertsort_sql.dbt.init.run import InitJob, start  # slow to import

    file, project_dir, target = o.open_if_file(source, reading), dbt.project_dir, dbt.target
    is_new = not (project_dir / "dbt_project.yml").exists()
    is_a_column = file and target and find_name(target, file.names)
    if (file and is_new and target) or (is_a_column and not target_column):
        raise SettingsError(
            f"--target names a target of your dbt profile. To predict '{target}', give it as "
            "--target-column."
        )
    arguments = o.fit_arguments(share_scales, None, two_valued)
    job = InitJob(
        table=file or source,
        name=name,
        target=target_column,
        ids=ids or [],
        fold_key=fold_key,
        time=o.clock_of(time, no_time),
        label_delay=o.delay_of(label_delay),
        settings=settings,
        arguments=arguments,
    )
    started = start(job, dbt)
    print(_describe(started, project_dir))


def _describe(started: "Started", folder: Path) -> str:
    from bertsort_sql.dbt.init.wording import describe_choice, describe_folds

    plan, width, lines = started.plan, max(map(len, started.plan.choices)), []
    for name, choice in plan.choices.items():
        encoding, reason = describe_choice(choice)
        lines.append(f"  {name:{width}}  {encoding:10}  {shown(reason)}")
    lines += ["", *(f"Wrote {path}" for path in started.files), ""]
    if folds := describe_folds(plan):
        lines.append(folds)
    rows = f"{started.name}_input"
    steps = [f"cd {shlex.quote(str(folder))}"] * (folder != Path())
    steps += ["dbt deps"] * started.is_new_project
    refit = [f"dbt build --select @{rows} --vars '{{bertsort_refit: true}}'"]
    if started.trains_into:
        train = f"bertsort-sql train {rows} --into {started.trains_into}"
        steps += [f"dbt build --select +{rows}", train]
        refit.insert(0, f"{train} --refit")
    if started.lookup:
        refit.insert(0, f"bertsort-sql fit {rows} --seed {shlex.quote(str(started.lookup))}")
    lines.append(f"Build them with: {' && '.join([*steps, f'dbt build --select @{rows}'])}")
    if plan.target:
        lines.append(f"Train on {started.name}_features, and score {started.name}_scoring.")
    lines.append(f"The fit stays as it is first built. Refit with: {' && '.join(refit)}")
    if started.lookup:
        seed = shlex.quote(str(started.lookup))
        data = f" --data {shlex.quote(str(started.copy))}" if started.copy else ""
        fit = f"bertsort-sql fit {rows} --seed {seed} --overrides overrides.csv"
        lines.append(f"Then review the orders with: bertsort-sql report {seed}{data}")
        lines.append(f"And apply what the page saves with: {fit}")
    return "\n".join(lines)
