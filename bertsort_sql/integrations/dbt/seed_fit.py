"""One fit of a seed: read the distinct values through dbt, and keep the ranks already stored."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bertsort_sql import __version__
from bertsort_sql.errors import DataError, SettingsError, VersionError
from bertsort_sql.integrations.dbt.session import DbtOptions, DbtSession
from bertsort_sql.lookup import FitRequest, LookupRow, Observed, TableFit
from bertsort_sql.lookup.request import find_name
from bertsort_sql.lookup.sources import Sources
from bertsort_sql.ordering import SortSettings
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.seed import HOOK, as_csv, properties_yaml, read_seed, write_seed

_TEXT_TYPE = re.compile(r"(text|citext|string|(var)?char|character)\b(?!.*\[\]$)", re.IGNORECASE)
_BY_COLUMN = ("overrides", "non_answers", "reverse", "hints", "enum_order")


def fit_seed(
    table: str,
    columns: list[str],
    seed: Path,
    dbt_options: DbtOptions,
    settings: SortSettings,
    refit: bool = False,
    share: bool = False,
) -> tuple[list[LookupRow], list[LookupRow]]:
    """The seed's rows before and after. It is replaced in one step, once all else has worked."""
    if not (dbt_options.project_dir / "dbt_project.yml").is_file():
        raise SettingsError(
            f"{dbt_options.project_dir.resolve()} has no dbt_project.yml. "
            "Run this in a dbt project, or give --project-dir."
        )
    with _existing(seed):
        stored = read_seed(seed)
        dbt = DbtSession(dbt_options)
        instructions = _instructions(dbt.seed_at(seed), seed)
        name = dbt.relation_named(table)
        types = _column_types(dbt, name)

        request = _request(instructions, columns, list(types), stored, settings)
        sources = Sources(stored, table)
        fit = TableFit(request, sources.rows_to_fit(), types, settings, refit)
        fit.check_columns(table)
        scans = fit.scans()
        wanted: list[dict[str, Any]] = [
            {"column": find_name(c, types), **asdict(scan)} for c, scan in scans.items()
        ]
        found = dbt.ask("_observe_for_seed", name=name, scans=wanted)
        observed = {
            column: Observed(**found[each["column"]], sql_type=types[each["column"]])
            for column, each in zip(scans, wanted, strict=True)
        }
        rows = fit.rows(observed)
        for mixing in [] if share else sources.mixings(rows, observed):
            raise DataError(
                f"{mixing}, so {seed} was left as it was. If that column of {table} is another "
                "scale, fit it into another --seed, or rename it upstream. If it is the same "
                "scale, or the table was renamed, run this once with --share."
            )
        rows = sources.recorded(rows, observed, [c.lower() for c in scans] if share else [])

        # One seed may serve several tables, and a refit of one must not cost the others.
        fitted = {row.column_name.lower() for row in rows}
        rows += [row for row in stored if row.column_name.lower() not in fitted]
        if not rows:
            raise DataError(f"'{table}' has no values to fit. Load it, or choose another --target.")
        if read_seed(seed) != stored:
            raise DataError(f"{seed} changed during the fit, and was left so. Run this again.")
        if as_csv(rows) != as_csv(stored):
            write_seed(rows, seed)
        return stored, read_seed(seed)


@contextmanager
def _existing(seed: Path) -> Iterator[None]:
    """dbt parses no project whose models ref() a missing seed, so a new one starts out empty."""
    first_files = {seed: as_csv([]), seed.with_suffix(".yml"): properties_yaml(seed.stem)}
    created = [] if seed.exists() else [path for path in first_files if not path.exists()]
    try:
        for path in created:
            with replacing(path) as draft:
                draft.write_text(first_files[path], encoding="utf-8", newline="")
        yield
    except BaseException:
        for path in created:
            with suppress(OSError):
                if path.read_text(encoding="utf-8") == first_files[path]:
                    path.unlink()
        raise


def _instructions(node: Any, seed: Path) -> Mapping[str, Any]:
    if not any("bertsort_sql.unescape_seed(" in hook.sql for hook in node.config.post_hook):
        raise SettingsError(
            f"The seed '{node.name}' lacks its post-hook, {HOOK}, and would load wrongly. "
            f"Describe it as follows, as in {seed.with_suffix('.yml')}:\n\n"
            + properties_yaml(node.name)
        )
    instructions = node.config.meta.get("bertsort") or {}
    if not isinstance(instructions, Mapping):
        raise SettingsError(
            f"meta.bertsort of the seed '{node.name}' must be a mapping, as in reverse: [size]."
        )
    return instructions


def _column_types(dbt: DbtSession, name: list[str]) -> dict[str, str]:
    """By column, with each engine's text types under DuckDB's name, which a search looks for."""
    described = dbt.ask("_describe_for_seed", name=name)
    if described["version"] != __version__:
        raise VersionError(
            f"The bertsort_sql macros are version {described['version']} and the Python package is "
            f"version {__version__}. Upgrade the older one: the macros with `revision` in "
            "packages.yml and `dbt deps --upgrade`, the package with `pip install --upgrade`."
        )
    if described["types"] is None:
        raise DataError(
            f"'{'.'.join(name)}' does not exist in this target. Build it first, as with "
            f"`dbt run --select +{name[-1]}`, or choose another --target."
        )
    return {
        column: "VARCHAR" if _TEXT_TYPE.match(sql_type) else sql_type
        for column, sql_type in described["types"].items()
    }


def _request(
    instructions: Mapping[str, Any],
    columns: list[str],
    table_columns: list[str],
    stored: list[LookupRow],
    settings: SortSettings,
) -> FitRequest:
    """The seed's instructions, less those for stored columns that this run is not about."""
    where = "meta.bertsort of the seed"
    given = FitRequest.parse(instructions, where).model_dump(exclude_unset=True)
    given |= settings.model_dump(include=set(FitRequest.model_fields), exclude_unset=True)
    given |= {"columns": columns} if columns else {}
    this_run = {name.lower() for name in given.get("columns") or table_columns}
    others = {row.column_name.lower() for row in stored} - this_run
    for key in given.keys() & _BY_COLUMN:
        own = [name for name in given[key] if name.lower() not in others]
        given[key] = own if isinstance(given[key], list) else {n: given[key][n] for n in own}
    return FitRequest.parse(given, f"columns or {where}")
