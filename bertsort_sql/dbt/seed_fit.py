"""Fits a seed on a table that dbt can reach."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from bertsort_sql.dbt.session import DbtOptions, DbtSession
from bertsort_sql.files.fit import FitOptions
from bertsort_sql.files.seed_fit import SeedChange, fit_seed, instructions_in
from bertsort_sql.lookup import Observed, Scan
from bertsort_sql.support.files import holding_folder_of, replacing
from bertsort_sql.tables.seed import as_lines
from bertsort_sql.tables.seed_properties import properties_yaml


def fit_through_dbt(
    seed: Path, table: str, options: FitOptions, dbt_options: DbtOptions, check: bool
) -> SeedChange:
    dbt_options.require_project()
    with _existing(seed):
        dbt = DbtSession(dbt_options)
        instructions = instructions_in(dbt.seed_at(seed).config.meta, seed)
        values = DbtValues(dbt, table)
        if values.is_in_spark_session:
            instructions.setdefault("escape_apostrophes", True)
        return fit_seed(seed, values, options, instructions, check=check)


class DbtValues:
    def __init__(self, dbt: DbtSession, name: str) -> None:
        self._dbt, self.name, built = dbt, name, dbt.built_table(name)
        self._types, self.is_in_spark_session = built.types or {}, built.is_in_spark_session

    def column_types(self, limits: Scan) -> dict[str, str]:
        return self._types

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        wanted = [{"column": column, **asdict(scan)} for column, scan in scans.items()]
        name = self._dbt.reference_to(self.name)
        found = self._dbt.ask("_observe_for_seed", name=name, scans=wanted)
        return {column: Observed(**found[column], sql_type=self._types[column]) for column in scans}


@contextmanager
def _existing(seed: Path) -> Iterator[None]:
    """dbt parses no project whose models ref() a missing seed, so a new one starts out empty."""
    first_files = {
        seed.with_suffix(".yml"): properties_yaml(seed.stem),
        seed: "".join(as_lines([])),
    }
    created: list[Path] = []
    new_folders = [folder for folder in seed.parents if not folder.exists()]
    try:
        if not seed.exists():
            with holding_folder_of(seed):
                created = [] if seed.exists() else [p for p in first_files if not p.exists()]
                for path in created:
                    with replacing(path) as draft:
                        draft.write_text(first_files[path], encoding="utf-8", newline="")
        yield
    finally:
        if created:
            with suppress(OSError), holding_folder_of(seed):
                if not seed.exists() or seed.read_text("utf-8") == first_files[seed]:
                    for path in created:
                        path.unlink(missing_ok=True)
                    for folder in new_folders:
                        folder.rmdir()
