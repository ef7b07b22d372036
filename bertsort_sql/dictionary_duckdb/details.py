"""The JSON in a weights table's `details` column."""

import sqlglot
from pydantic import BaseModel
from sqlglot import exp

from bertsort_sql.dictionary.features import Features
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.task import Task

# What may answer differently when a row is encoded from when it was trained on.
_UNSTABLE = (
    exp.Query,
    exp.Anonymous,
    exp.CurrentDate,
    exp.CurrentTime,
    exp.CurrentTimestamp,
    exp.Localtime,
    exp.Localtimestamp,
    exp.Rand,
    exp.Uuid,
)


class Encoding(BaseModel):
    """What the macros read."""

    columns: list[str]
    classes: list[str]  # empty for a single output
    target: str
    fold_key: str
    # A condition that every trained row met, and the columns that it reads.
    filter: str | None
    filter_columns: list[str]
    watermark_column: str | None
    watermark_type: str | None


class Details(BaseModel):
    encoding: Encoding
    settings: DictionarySettings
    task: Task
    features: Features
    centres: list[list[list[float]]]  # for each ID column, (copies, outputs)
    shrinkages: list[float | None]  # None is infinite
    validation_fold: int
    runs: int
    rows_seen: int  # learned or late, so that each late row is reported once
    fingerprint: str


def stable_filter_columns(where: str) -> list[str] | None:
    """The columns that `where` reads, or None unless a row's own values settle it."""
    try:
        condition = sqlglot.parse_one(where, dialect="duckdb")
    except sqlglot.errors.SqlglotError:
        return None
    if condition.find(*_UNSTABLE):
        return None
    return sorted({column.parts[0].name for column in condition.find_all(exp.Column)})
