"""Runs the user's own dbt in this process, so that the profile, packages and sources are theirs."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bertsort_sql.dbt.context import package_folder
from bertsort_sql.dbt.matching_macros import fault_of_macros
from bertsort_sql.errors import DataError, SettingsError, VersionError, did_you_mean

_REPLY = "bertsort_sql reply "  # macros/internal/command_line.sql logs its answers after this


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

    def require_project(self) -> None:
        if not (self.project_dir / "dbt_project.yml").is_file():
            raise SettingsError(
                f"{self.project_dir.resolve()} has no dbt_project.yml. "
                "Run this in a dbt project, or give --project-dir."
            )


class DbtTable(NamedTuple):
    sql: str
    types: dict[str, str] | None  # None until it is built
    beside: list[str]  # names for three helper tables
    is_in_spark_session: bool
    is_table: bool  # and no view


class DbtSession:
    def __init__(self, options: DbtOptions) -> None:
        self._options = options
        self._manifest: Any = None
        self._manifest, _ = self._invoke("parse")
        self.adapter: str = self._manifest.metadata.adapter_type
        if fault := fault_of_macros(self.adapter):
            raise VersionError(fault)
        self._nodes = _by_name(self._manifest)

    def file_of(self, node: Any) -> Path:
        """Not by its `root_path`, which in a copied project is still the original's."""
        return Path(package_folder(self.adapter, node.package_name) or "", node.original_file_path)

    def seed_at(self, path: Path) -> Any:
        for node in self._manifest.nodes.values():
            if node.resource_type == "seed" and self.file_of(node).resolve() == path.resolve():
                return node
        raise SettingsError(
            f"dbt does not see {path} as a seed, or it is disabled. With --seed, name a .csv file "
            "under one of the `seed-paths` of dbt_project.yml."
        )

    def reference_to(self, name: str) -> dict[str, Any]:
        """The `macro`, ref or source, that `name` stands for, its `names` and any `version`."""
        node = self._node(name)
        if node.resource_type == "source":
            return {"macro": "source", "names": [node.source_name, node.name], "version": None}
        names = [node.package_name] * name.startswith(f"{node.package_name}.") + [node.name]
        return {
            "macro": "ref",
            "names": names,
            "version": node.version if node.is_versioned and name != node.name else None,
        }

    def selector_of(self, name: str) -> str:
        return f"source:{name}" if self._node(name).resource_type == "source" else name

    def name_of(self, name: str) -> str:
        """Its name among the `nodes`, which for a model with versions has the latest's."""
        node = self._node(name)
        return next(own for own, each in self._nodes.items() if each is node)

    def meta_of(self, name: str) -> dict[str, Any]:
        node = self._nodes.get(name) or self._node(name)
        return {**node.meta, **(node.config.get("meta") or {})}

    def macros_called_by(self, macro: str) -> list[str]:
        """Each by its unique ID."""
        return self._manifest.macros[macro].depends_on.macros

    def table(self, name: str) -> DbtTable:
        return self.tables([name])[name]

    def tables(self, names: list[str]) -> dict[str, DbtTable]:
        found = self.ask("_describe_tables", names=list(map(self.reference_to, names)))
        return {name: DbtTable(**each) for name, each in zip(names, found, strict=True)}

    def create_schema_for(self, name: str) -> None:
        self.ask("_create_schema_for", name=self.reference_to(name))

    def built_table(self, name: str) -> DbtTable:
        table = self.table(name)
        if table.types is None:
            raise DataError(
                f"'{name}' does not exist in this target. Build it first, as with "
                f"`dbt run --select +{self._node(name).name}`, or choose another --target."
            )
        return table

    def nodes(self) -> dict[str, Any]:
        """The models, seeds, snapshots and sources, each under one name."""
        return self._nodes

    @cached_property
    def _tables(self) -> dict[str, Any]:
        """The nodes that can be queried. A model's latest version has its bare name too."""
        tables = {n: it for n, it in self._nodes.items() if not getattr(it, "is_ephemeral", False)}
        latest = (it for it in tables.values() if getattr(it, "is_latest_version", False))
        return tables | {it.name: it for it in latest}

    def _node(self, name: str) -> Any:
        tables = self._tables
        if name not in tables:
            raise SettingsError(
                f"The dbt project has no table or view '{name}'.{did_you_mean(name, tables)} "
                "Name a model that is not ephemeral, a seed, a snapshot, or source_name.table."
            )
        return tables[name]

    def table_names(self) -> set[str]:
        return {node.name.lower() for node in self._manifest.nodes.values() if node.is_refable}

    def rows_of(self, query: str) -> list[tuple[Any, ...]]:
        """`query` is Jinja, as in a model."""
        shown, _ = self._invoke("show", f"--inline={query}", "--limit=-1")
        return list(map(tuple, shown.results[0].agate_table.rows))

    def ask(self, macro: str, **arguments: Any) -> Any:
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
                "This needs dbt and your adapter beside this package, as with "
                "`pip install dbt-postgres`."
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


def _by_name(manifest: Any) -> dict[str, Any]:
    """As in `source_name.table_name` or `model.v2`. The project's own nodes get the plain names."""
    found = {f"{each.source_name}.{each.name}": each for each in manifest.sources.values()}
    refable = (node for node in manifest.nodes.values() if node.is_refable)
    for node in sorted(refable, key=lambda it: it.package_name != manifest.metadata.project_name):
        name = node.name + (f".v{node.version}" if node.is_versioned else "")
        found[f"{node.package_name}.{name}" if name in found else name] = node
    return found


def _failure(reason: str, command: str) -> Exception:
    # The lines that start with '>' trace dbt's way through the macros.
    lines = [line.strip() for line in reason.splitlines()]
    said = "".join(f"\n  {line}" for line in lines if line and not line.startswith(">"))
    if "Could not find adapter type" in reason:
        return SettingsError(
            f"The target's adapter is not installed. dbt says:{said}\n"
            "Install it beside this package, or choose another --target."
        )
    if command == "parse":
        return SettingsError(
            f"dbt cannot load the project. It says:{said}\n"
            "Correct that, or check --project-dir, --profiles-dir and --target."
        )
    return DataError(
        f"Cannot read the warehouse, so nothing was changed. dbt says:{said}\n"
        "Check the target with `dbt debug`."
    )
