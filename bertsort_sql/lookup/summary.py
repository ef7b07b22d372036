"""A lookup table's rows, gathered by column for people to read."""

from collections import defaultdict
from dataclasses import dataclass

from bertsort_sql.ordering.result import NEAR_MISS
from bertsort_sql.tables.lookup import UNRANKED, LookupRow


@dataclass(frozen=True)
class Step:
    rank: float
    label: str
    other_spellings: list[str]
    is_confident: bool


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    steps: list[Step]  # least to most; none if the column was passed over
    non_answers: list[str]
    unranked: list[str]
    methods: list[str]
    models: list[str]
    confidence: float | None  # of the least confident rank
    notes: list[str]
    scale_name: str | None = None  # None for a column that stands alone
    score: float | None = None  # if a sort passed over it, the chance that it is a scale

    @property
    def is_near_miss(self) -> bool:
        return self.score is not None and self.score >= NEAR_MISS

    @property
    def is_confident(self) -> bool:
        return all(step.is_confident for step in self.steps)

    @property
    def is_passed_over(self) -> bool:
        return not (self.steps or self.non_answers or self.unranked)


def summarise(rows: list[LookupRow]) -> list[ColumnSummary]:
    by_column = defaultdict(list)
    for row in rows:
        by_column[row.column_name].append(row)
    return [_summary(name, own) for name, own in by_column.items()]


def by_scale(columns: list[ColumnSummary]) -> list[list[ColumnSummary]]:
    """The columns of one scale have the same ranks, so the first can speak for all."""
    scales = defaultdict(list)
    for column in columns:
        scales[column.scale_name or (column.name,)].append(column)
    return list(scales.values())


def _summary(name: str, rows: list[LookupRow]) -> ColumnSummary:
    by_rank = defaultdict(list)
    non_answers: list[str] = []
    unranked: list[str] = []
    for row in rows:
        if row.rank is not None:
            by_rank[row.rank].append(row)
        elif row.value is not None:
            (unranked if row.method == UNRANKED else non_answers).append(row.value)
    ranked = [row for row in rows if row.rank is not None]
    return ColumnSummary(
        name=name,
        steps=[_step(rank, by_rank[rank]) for rank in sorted(by_rank)],
        non_answers=non_answers,
        unranked=unranked,
        methods=sorted({row.method for row in ranked}),
        models=sorted({row.model for row in ranked if row.model}),
        confidence=min((r.confidence for r in ranked if r.confidence is not None), default=None),
        notes=sorted({row.note for row in rows if row.note}),
        scale_name=rows[0].scale_name,
        score=rows[0].confidence if rows[0].value is None else None,
    )


def _step(rank: float, rows: list[LookupRow]) -> Step:
    values = [row.value or "" for row in rows]
    label = rows[0].label or values[0]
    others = [value for value in values if value != label]
    return Step(rank, label, others, all(row.is_confident for row in rows))
