"""The kinds of thing that can differ between two fits."""

from enum import Enum
from typing import NamedTuple

from bertsort_sql.api.changes.subjects import Ids
from bertsort_sql.tables.manifest import FittedColumn

# Numbers are the same if they are nearer than this fraction of the largest of their kind.
TOLERANCE = 1e-9


class Roles(NamedTuple):
    old: FittedColumn | None
    new: FittedColumn | None


class Features(NamedTuple):
    lost: list[str]
    new: list[str]


class Ranks(NamedTuple):
    """Each fit's ranks, least first, and the texts that they treat differently."""

    before: dict[str, float | None]  # None is a non-answer's
    after: dict[str, float | None]
    lost: list[str]
    new: list[str]
    moved: list[tuple[str, float | None, float | None]]


class KnownIds(NamedTuple):
    lost: list[Ids]
    new: list[Ids]


class Moves(NamedTuple):
    """Of one feature, over the IDs that either fit has."""

    feature: str
    n_ids: int
    n_moved: int
    mean_move: float  # of those that moved
    deviation: float  # the standard one, among the old fit's IDs
    largest: list[tuple[Ids, float, float]]


class Prior(NamedTuple):
    """What a feature is for an ID that neither fit has."""

    feature: str
    old: float
    new: float


class Reading(NamedTuple):
    """What each fit takes a column's cells for, in words."""

    old: str
    new: str


class Other(Enum):
    VECTORS = "the vectors behind its affinity moved"
    SUM = "it adds up other columns"


class Uncounted(Enum):
    """These show in no new row's features, as `transform` gives them."""

    ORDER = "the features come in another order, so retrain a model that takes them by position"
    OUT_OF_FOLD = "the out-of-fold values moved, which only training rows get"
    SPANS = "the spans of time changed, by which training rows find their folds"
    HISTORY = "its history changed, from which point_in_time_encode takes its means"
    NEW_HISTORY = "it has a history, which it lacked"
    LOST_HISTORY = "its history is gone"
    SCALE = "its labels changed, or the ends of its scale, which scale=true goes by"
    COUNTS = "its counts changed, which max_levels, min_rows and normalize=false go by"
    STATE = "the state changed, on which the next online run builds"
    TRAINED_ROWS = "the record changed of which rows are training rows"
    NETWORK = "what score_dictionary adds to the weights changed"


Finding = Roles | Features | Ranks | KnownIds | Moves | Prior | Reading | Other | Uncounted
