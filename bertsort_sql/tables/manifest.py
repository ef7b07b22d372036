"""What a saved fit says beside its tables. The manual's page on formats describes each key.

A key that a reader does not know is ignored, so one that changes no feature needs no new version.
"""

from enum import StrEnum, auto
from typing import Any, Literal

from pydantic import BaseModel

CalendarPart = Literal["year", "month", "day", "weekday", "hour"]


class Role(StrEnum):
    # Categories.
    SCALE = auto()
    FLAGS = auto()
    TICK_BOXES = auto()
    ID = auto()
    # Features that are no categories.
    NUMBER = auto()
    BOOLEAN = auto()
    TIME = auto()
    # What a fit goes by.
    TARGET = auto()
    KEY = auto()
    SPLIT = auto()
    FOLD_KEY = auto()
    # No features as they stand.
    GIVEAWAY = auto()
    MISTYPED = auto()  # numbers or dates, kept as text
    NEEDS_TARGET = auto()  # with which it would be an ID
    UNUSABLE = auto()  # a constant, free text, a list
    LEFT_OUT = auto()  # by the user


FEATURE_ROLES = (
    *(Role.SCALE, Role.FLAGS, Role.TICK_BOXES, Role.ID),
    *(Role.NUMBER, Role.BOOLEAN, Role.TIME),
)


class FittedColumn(BaseModel):
    name: str
    role: Role
    reason: str
    sql_type: str  # empty where it is unknown
    heading: str | None = None  # its name in the user's table, where `init` gave it a plainer one
    # Of times.
    parts: list[CalendarPart] = []
    zone: str | None = None
    # Of tick boxes.
    choices: list[str] = []
    joints: str = ""  # the marks that may stand between two choices


class Manifest(BaseModel):
    columns: list[FittedColumn]  # all of the table's, in its order
    features: list[str] = []  # none, if the tables are not those of one table's features
    n_rows: int | None = None
    has_names: bool = True  # else the columns go by their position
    # The columns that the folds go by.
    time: str | None = None
    fold_key: str | None = None
    # What stands before a role's usual endings, where those would give a column's own name.
    suffixes: dict[Role, str] = {}
    frequencies: list[str] = []  # the tables of counts that give frequencies, and no flags
    plans: list[str] = []  # in dbt, the models that `init` wrote these tables for
    unsaved: list[str] = []  # in dbt, the macros' arguments that change features, and where
    arguments: dict[str, Any] = {}  # of TableEncoder, for a refit

    def having(self, role: Role) -> list[str]:
        return [column.name for column in self.columns if column.role is role]
