"""Looks at the table, plans its encodings, and adds the files to the project."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from bertsort_sql.dbt.init.facts import gather_facts
from bertsort_sql.dbt.init.models import Models
from bertsort_sql.dbt.init.names import model_name
from bertsort_sql.dbt.init.plan import Encoder, Plan, serial_numbers
from bertsort_sql.dbt.init.project import Project
from bertsort_sql.dbt.init.sources import (
    DbtSource,
    ParquetSource,
    SeedSource,
    Source,
)
from bertsort_sql.dbt.init.texts import write
from bertsort_sql.dbt.session import DbtOptions
from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.typed_file import ParquetFile
from bertsort_sql.files.seed_fit import (
    HEADINGS,
    SeedJob,
    as_heading,
    fitted_rows,
    settings_to_store,
)
from bertsort_sql.lookup import LookupRow, Scan
from bertsort_sql.lookup.scale import is_text
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.ordering import SortSettings
from bertsort_sql.ordering.labels.spelling import tidy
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
    settings: SortSettings
    arguments: dict[str, object]  # of the search for ordinal columns


class Started(NamedTuple):
    name: str
    plan: Plan
    lookup: Path | None  # as is `copy`, within the project
    copy: Path | None  # of a file, as a seed
    files: list[Path]
    is_new_project: bool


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
        rows = _search(job, source, plan, name, lookup)
        plan.choose_encoders(summarise(rows))

        models = Models(name, plan, source, project.engine).files()
        texts = project.own_files(name) | {folder / file: text for file, text in models.items()}
        for path, text in texts.items():
            write(drafts / path, text)
        source.write_own_files(drafts)
        has_lookup = bool(plan.having(Encoder.ORDINAL))
        if has_lookup:
            instructions = _instructions(job, plan, source) | _headings(job, source)
            _write_lookup(drafts / lookup, rows, instructions, project)
        files = project.add(drafts)
    copy = source.seed if isinstance(source, SeedSource) else None
    return Started(name, plan, lookup if has_lookup else None, copy, files, project.is_new)


def _source(
    job: InitJob, name: str, project: Project, scratch: duckdb.DuckDBPyConnection
) -> Source:
    limits = Scan(job.settings.max_values, job.settings.max_value_length)
    if isinstance(job.table, str):
        assert project.session
        return DbtSource(project.session, job.table, project, limits)
    if isinstance(job.table, ParquetFile) and project.engine.name == "duckdb":
        return ParquetSource(scratch, job.table, project, limits)
    return SeedSource(scratch, job.table, project, limits, project.seeds / f"{name}_rows.csv")


def _plan(job: InitJob, source: Source) -> Plan:
    def plain(name: str) -> str:
        """A column may be named as the table has it, or as the models will."""
        spellings = {own.lower(): new for new, own in source.originals.items()}
        found = ({new: new for new in source.originals} | spellings).get(tidy(name).lower())
        if found is None:
            fix = did_you_mean(name, source.originals.values()) or " Correct the name."
            raise SettingsError(f"The table has no column '{name}'.{fix}")
        return found

    target, fold_key = (name and plain(name) for name in (job.target, job.fold_key))
    ids = list(map(plain, job.ids))
    if not target and (ids or fold_key):
        raise SettingsError("--id and --fold-key are for ID weights, which need --target-column.")
    if target and target in [*ids, fold_key]:
        raise SettingsError(f"'{job.target}' is the target, so it cannot be an ID or the fold key.")
    plan = Plan(list(source.types), gather_facts(source), target, ids, fold_key)
    if fold_key and (fold_key not in plan.facts or plan.facts[fold_key].n_distinct < 5):
        raise SettingsError(f"The fold key '{job.fold_key}' needs at least 5 values, for 5 folds.")
    plan.settle_roles()
    return plan


def _search(job: InitJob, source: Source, plan: Plan, name: str, seed: Path) -> list[LookupRow]:
    """As a later `fit` would do it, so that one finds nothing to change."""
    search, values = SeedJob(seed, [], job.settings), source.values(f"{name}_input")
    instructions = _instructions(job, plan, source)
    rows = fitted_rows(search, values, instructions, [], is_file=False)
    if serials := serial_numbers(summarise(rows)):
        plan.not_scales += serials
        return _search(job, source, plan, name, seed)
    return rows


def _instructions(job: InitJob, plan: Plan, source: Source) -> dict[str, object]:
    """For every fit, since each sees all the columns. A code for the target would leak it."""
    limits = Scan(job.settings.max_values, job.settings.max_value_length)
    in_file = source.values("").column_types(limits)
    kept_as_text = [c for c in plan.columns if is_text(source.types[c]) and not is_text(in_file[c])]
    out = [*plan.not_scales, *plan.having(Encoder.LEFT_OUT), *kept_as_text]
    said = {"not_scales": list(dict.fromkeys(out))} if out else {}
    return job.arguments | settings_to_store(job.settings) | said


def _headings(job: InitJob, source: Source) -> dict[str, object]:
    renamed = {name: as_heading(own) for name, own in source.originals.items() if name != own}
    return {HEADINGS: renamed} if renamed and not isinstance(job.table, str) else {}


def _write_lookup(
    path: Path, rows: list[LookupRow], instructions: dict[str, object], project: Project
) -> None:
    apostrophes = project.engine.name == "spark"  # whose session method cannot load one
    given = instructions | ({"escape_apostrophes": True} if apostrophes else {})
    meta = f"bertsort: {json.dumps(given, ensure_ascii=False)}"
    write(
        path.with_suffix(".yml"),
        properties_yaml(path.stem).replace("bertsort: {}", meta) + _REVIEW_TEST,
    )
    write_seed(rows, path, apostrophes=apostrophes)
