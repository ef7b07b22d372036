"""One fit of a seed, which keeps the ranks already in it. The values may come from anywhere."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import yaml

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.lookup import FitRequest, LookupRow, Observed, Scan, TableFit
from bertsort_sql.lookup.request import find_name
from bertsort_sql.lookup.sources import Sources
from bertsort_sql.ordering import SortSettings
from bertsort_sql.support.files import holding_folder_of
from bertsort_sql.support.progress import report, warn
from bertsort_sql.tables.formats import SEED
from bertsort_sql.tables.overrides import read_overrides
from bertsort_sql.tables.seed import as_lines, read_seed, stored_lines, version_of, write_seed

_BY_COLUMN = ("overrides", "non_answers", "reverse", "hints", "enum_order", "not_scales")
# In `meta.bertsort`: by column, its heading in the file, where `init` gave it a plainer name.
HEADINGS = "headings"


class ValueSource(Protocol):
    name: str

    def column_types(self, limits: Scan) -> dict[str, str]: ...
    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]: ...


class Renamed:
    """A source whose columns go by other names. `originals` has their own, by the new name."""

    def __init__(self, values: ValueSource, name: str, originals: Mapping[str, str]) -> None:
        self._values, self.name, self._originals = values, name, originals

    def column_types(self, limits: Scan) -> dict[str, str]:
        names = {original: name for name, original in self._originals.items()}
        return {names.get(own, own): t for own, t in self._values.column_types(limits).items()}

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        own = {name: self._originals.get(name, name) for name in scans}
        found = self._values.observe({own[name]: scan for name, scan in scans.items()})
        return {name: found[own[name]] for name in scans}


@dataclass(frozen=True)
class SeedJob:
    seed: Path
    columns: list[str]
    settings: SortSettings
    refit: bool = False
    share: bool = False
    upgrade: bool = False
    check: bool = False  # only say what would change
    overrides: Path | None = None  # an overrides file
    arguments: Mapping[str, Any] = field(default_factory=dict)  # they win over the seed's own


class SeedChange(NamedTuple):
    before: list[LookupRow]
    after: list[LookupRow]
    removed: list[str]  # lines of the CSV file
    added: list[str]
    escapes_apostrophes: bool
    touches_a_value: bool  # and not only lines that say why a column was passed over


def fit_seed(
    job: SeedJob, source: ValueSource, instructions: Any, is_file: bool = False
) -> SeedChange:
    """The seed is replaced once all else has worked."""
    while True:
        change = plan_seed(job, source, instructions, is_file)
        if job.check or _is_kept(job, change):
            return change
        report(f"{job.seed} changed during the fit, so the fit starts again from its new rows")


def fit_seed_on_file(job: SeedJob, file: TableFile) -> SeedChange:
    instructions = instructions_beside(job.seed)
    headings = instructions.get(HEADINGS, {}) if isinstance(instructions, Mapping) else {}
    if not isinstance(headings, Mapping):
        raise SettingsError(f"{HEADINGS} of {job.seed} must be a mapping, as in size: Shirt Size.")
    if set(headings) <= set(file.names):
        return fit_seed(job, file, instructions, is_file=True)
    in_file = {as_heading(own): own for own in file.names}
    originals = {name: in_file[str(own)] for name, own in headings.items() if str(own) in in_file}
    names = {own.lower(): name for name, own in originals.items()}
    job = replace(job, columns=[names.get(column.lower(), column) for column in job.columns])
    return fit_seed(job, Renamed(file, file.name, originals), instructions, is_file=True)


def as_heading(name: str) -> str:
    """dbt would take "{{" in the seed's YAML for Jinja."""
    return name.replace("{", "")


def plan_seed(job: SeedJob, source: ValueSource, instructions: Any, is_file: bool) -> SeedChange:
    """`instructions` is `meta.bertsort`. Nothing is written."""
    if not isinstance(instructions, Mapping):
        raise SettingsError(
            f"meta.bertsort of {job.seed} must be a mapping, as in reverse: [size]."
        )
    given = dict(instructions)
    apostrophes = bool(given.pop("escape_apostrophes", False))
    given.pop(HEADINGS, None)
    stored: list[LookupRow] = []
    old: list[str] = []
    if job.seed.exists():
        with holding_folder_of(job.seed):
            stored = _stored(job.seed)
            old = stored_lines(job.seed, stored, apostrophes)
    rows = fitted_rows(job, source, given, stored, is_file)
    version = SEED.version if job.upgrade else version_of(job.seed)
    new = as_lines(rows, version, apostrophes)
    removed, added = _lacking(old, new), _lacking(new, old)
    passed_over = as_lines([r for r in (*stored, *rows) if r.value is None], version, apostrophes)
    touches_a_value = bool(_lacking([*removed, *added], passed_over[1:]))
    return SeedChange(stored, rows, removed, added, apostrophes, touches_a_value)


