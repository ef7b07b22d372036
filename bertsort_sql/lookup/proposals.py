"""Where an order for a column's values comes from, before any stored rank is considered."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from bertsort_sql.lookup.observing import Observed
from bertsort_sql.lookup.placement import count_pairs
from bertsort_sql.lookup.request import Instructions
from bertsort_sql.lookup.same_value import typed_key, value_key
from bertsort_sql.lookup.two_valued import order_two_values
from bertsort_sql.ordering import Occasion, Ordering, Sorter, caseless_key, spelling_key
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.tables.lookup import ENUM

_DISPUTED = 0.5  # the confidence of a file's order that a confident sort contradicts


@dataclass(frozen=True)
class Proposer:
    name: str
    observed: Observed
    instructions: Instructions
    sorter: Sorter
    occasion: Occasion = "trial"

    @cached_property
    def key(self) -> Callable[[str], str]:
        """Equal for the spellings of one value."""
        return value_key(self.observed.sql_type, self._spelling)

    @property
    def _spelling(self) -> Callable[[str], str]:
        return caseless_key if self.sorter.settings.method == "paper" else spelling_key

    def non_answers(self, values: list[str]) -> set[str]:
        """Those that need no sort to be known."""
        texts = sorted(set(map(caseless_key, values)))
        found = {texts[at] for at in find_non_answers(texts, self.sorter.settings.method)}
        found |= set(map(caseless_key, self.observed.missing))
        return {value for value in values if caseless_key(value) in found}

    def as_two_values(self, values: list[str]) -> Ordering | None:
        is_wanted = self.instructions.two_valued
        return order_two_values(values, self.observed.missing) if is_wanted else None

    def order(self, values: Iterable[str]) -> Ordering:
        values, declared = list(values), self.observed.declared
        if self.instructions.enum_order:
            return self._as_declared()
        if pair := self.as_two_values(values):
            return pair
        if declared and set(values) <= {*declared, *self.observed.missing}:
            return self._as_labelled()
        return self._sorted(values)

    def _as_declared(self, non_answers: Iterable[str] = ()) -> Ordering:
        declared = self.observed.declared
        pinned: dict[str, float | None] = dict.fromkeys([*self.non_answers(declared), *non_answers])
        pinned |= self.instructions.pinned(declared, self.key)
        steps = [value for value in dict.fromkeys(declared) if pinned.get(value, 0) is not None]
        ranks: dict[str, int | None] = {value: place for place, value in enumerate(steps)}
        return Ordering(ranks, ENUM, 1.0, is_ordinal=True)

    def _as_labelled(self) -> Ordering:
        """Regions have value labels too, and a codebook may list "Same" after "Better" and
        "Worse". So the file gives the order, and a sort says how far to trust it."""
        sort = self._sorted(self.observed.declared)
        is_confident = sort.is_ordinal and sort.is_confident
        declared = self._as_declared(sort.ranks.keys() - sort.order if is_confident else ())
        if is_confident and min(count_pairs(positions_in(declared), positions_in(sort))) > 0:
            return replace(declared, confidence=_DISPUTED)
        if sort.is_ordinal or self.observed.is_ordinal:
            return declared
        return replace(sort, ranks=declared.ranks, method=ENUM)

    def _sorted(self, values: list[str]) -> Ordering:
        """The sorter sees one text of each number or time, since it cannot know the type. It sees
        one spelling of each answer too, so that many columns together stay within its limit."""
        typed = typed_key(self.observed.sql_type)
        key = typed or self._spelling
        missing = set(map(key, self.observed.missing))
        preferred_last = values if typed else sorted(values, key=tidy, reverse=True)
        shown = {key(value): value for value in preferred_last if key(value) not in missing}
        ordering = self.sorter.order(
            shown.values(),
            hint=self.instructions.hint or self.sorter.hint_for(self.name),
            name=f"column '{self.name}'",
            occasion=self.occasion,
        )
        return replace(ordering, ranks={v: ordering.ranks.get(shown.get(key(v))) for v in values})


def positions_in(ordering: Ordering) -> dict[str, float]:
    return {value: rank for value, rank in ordering.ranks.items() if rank is not None}
