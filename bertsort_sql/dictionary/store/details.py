"""The JSON in a weights table's `details` column."""

from pydantic import BaseModel

from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.time.spans import Timeline
from bertsort_sql.tables.weights import FitSummary


class Details(BaseModel):
    encoding: FitSummary
    settings: DictionarySettings
    task: Task
    features: Features
    centres: list[list[list[float]]]  # for each ID column, (copies, outputs)
    shrinkages: list[float | None]  # None is infinite
    validation_fold: int
    runs: int
    rows_seen: int  # learned or late, so that each late row is reported once
    fingerprint: str
    timeline: Timeline | None = None
    usual_weight: float = 1.0
    blocks: dict[str, bool] = {}
    groups: SeenRows | None = None  # a sample of those learned, where `time` has a `fold_key`
    # A fit that began before format 3 goes on as it began, with counts that are not scaled.
    began_in_format: int = 2

    def carried_on(self, settings: DictionarySettings) -> DictionarySettings:
        """What the user's settings mean to this fit, until it is refitted."""
        if self.began_in_format > 2:
            return settings
        kept: dict[str, object] = {}
        if settings.look_ahead is None:
            kept["look_ahead"] = self.settings.look_ahead
        if self.settings.time and settings.time:  # which stood in for it
            kept["fold_key"] = None
        return settings.model_copy(update=kept)
