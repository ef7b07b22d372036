"""The JSON in a weights table's `details` column."""

from pydantic import BaseModel

from bertsort_sql.dictionary.features import Features
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.task import Task


class Encoding(BaseModel):
    """What the macros read."""

    columns: list[str]
    classes: list[str]  # empty for a single output
    # Every class that a fit has had, earliest first. Of 'a' and 'A', the earlier keeps the name.
    class_name_holders: list[str] = []
    target: str
    fold_key: str
    filter: str | None  # a condition that every trained row met
    source_columns: list[str]  # in lower case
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
