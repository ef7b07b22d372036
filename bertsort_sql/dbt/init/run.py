"""Has the table planned, and adds the plan's files to the project."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from bertsort_sql.dbt.init.inputs import DbtInput, Input, ParquetInput, SeedInput
from bertsort_sql.dbt.init.models import Models
from bertsort_sql.dbt.init.names import model_name
from bertsort_sql.dbt.init.project import Project
from bertsort_sql.dbt.init.texts import write
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.encoding.cell_parts import UNREADABLE_TIME
from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.files.fit import settings_to_store
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.typed_file import ParquetFile
from bertsort_sql.files.seed_fit import HEADINGS, as_heading
from bertsort_sql.lookup import FitRequest, Scan
from bertsort_sql.ordering import SortSettings
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.plan import Plan, Role, plan_table
from bertsort_sql.plan.clocks import holds_times
from bertsort_sql.plan.fitting import check_delay
from bertsort_sql.plan.folds import Clock
from bertsort_sql.support.sql_types import NUMBER_KINDS
from bertsort_sql.tables.seed import write_seed
from bertsort_sql.tables.seed_properties import properties_yaml

_REVIEW_TEST = """\
    data_tests:
      - bertsort_sql.orderings_reviewed:
          config: {severity: warn}
"""


@dataclass(frozen=True)
class InitJob:
    table: TableFile | str  # or the name of a model or a source
    name: str | None
    target: str | None
    ids: list[str]
    fold_key: str | None
    time: Clock
    label_delay: float | str | None
    settings: SortSettings
    arguments: dict[str, object]  # of the search for ordinal columns


class Started(NamedTuple):
    name: str
    plan: Plan
    lookup: Path | None  # as is `copy`, within the project
    copy: Path | None  # of a file, as a seed
    files: list[Path]
    is_new_project: bool
    trains_into: str | None  # the source of the weights, where no model can fit them


def start(job: InitJob, dbt: DbtOptions) -> Started:
    if isinstance(job.table, str):
        dbt.require_project()
    project = Project(dbt)
    own_name = job.table.rpartition(".")[2] if isinstance(job.table, str) else job.table.name
    name = model_name(job.name or own_name)
    folder, lookup = project.models / name, project.seeds / f"{name}_orderings.csv"
    project.check_room([*project.own_files(name), folder / f"{name}_input.sql", lookup])

    with TemporaryDirectory() as scratch, duckdb.connect(f"{scratch}/rows.duckdb") as connection:
        drafts = Path(scratch, "drafts")
        try:
            source = _source(job, name, project, connection)
            plan = _plan(job, source)
        except duckdb.Error as error:
            raise DataError(f"Cannot read the table: {str(error).splitlines()[0]}") from None

        models = Models(name, plan, source, job.label_delay)
        texts = project.own_files(name) | {folder / f: text for f, text in models.files().items()}
        for path, text in texts.items():
            write(drafts / path, text)
        source.write_own_files(drafts)
        if has_lookup := bool(plan.having(Role.SCALE)):
            _write_lookup(drafts / lookup, job, plan, source)
        files = project.add(drafts)
    copy = source.seed if isinstance(source, SeedInput) else None
    return Started(
        name, plan, lookup if has_lookup else None, copy, files, project.is_new, models.trains_into
    )


def _source(job: InitJob, name: str, project: Project, scratch: duckdb.DuckDBPyConnection) -> Input:
    engine, limits = project.engine, Scan(job.settings.max_values, job.settings.max_value_length)
    if isinstance(job.table, str):
        assert project.session
        return DbtInput(project.session, job.table, name, engine, limits)
    if isinstance(job.table, ParquetFile) and engine.name == "duckdb":
        return ParquetInput(scratch, job.table, name, engine, limits)
    return SeedInput(scratch, job.table, name, engine, limits, project.seeds)


def _plan(job: InitJob, source: Input) -> Plan:
    # A column may be named as the table has it, or as the models will.
    spellings = {new: new for new in source.originals}
    spellings |= {own.lower(): new for new, own in source.originals.items()}

    def plain(name: str) -> str:
        if (found := spellings.get(tidy(name).lower())) is None:
            fix = did_you_mean(name, source.originals.values()) or " Correct the name."
            raise SettingsError(f"The table has no column '{name}'.{fix}")
        return found

    target, fold_key = (name and plain(name) for name in (job.target, job.fold_key))
    ids = list(map(plain, job.ids))
    time = job.time and plain(job.time)
    if not target and (ids or fold_key or job.label_delay):
        raise SettingsError(
            "--id, --fold-key and --label-delay are for ID weights, which need --target-column."
        )
    search = FitRequest.parse(job.arguments | {"not_scales": source.retyped()})
    plan = plan_table(source.table, job.settings, search, target, ids, fold_key, time=time)
    clock = plan.facts.get(time or "")
    if time and not (clock and (clock.kind in NUMBER_KINDS or holds_times(clock))):
        raise SettingsError(f"--time is '{time}', which holds no times. {UNREADABLE_TIME}")
    check_delay(plan, job.label_delay)
    return plan


def _write_lookup(path: Path, job: InitJob, plan: Plan, source: Input) -> None:
    """With instructions for every later fit, which sees all the columns, and the target too."""
    instructions = job.arguments | settings_to_store(job.settings)
    if plan.not_scales:
        instructions["not_scales"] = plan.not_scales
    renamed = {name: as_heading(own) for name, own in source.originals.items() if name != own}
    if renamed and not isinstance(source, DbtInput):
        instructions[HEADINGS] = renamed
    if apostrophes := source.engine.name == "spark":  # whose session method cannot load one
        instructions["escape_apostrophes"] = True
    meta = f"bertsort: {json.dumps(instructions, ensure_ascii=False)}"
    properties = properties_yaml(path.stem).replace("bertsort: {}", meta)
    write(path.with_suffix(".yml"), properties + _REVIEW_TEST)
    write_seed(plan.lookup, path, apostrophes=apostrophes)