def keep_seed(job: SeedJob, change: SeedChange) -> None:
    if not _is_kept(job, change):
        raise DataError(f"{job.seed} changed during the fit, and was left so. Run this again.")


def _is_kept(job: SeedJob, change: SeedChange) -> bool:
    """Writes the seed, unless another fit or a person has changed it since the plan."""
    with holding_folder_of(job.seed):
        if _stored(job.seed) != change.before:
            return False
        is_new = bool(change.removed or change.added)
        if is_new or set(change.after) != set(change.before):
            write_seed(change.after, job.seed, job.upgrade, change.escapes_apostrophes, is_new)
    return True


def instructions_beside(seed: Path) -> Any:
    """`meta.bertsort` in the seed's own YAML file, read without dbt."""
    path = seed.with_suffix(".yml")
    try:
        entries = yaml.safe_load(path.read_bytes())["seeds"] if path.exists() else []
        own: Any = next((entry for entry in entries if entry["name"] == seed.stem), {})
        return (own.get("config", {}).get("meta") or own.get("meta") or {}).get("bertsort") or {}
    except (OSError, yaml.YAMLError, LookupError, TypeError, AttributeError) as error:
        raise SettingsError(
            f"Cannot read the seed's instructions in {path} ({error}). Correct it, or restore it."
        ) from None


def _stored(seed: Path) -> list[LookupRow]:
    return read_seed(seed) if seed.exists() else []


def _lacking(lines: list[str], others: list[str]) -> list[str]:
    present = set(others)
    return [line for line in lines if line not in present]


def fitted_rows(
    job: SeedJob,
    source: ValueSource,
    instructions: dict[str, Any],
    stored: list[LookupRow],
    is_file: bool,
) -> list[LookupRow]:
    """The rows that would follow `stored`. No seed is read or written."""
    request = _request(instructions, job)
    limits = request.sort_settings(job.settings)
    types = source.column_types(Scan(limits.max_values, limits.max_value_length))
    sources = Sources(stored, source.name)
    request = _for_this_table(request, job.columns, list(types), stored)
    if job.overrides:
        request, ignored = request.with_overrides(read_overrides(job.overrides), types)
        known = {row.column_name for row in stored}
        if strays := [name for name in ignored if not find_name(name, known)]:
            warn(f"{job.overrides} also has {', '.join(strays)}, which this fit leaves alone.")
    fit = TableFit(request, sources.rows_to_fit(), types, job.settings, job.refit)
    fit.check_columns(source.name)

    spellings = {name: find_name(name, types) or name for name in fit.scans()}
    found = source.observe({spellings[name]: scan for name, scan in fit.scans().items()})
    observed = {name: found[spelling] for name, spelling in spellings.items()}
    rows = fit.rows(observed)
    for mixing in [] if job.share else sources.mixings(rows, observed):
        # Next month's file has another name, so there only wholly other values are suspect.
        if not (is_file and mixing.shares_a_value):
            raise DataError(
                f"{mixing}, so {job.seed} was left as it was. If that column of {source.name} is "
                "another scale, fit it into another --seed, or rename it upstream. If it is the "
                "same scale, or the table was renamed, run this once with --share."
            )
    rows = sources.recorded(rows, observed, [c.lower() for c in observed] if job.share else [])

    # One seed may serve several tables, and a refit of one must not cost the others.
    fitted = {row.column_name.lower() for row in rows}
    rows += [row for row in stored if row.column_name.lower() not in fitted]
    if not rows:
        raise DataError(f"'{source.name}' has no values to fit. Load it, or choose another.")
    return rows


def settings_to_store(settings: SortSettings) -> dict[str, Any]:
    """Those that the user gave and that `meta.bertsort` can hold."""
    return settings.model_dump(include=set(FitRequest.model_fields), exclude_unset=True)


def _request(instructions: dict[str, Any], job: SeedJob) -> FitRequest:
    where = "meta.bertsort of the seed"
    given = FitRequest.parse(instructions, where).model_dump(exclude_unset=True)
    return FitRequest.parse(given | settings_to_store(job.settings) | dict(job.arguments), where)


def _for_this_table(
    request: FitRequest, named: list[str], columns: list[str], stored: list[LookupRow]
) -> FitRequest:
    """Without the instructions for stored columns that this run is not about."""
    given = request.model_dump(exclude_unset=True) | ({"columns": named} if named else {})
    this_run = {name.lower() for name in given.get("columns") or columns}
    others = {row.column_name.lower() for row in stored} - this_run
    others -= {name.lower() for name in request.scales}
    for key in given.keys() & _BY_COLUMN:
        own = [name for name in given[key] if name.lower() not in others]
        given[key] = own if isinstance(given[key], list) else {n: given[key][n] for n in own}
    return FitRequest.parse(given, "columns or meta.bertsort of the seed")
