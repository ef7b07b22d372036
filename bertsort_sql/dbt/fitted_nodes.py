"""Finds the nodes of a dbt project that are fitted tables, and the models around them."""

import csv
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from bertsort_sql.dbt.session import DbtSession, DbtTable
from bertsort_sql.tables import seed_v2
from bertsort_sql.tables.kinds import kind_of_table

_OURS = "macro.bertsort_sql."


class FittedNodes:
    """All names are as `DbtSession.nodes` has them."""

    def __init__(self, dbt: DbtSession) -> None:
        self._dbt, self._nodes = dbt, dbt.nodes()
        self._macros_behind = cache(self._find_macros)
        by_id = {node.unique_id: name for name, node in self._nodes.items()}
        self._parents = {
            name: [by_id[each] for each in node.depends_on_nodes if each in by_id]
            for name, node in self._nodes.items()
        }

    def parents(self, name: str) -> list[str]:
        return self._parents[name]

    def children(self, name: str) -> list[str]:
        return [child for child, parents in self._parents.items() if name in parents]

    def calls(self, name: str, macro: str) -> bool:
        """Whether the node calls a macro of this package, through its own macros or not."""
        return _OURS + macro in self._macros_behind(name)

    def code_of(self, name: str) -> str:
        return getattr(self._nodes[name], "raw_code", "")

    def materialization(self, name: str) -> str | None:
        return self._nodes[name].config.get("materialized")

    def refits_at_each_run(self, name: str) -> bool:
        """A lookup table only adds to its ranks, and a profile is frozen unless it is told."""
        settings = self._dbt.meta_of(name).get("bertsort") or {}
        is_frozen = settings.get("freeze") or re.search(
            r"(?i)freeze\s*=\s*true", self.code_of(name)
        )
        keeps = (
            self.is_seed(name) or self.calls(name, "orderings") or self.calls(name, "table_profile")
        )
        return bool(self.code_of(name)) and not (is_frozen or keeps)

    def is_seed(self, name: str) -> bool:
        return self._nodes[name].resource_type == "seed"

    def seed_path(self, name: str) -> Path:
        return self._dbt.file_of(self._nodes[name])

    def seed_header(self, name: str) -> list[str]:
        with self.seed_path(name).open(encoding="utf-8-sig", errors="replace") as file:
            return next(csv.reader(file), [])

    def find(self, names: Iterable[str]) -> dict[str, DbtTable]:
        """Those of these nodes that are fitted tables, or will be once they are built."""
        return {
            name: table
            for name, table in self.places(names).items()
            if self._says_it_is_fitted(name)
            or (kind_of_table(table.types or []) and not self.is_seed(name))
        }

    def places(self, names: Iterable[str]) -> dict[str, DbtTable]:
        """Those that may be fitted tables, by how the project uses them."""
        return self._dbt.tables(sorted(self._candidates & set(names)))

    def declared(self) -> list[str]:
        """The fitted tables that are known without asking the warehouse."""
        return sorted(filter(self._says_it_is_fitted, self._candidates))

    @cached_property
    def _candidates(self) -> set[str]:
        """Hardly a view is one, so a view that is broken tonight stands in nobody's way."""
        users = [name for name in self._nodes if self._uses_the_package(name)]
        # What `orderings` reads is its overrides, or where it started from.
        read = [p for n in users if not self.calls(n, "orderings") for p in self.parents(n)]
        behind = reachable(read, lambda n: self.parents(n) if self._may_copy_one(n) else [])
        return {
            name
            for name in {*users, *behind}
            if self.materialization(name) not in ("view", "ephemeral")
            or self._says_it_is_fitted(name)
            or (self._may_copy_one(name) and not self.parents(name))
        }

    def _may_copy_one(self, name: str) -> bool:
        is_copy = re.search(r"(?i)select\s+[*]\s+from", self.code_of(name))
        return (
            self.materialization(name) == "view" and len(self.parents(name)) < 2 and bool(is_copy)
        )

    def _uses_the_package(self, name: str) -> bool:
        is_python = "bertsort_sql" in self.code_of(name)
        has_macros = any(macro.startswith(_OURS) for macro in self._macros_behind(name))
        return is_python or has_macros or "bertsort" in self._dbt.meta_of(name)

    def _says_it_is_fitted(self, name: str) -> bool:
        if self.is_seed(name):
            return set(seed_v2.COLUMNS[:3]) <= set(self.seed_header(name))
        settings = self._dbt.meta_of(name).get("bertsort")
        has_weights = isinstance(settings, dict) and "ids" in settings
        return has_weights or self.calls(name, "_kept_fit") or self.calls(name, "orderings")

    def _find_macros(self, name: str) -> set[str]:
        direct: Any = getattr(getattr(self._nodes[name], "depends_on", None), "macros", [])
        return reachable(direct, self._dbt.macros_called_by)


def reachable(starts: Iterable[str], next_to: Callable[[str], Iterable[str]]) -> set[str]:
    """With the starts themselves."""
    found, waiting = set[str](), list(starts)
    while waiting:
        if (each := waiting.pop()) not in found:
            found.add(each)
            waiting += next_to(each)
    return found
