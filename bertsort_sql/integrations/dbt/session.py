"""Runs the user's own dbt in this process, so that the profile, packages and sources are theirs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bertsort_sql.errors import DataError, SettingsError, did_you_mean

_REPLY = "bertsort_sql reply "  # macros/internal/seed_fit.sql logs its answers after this


@dataclass(frozen=True)
class DbtOptions:
    project_dir: Path = Path()
    profiles_dir: Path | None = None
    profile: str | None = None
    target: str | None = None
    vars: str | None = None

    def arguments(self) -> list[str]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


class DbtSession:
    def __init__(self, options: DbtOptions) -> None:
        self._options = options
        self._manifest: Any = None
        self._manifest, _ = self._invoke("parse")
        if "macro.bertsort_sql._describe_for_seed" not in self._manifest.macros:
            raise SettingsError(
                "The dbt project lacks the bertsort_sql macros. Add them to packages.yml, at the "
                "revision of this Python package, and run `dbt deps`."
            )

    def seed_at(self, path: Path) -> Any:
        for node in self._manifest.nodes.values():
            is_seed = node.resource_type == "seed"
            if (
                is_seed
                and Path(node.root_path, node.original_file_path).resolve() == path.resolve()
            ):
                return node
        raise SettingsError(
            f"dbt does not see {path} as a seed, or it is disabled. With --seed, name a .csv file "
            "under one of the `seed-paths` of dbt_project.yml."
        )

    def relation_named(self, name: str) -> list[str]:
        """The arguments of the ref() or source() that `name` stands for."""
        tables = {
            f"{source.source_name}.{source.name}": [source.source_name, source.name]
            for source in self._manifest.sources.values()
        }
        for node in self._manifest.nodes.values():
            if node.is_refable and not node.is_ephemeral:
                tables[node.name] = [node.name]
        if name not in tables:
            raise SettingsError(
                f"The dbt project has no table or view '{name}'.{did_you_mean(name, tables)} "
                "Name a model that is not ephemeral, a seed, a snapshot, or source_name.table."
            )
        return tables[name]

    def ask(self, macro: str, **arguments: Any) -> Any:
        import yaml  # comes with dbt, which reads --args as YAML

        given = f"--args={yaml.safe_dump(arguments)}"
        _, logged = self._invoke("run-operation", f"bertsort_sql.{macro}", given)
        (reply,) = (line for line in logged if line.startswith(_REPLY))
        return json.loads(reply.removeprefix(_REPLY))

    def _invoke(self, *arguments: str) -> tuple[Any, list[str]]:
        """The command's result, and what its macros logged."""
        try:
            from dbt.cli.main import dbtRunner
        except ImportError:
            raise SettingsError(
                "Fitting a seed needs dbt and your adapter beside this package. Install the "
                "package with the extra dbt (for DuckDB), postgres or spark."
            ) from None
        events: list[Any] = []
        outcome = dbtRunner(self._manifest, [events.append]).invoke(
            [
                *arguments,
                *self._options.arguments(),
                "--log-level=none",
                "--log-level-file=none",
                "--no-write-json",
            ]
        )
        if not outcome.success:
            caught = [e.data.exc for e in events if e.info.name.startswith("RunningOperation")]
            raise _failure(str(outcome.exception or "\n".join(caught)), arguments[0])
        return outcome.result, [e.data.msg for e in events if e.info.name == "JinjaLogInfo"]


def _failure(reason: str, command: str) -> Exception:
    # The lines that start with '>' trace dbt's way through the macros.
    lines = [line.strip() for line in reason.splitlines()]
    said = "".join(f"\n  {line}" for line in lines if line and not line.startswith(">"))
    if "Could not find adapter type" in reason:
        return SettingsError(
            f"The target's adapter is not installed. dbt says:{said}\n"
            "bertsort_sql supports duckdb, postgres and spark: install one, or choose its --target."
        )
    if "does not support the adapter" in reason:
        return SettingsError(f"The seed was left as it was. dbt says:{said}")
    if command == "parse":
        return SettingsError(
            f"dbt cannot load the project. It says:{said}\n"
            "Correct that, or check --project-dir, --profiles-dir and --target."
        )
    return DataError(
        f"Cannot read the warehouse, so the seed was left as it was. dbt says:{said}\n"
        "Check the target with `dbt debug`."
    )
