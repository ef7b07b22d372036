"""Values that get into a scale's column by mistake. A head learns to give them no rank."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from training.corpus import ValueSet

_CHANCE = 0.4
_SUMMARIES = "total|grand total|subtotal|all|overall|sum|combined|all groups|count|base".split("|")
# Beside these, "all" or "total" is the top step.
_PARTS = re.compile(r"\b(none|no|some|few|most|half|part\w*|all|total)\b", re.IGNORECASE)


class Strays:
    def __init__(self, sets: Sequence[ValueSet]) -> None:
        self._unrelated: dict[str, list[str]] = defaultdict(list)
        for source in sets:
            if not source.is_ordinal:
                self._unrelated[source.language] += source.values

    def among(self, non_answers: list[str], source: ValueSet, draw: random.Random) -> list[str]:
        """Sometimes a row of totals, a repeated heading or another column's value joins them."""
        if not source.is_ordinal or len(source.values) < 3 or draw.random() >= _CHANCE:
            return non_answers
        kind = draw.random()
        if kind < 0.3 and source.language == "en" and not any(map(_PARTS.search, source.values)):
            stray = draw.choice(_SUMMARIES)
        elif 0.3 <= kind < 0.5 and source.hint:
            stray = source.hint
        else:
            stray = draw.choice(self._unrelated[source.language])
        is_taken = stray.casefold() in map(str.casefold, [*source.values, *non_answers])
        return non_answers if is_taken else [*non_answers[:1], stray]
