"""The columns that a copy gains. Each is a short list of levels, of which a row has one."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Kind(Enum):
    CODE = auto()
    SORT_KEY = auto()
    FLAG = auto()


class Status(StrEnum):
    CONFIDENT = "sure"
    UNSURE = "unsure"
    NON_ANSWER = "non-answer"
    NO_RANK = "no rank"
    EMPTY = "empty"
    TICKED = "ticked"
    NOT_TICKED = "not ticked"


class Level(NamedTuple):
    number: float | None
    label: str  # one spelling for all the values that mean the same
    status: Status


class NewColumn(NamedTuple):
    kind: Kind
    place: int  # of the column that it is made from
    suffix: str
    levels: list[Level]
    choice: str = ""  # of a flag
    name: str = ""
