"""Turns corpus sets into training examples, each time with other mess and in another order."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bertsort_sql.ordering.head import MAX_VALUES_A_PASS
from bertsort_sql.ordering.non_answers import find_non_answers
from bertsort_sql.ordering.readable import readable
from bertsort_sql.ordering.rules import read_order
from training.corpus import ValueSet, read_non_answers

NON_ANSWER = -1


@dataclass(frozen=True)
class Example:
    texts: list[str]
    places: list[int]  # each text's place on the scale, or NON_ANSWER
    is_ordinal: bool
    hint: str | None


class ExampleMaker:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._non_answers = {}
        for language, known in read_non_answers().items():
            # The plain ones never reach the head, so it practises mostly on the rest.
            subtle = [text for text in known if not find_non_answers([text])]
            self._non_answers[language] = known + 3 * subtle

    def messy(self, source: ValueSet) -> Example:
        draw = self._random
        values = list(source.values)
        size = min(len(values), MAX_VALUES_A_PASS - 2 if source.is_ordinal else draw.randint(4, 10))
        if size > 2 and draw.random() < 0.15:
            size -= 1  # a column rarely shows every step of its scale
        values = [values[i] for i in sorted(draw.sample(range(len(values)), size))]
        if source.language == "en" and draw.random() < 0.06:
            values = self._clipped(values)
        extra = list(source.non_answers[:2]) if draw.random() < 0.85 else []
        if not extra and draw.random() < 0.12:
            extra = [draw.choice(self._non_answers[source.language])]
        return self.shuffled(source, values, [text for text in extra if text not in values])

    def shuffled(self, source: ValueSet, values: Sequence[str], extra: Sequence[str]) -> Example:
        places = [*range(len(values)), *[NON_ANSWER] * len(extra)]
        pairs = list(zip(readable([*values, *extra]), places, strict=True))
        self._random.shuffle(pairs)
        texts, places = [text for text, _ in pairs], [place for _, place in pairs]
        return Example(texts, places, source.is_ordinal, source.hint)

    def _clipped(self, values: list[str]) -> list[str]:
        """Cuts long words short, as data files do."""

        def clip(word: re.Match[str]) -> str:
            return word[0][: self._random.randint(4, 6) if self._random.random() < 0.6 else None]

        clipped = [re.sub(r"[a-z]{7,}", clip, value) for value in values]
        return clipped if len(set(clipped)) == len(values) else values


def reaches_the_model(source: ValueSet) -> bool:
    reading = read_order(source.values)
    return reading is None or len(reading.order) < len(source.values)
