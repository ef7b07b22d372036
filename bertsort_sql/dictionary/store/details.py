"""The JSON in a weights table's `details` column."""

import math
from typing import Self

from pydantic import BaseModel

from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.learn.task import Task
from bertsort_sql.dictionary.learn.vectors import SIZES
from bertsort_sql.dictionary.rows.census import Census
from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.time.spans import Timeline
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.weights import CrossSummary, FitSummary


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
    # A fit that began before format 3 goes on as it began, with no factor on its counts.
    began_in_format: int = 2

    @classmethod
    def of(
        cls,
        model: Model,
        columns: Columns,
        census: Census,
        groups: SeenRows | None,
        earlier: "Details | None",
        name_holders: list[str],
    ) -> Self:
        """`earlier` are those of the run that this one has built on."""
        settings, classes = model.settings, [e for e in model.task.output_classes if e is not None]
        # Earlier runs may have learned from rows that today's `where` does not describe.
        is_same_filter = not earlier or earlier.encoding.filter == settings.where
        room = settings.vector_size or max(SIZES)
        summary = FitSummary(
            columns=list(settings.ids),
            classes=classes,
            class_name_holders=list(dict.fromkeys([*name_holders, *classes])),
            target=settings.target,
            fold_key=settings.fold_column,
            filter=settings.where if is_same_filter else None,
            source_columns=[name.lower() for name in columns.names],
            watermark_column=settings.watermark,
            watermark_type=columns.type_of(settings.watermark) if settings.watermark else None,
            folds=settings.folds,
            folds_by=("past" if settings.is_past_only else "time") if settings.time else "hash",
            has_blocks=model.has_blocks,
            crosses=[
                CrossSummary(columns=model.names_of(cross), size=cross.size, room=room)
                for cross in model.crosses
            ],
        )
        return cls(
            encoding=summary,
            settings=settings,
            task=model.task,
            features=model.features,
            centres=[column.centre.tolist() for column in model.columns],
            shrinkages=[None if math.isinf(c.shrinkage) else c.shrinkage for c in model.columns],
            validation_fold=model.validation_fold,
            runs=model.runs,
            rows_seen=census.old + census.new,
            fingerprint=census.fingerprint,
            timeline=model.timeline,
            usual_weight=model.usual_weight,
            blocks=model.blocks,
            groups=groups,
            began_in_format=earlier.began_in_format if earlier else ENCODER.version,
        )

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

    def warn_of_old_defaults(self, settings: DictionarySettings, name: str) -> None:
        kept = self.carried_on(settings)
        if kept.is_past_only != settings.is_past_only and self.settings.time:
            warn(
                f"{name} was fitted by an earlier release, in which a training row sees later "
                "rows. Refit it, or keep that with `look_ahead: true`."
            )
        elif kept.group_column != settings.group_column:
            warn(
                f"{name} was fitted by an earlier release, in which rows with one "
                f"'{settings.group_column}' see each other across time. Refit it."
            )
