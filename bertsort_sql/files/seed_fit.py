"""One fit of a seed, which keeps the ranks already in it. The values may come from anywhere."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.fit import FitOptions, Renamed, ValueSource, fit_values
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.lookup import LookupRow
from bertsort_sql.support.files import holding_folder_of
from bertsort_sql.support.progress import report
from bertsort_sql.tables.seed import as_lines, read_seed, stored_lines, write_seed

# In `meta.bertsort`: by column, its heading in the file, where `init` gave it a plainer name.
HEADINGS = "headings"


class SeedChange(NamedTuple):
    seed: Path
    before: list[LookupRow]
    after: list[LookupRow]
    removed: list[str]  # lines of the CSV file
    added: list[str]
    escapes_apostrophes: bool

    @property
    def touches_a_value(self) -> bool:
        """And not only lines that say why a column was passed over."""
        rows = [row for row in self.before + self.after if row.value is None]
        passed_over = as_lines(rows, self.escapes_apostrophes)[1:]
        return bool(_lacking(self.removed + self.added, passed_over))

    def write(self) -> bool:
        """False, with nothing written, if a fit or a person has changed the seed since the plan."""
        with holding_folder_of(self.seed):
            if self.before != (read_seed(self.seed) if self.seed.exists() else []):
                return False
            has_new_lines = bool(self.removed or self.added)
            if has_new_lines or set(self.after) != set(self.before):
                write_seed(self.after, self.seed, self.escapes_apostrophes, has_new_lines)
        return True


def plan_seed(
    seed: Path,
    values: ValueSource,
    options: FitOptions,
    instructions: dict[str, Any],
    is_file: bool,
) -> SeedChange:
    """`instructions` is `meta.bertsort`. Nothing is written."""
    given = dict(instructions)
    apostrophes = bool(given.pop("escape_apostrophes", False))
    given.pop(HEADINGS, None)
    stored: list[LookupRow] = []
    old: list[str] = []
    if seed.exists():
        with holding_folder_of(seed):
            stored = read_seed(seed)
            old = stored_lines(seed, stored, apostrophes)

    fit = fit_values(values, options, given, stored)
    for mixing in fit.mixings:
        # Next month's file has another name, so there only wholly other values are suspect.
        if not (is_file and mixing.shares_a_value):
            raise DataError(
                f"{mixing}, so {seed} was left as it was. If that column of {values.name} is "
                "another scale, fit it into another --seed, or rename it upstream. If it is the "
                "same scale, or the table was renamed, run this once with --share."
            )
    # One seed may serve several tables, and a refit of one must not cost the others.
    fitted = {row.column_name.lower() for row in fit.rows}
    rows = fit.rows + [row for row in stored if row.column_name.lower() not in fitted]
    new = as_lines(rows, apostrophes)
    return SeedChange(seed, stored, rows, _lacking(old, new), _lacking(new, old), apostrophes)


def fit_seed(
    seed: Path,
    values: ValueSource,
    options: FitOptions,
    instructions: dict[str, Any],
    is_file: bool = False,
    check: bool = False,
) -> SeedChange:
    """The seed is replaced once all else has worked. With `check` it is left as it is."""
    while True:
        change = plan_seed(seed, values, options, instructions, is_file)
        if check or change.write():
            return change
        report(f"{seed} changed during the fit, so the fit starts again from its new rows")


def fit_seed_on_file(seed: Path, file: TableFile, options: FitOptions, check: bool) -> SeedChange:
    instructions = instructions_beside(seed)
    values, options = by_plain_names(file, options, instructions)
    return fit_seed(seed, values, options, instructions, is_file=True, check=check)


def by_plain_names(
    file: TableFile, options: FitOptions, instructions: Mapping[str, Any]
) -> tuple[Renamed, FitOptions]:
    """The file and the options, with the seed's name for each column in its `headings`."""
    headings = instructions.get(HEADINGS, {})
    if not isinstance(headings, Mapping):
        raise SettingsError(f"{HEADINGS} of the seed must be a mapping, as in size: Shirt Size.")
    if set(headings) <= set(file.names):
        return Renamed(file, file.name, {}), options
    in_file = {as_heading(own).lower(): own for own in file.names}
    keys = {name: str(heading).lower() for name, heading in headings.items()}
    originals = {name: in_file[key] for name, key in keys.items() if key in in_file}
    values, arguments = Renamed(file, file.name, originals), dict(options.arguments)
    if scales := arguments.get("scales"):
        arguments["scales"] = {name: [*map(values.new_name, own)] for name, own in scales.items()}
    columns = [*map(values.new_name, options.columns)]
    return values, replace(options, columns=columns, arguments=arguments)


def as_heading(name: str) -> str:
    """dbt would take "{{" in the seed's YAML for Jinja."""
    return name.replace("{", "")


def instructions_beside(seed: Path) -> dict[str, Any]:
    """`meta.bertsort` in the seed's own YAML file, read without dbt."""
    path = seed.with_suffix(".yml")
    try:
        entries = yaml.safe_load(path.read_bytes())["seeds"] if path.exists() else []
        own: Any = next((entry for entry in entries if entry["name"] == seed.stem), {})
        return instructions_in(own.get("config", {}).get("meta") or own.get("meta") or {}, seed)
    except (OSError, yaml.YAMLError, LookupError, TypeError, AttributeError) as error:
        raise SettingsError(
            f"Cannot read the seed's instructions in {path} ({error}). Correct it, or restore it."
        ) from None


def instructions_in(meta: Mapping[str, Any], seed: Path) -> dict[str, Any]:
    if not isinstance(instructions := meta.get("bertsort") or {}, Mapping):
        raise SettingsError(f"meta.bertsort of {seed} must be a mapping, as in reverse: [size].")
    return dict(instructions)


def _lacking(lines: list[str], others: list[str]) -> list[str]:
    present = set(others)
    return [line for line in lines if line not in present]
