"""Turns corpus sets into training examples, each time with other mess and in another order."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bertsort_sql.ordering.labels.clues import find_clues
from bertsort_sql.ordering.labels.hints import hint_from_name
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS
from training import mess
from training.column_names import restyled, uninformative
from training.corpus import ValueSet, read_non_answers
from training.strays import Strays

NON_ANSWER = -1

# Each kind of mess and its chance. An example gets one at most.
_ENGLISH_MESS = (
    (mess.clipped, 0.04),
    (mess.without_vowels, 0.015),
    (mess.truncated, 0.02),
    (mess.with_remarks, 0.03),
)
_FOREIGN_MESS = ((mess.without_accents, 0.1), (mess.truncated, 0.02))


@dataclass(frozen=True)
class Example:
    texts: list[str]
    places: list[int]  # each text's place on the scale, or NON_ANSWER
    is_ordinal: bool
    hint: str | None


class ExampleMaker:
    def __init__(self, seed: int, strays: Strays | None = None) -> None:
        self._random, self._strays = random.Random(seed), strays
        self._non_answers = {}
        for language, known in read_non_answers().items():
            # The plain ones never reach the head, so it practises mostly on the rest.
            subtle = [text for text in known if not find_non_answers([text])]
            self._non_answers[language] = known + 3 * subtle

    def messy(self, source: ValueSet) -> Example:
        values = self._reworded(self._some_values(source), source.language)
        taken = set(map(str.casefold, values))
        extra = [text for text in self._some_non_answers(source) if text.casefold() not in taken]
        if self._strays:
            extra = self._strays.among(extra, source, self._random)
        places = [*range(len(values)), *[NON_ANSWER] * len(extra)]
        pairs = list(zip(readable([*values, *extra]), places, strict=True))
        self._random.shuffle(pairs)
        texts, places = [text for text, _ in pairs], [place for _, place in pairs]
        return Example(texts, places, source.is_ordinal, self._hint(source))

    def _some_values(self, source: ValueSet) -> list[str]:
        draw, values = self._random, list(source.values)
        if source.is_ordinal and len(values) > 3 and draw.random() < 0.06:
            # Of a numbered scale the model sees only the worded ends, and perhaps the middle.
            middle = [values[len(values) // 2]] if len(values) % 2 and draw.random() < 0.4 else []
            return [values[0], *middle, values[-1]]
        size = min(len(values), MAX_VALUES_A_PASS - 2 if source.is_ordinal else draw.randint(3, 10))
        if size > 2 and draw.random() < 0.15:
            size -= 1  # a column rarely shows every step of its scale
        return [values[i] for i in sorted(draw.sample(range(len(values)), size))]

    def _reworded(self, values: list[str], language: str) -> list[str]:
        if _has_digits(values):
            return values  # a number that is cut short is another number
        for change, chance in _ENGLISH_MESS if language == "en" else _FOREIGN_MESS:
            if self._random.random() < chance:
                changed = change(values, self._random)
                return changed if len(set(changed)) == len(values) else values
        return values

    def _some_non_answers(self, source: ValueSet) -> list[str]:
        draw = self._random
        if source.non_answers and draw.random() < 0.85:
            own = source.non_answers[:3]
            return [text for text in own if not find_non_answers([text]) or draw.random() < 0.2]
        count = draw.choices((0, 1, 2), weights=(91, 7, 2))[0]
        return list(dict.fromkeys(draw.sample(self._non_answers[source.language], count)))

    def _hint(self, source: ValueSet) -> str | None:
        """Both kinds of set get useless names equally often, so that a name proves nothing."""
        draw = self._random
        if source.hint and (source.needs_hint or draw.random() < 0.35):
            name = restyled(source.hint, draw, keep_legible=source.needs_hint)
            return hint_from_name(name) or (source.hint if source.needs_hint else None)
        return hint_from_name(uninformative(draw)) if draw.random() < 0.15 else None


def as_a_head_gets_it(source: ValueSet) -> ValueSet | None:
    """Without its numbering. None if a rule orders it, so that no head is asked."""
    if not _has_digits(source.values):
        return source  # rules order few of these, and asking them takes minutes
    clues = find_clues(source.values)
    if clues.reading and clues.reading.settles(len(source.values)):
        return None
    are_distinct = len(set(clues.words)) == len(clues.words)
    return replace(source, values=tuple(clues.words)) if are_distinct else source


def _has_digits(values: Sequence[str]) -> bool:
    return any(letter.isdigit() for value in values for letter in value)
