"""What each sorter answers for a set. The sort cache makes a run resumable."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.ordering.scales import Scale
from bertsort_sql.ordering import Ordering, Sorter, SortSettings, hint_from_name
from bertsort_sql.support.progress import Progress

ALPHABETICAL = "alphabetical"


@dataclass(frozen=True)
class Answer:
    scale: Scale
    ordering: Ordering

    @property
    def is_exact(self) -> bool:
        return self.scale.is_exact(list(self.ordering.ranks))

    @property
    def is_wholly_right(self) -> bool:
        """Exact, called ordinal, and with just the non-answers left unranked."""
        unranked = {value for value, rank in self.ordering.ranks.items() if rank is None}
        return self.is_exact and self.ordering.is_ordinal and unranked == set(self.scale.unranked)

    @property
    def ord_acc(self) -> float:
        return self.scale.ord_acc(list(self.ordering.ranks))

    @property
    def acc(self) -> float:
        return self.scale.acc(list(self.ordering.ranks))


def answer_all(
    scales: Sequence[Scale], method: str, with_names: bool = False, **settings: object
) -> list[Answer]:
    """`method` is 'auto', 'paper' or 'alphabetical'. Sorters see the values, and perhaps a name."""
    if method == ALPHABETICAL:
        return [Answer(scale, _alphabetical(scale.values + scale.unranked)) for scale in scales]
    sorter = Sorter(SortSettings.parse({"method": method, **settings}))
    progress = Progress(f"'{method}', sets", len(scales))
    answers = []
    for done, scale in enumerate(scales):
        values = scale.values + scale.unranked
        random.Random(done).shuffle(values)
        hint = hint_from_name(scale.column) if with_names else None
        answers.append(Answer(scale, sorter.order(values, hint=hint, name=scale.id)))
        progress.advance()
    return answers


def _alphabetical(values: list[str]) -> Ordering:
    """As scikit-learn's OrdinalEncoder does it: every set is a scale, and every value a step."""
    ranks: dict[str, int | None] = {value: rank for rank, value in enumerate(sorted(values))}
    return Ordering(ranks, ALPHABETICAL, 0.0, True, None, None, None)
