"""A plan: a role for each column, with its reason, and how the rows fall into folds."""

from dataclasses import dataclass
from typing import NamedTuple

from bertsort_sql.encoding.cells import Boxes
from bertsort_sql.lookup import LookupRow
from bertsort_sql.plan.facts import Facts
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.manifest import Role


class Choice(NamedTuple):
    role: Role
    reason: str


class Split(NamedTuple):
    column: str
    training_value: str | int | bool

    @property
    def value_sql(self) -> str:
        value = self.training_value
        return literal(value) if isinstance(value, str) else str(value).lower()


class Folds(NamedTuple):
    """With none of these, a row's fold goes by a hash of its features."""

    time: str | None = None
    key: str | None = None
    group: str | None = None  # a column in the key's stead, since its rows share their outcome
    joint: tuple[str, ...] = ()  # columns that name such a group together

    @property
    def columns(self) -> tuple[str, ...]:
        """Rows that agree in these never see each other."""
        return (single,) if (single := self.key or self.group) else self.joint

    @property
    def in_words(self) -> str:
        names = [f"'{name}'" for name in self.columns]
        return " and ".join([*names[:2], f"{len(names) - 2} more columns"] if names[3:] else names)


@dataclass(frozen=True)
class Plan:
    choices: dict[str, Choice]  # for every column, in the table's order
    facts: dict[str, Facts]  # for those of a simple type
    target: str | None
    key: str | None
    split: Split | None
    folds: Folds
    lookup: list[LookupRow]  # the ranks of the scales
    not_scales: list[str]  # which later fits must pass over too, however ordered they look
    boxes: dict[str, Boxes]  # of the columns of tick boxes

    def having(self, role: Role) -> list[str]:
        return [name for name, choice in self.choices.items() if choice.role is role]
