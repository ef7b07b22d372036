"""Columns whose cells are read and not looked up: numbers, times and tick boxes."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import EDGE


@dataclass(frozen=True)
class Numbers:
    """Its one part is the number, as a double."""

    column: str


@dataclass(frozen=True)
class Moments:
    """Its parts are the calendar's, in UTC where there is a zone. Monday is the weekday 1."""

    column: str
    zone: str | None = None  # at the fit


@dataclass(frozen=True)
class Boxes:
    """Its parts are the keys of its choices. One is 1 where the cell's key holds it, and else 0.

    >>> days = Boxes("days", ("Monday", "Some (Tue, Wed)"), joints=",")
    >>> days.keys_of(["some (tue, wed), Monday"])
    ['|some(tue~wed)|monday|']
    """

    column: str
    choices: tuple[str, ...]
    joints: str

    @cached_property
    def key(self) -> LevelKey:
        """It has no case and no blanks, and an edge on both sides of each choice."""
        blanks = LevelKey(is_id=False, keeps_case=False, swaps=((" ", ""), ("\r", "")))
        texts = [key[1:-1] for key in blanks.of(pa.array(self.choices, pa.string())).to_pylist()]
        inner_marks = dict.fromkeys(map(ord, self.joints + EDGE), "~")
        wholes = [(t, t.translate(inner_marks)) for t in sorted(texts, key=len, reverse=True)]
        joints = [(mark, EDGE) for mark in self.joints]
        return blanks._replace(
            swaps=(*blanks.swaps, *((a, b) for a, b in wholes if a != b), *joints)
        )

    def keys_of(self, texts: list[str] | tuple[str, ...]) -> list[str]:
        return self.key.of(pa.array(texts, pa.string())).to_pylist()


Cells = Numbers | Moments | Boxes


@dataclass(frozen=True)
class Part:
    """A number that each cell has by itself."""

    cells: Cells
    name: str = ""
