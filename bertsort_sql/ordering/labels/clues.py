"""Gathers what a set's labels show before any model reads them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bertsort_sql.ordering.labels import missing_codes
from bertsort_sql.ordering.labels.missing_codes import Missing
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.ordering.labels.numbering import Numbering, find_numbering
from bertsort_sql.ordering.rules import read_order
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, DOUBTFUL, LIKELY, TILED, Reading

_MOST_WORDED = 5  # two ends, a middle, and a non-answer or two


@dataclass(frozen=True)
class Clues:
    words: list[str]  # each label as a model should see it
    reading: Reading | None = None
    numbering: Numbering | None = None
    # The numbers, by position, of a scale whose ends are words: "Not at all", 1 ... 9, "Fully".
    between_ends: dict[int, int] = field(default_factory=dict)

    def as_one_reading(self) -> Reading | None:
        """For a model with no head, which can only follow a sequence or turn it round."""
        if self.reading or not (self.numbering and self.numbering.sequence):
            return self.reading
        return Reading(self.numbering.sequence, "code", may_descend=True)


def find_missing(labels: Sequence[str]) -> Missing:
    """The plain non-answers, and the codes for missing data."""
    found = find_non_answers(labels)
    rest = [i for i in range(len(labels)) if i not in found]
    remaining = [labels[i] for i in rest]
    codes = missing_codes.bare_codes(remaining)
    more = set(codes.positions)
    if numbering := _numbering_of(remaining):
        more |= missing_codes.negative_codes(numbering.codes)
        more |= {*numbering.bare} & {*numbering.apart}
        more |= find_non_answers(numbering.words) - {*numbering.bare}
    return Missing(frozenset(found | {rest[i] for i in more}), codes.confidence)


def find_clues(labels: Sequence[str]) -> Clues:
    """Takes labels from which `find_missing`'s are gone."""
    numbering = _numbering_of(labels)
    if numbering is None:
        reading = read_order(labels)
        is_settled = reading and reading.settles(len(labels))
        return Clues(list(labels), reading, None, {} if is_settled else _between_ends(labels))
    words = [text or label for text, label in zip(numbering.words, labels, strict=True)]
    reading = None if numbering.bare else read_order(words)
    return Clues(words, reading and _beside_numbering(reading, numbering), numbering)


def _numbering_of(labels: Sequence[str]) -> Numbering | None:
    """None also where the numbers are better read as the start of quantities: "1 - under 2"."""
    numbering = find_numbering(labels)
    if not (numbering and numbering.codes):
        return numbering
    words = list(filter(None, numbering.words))
    is_doubtful = numbering.is_loose or min(numbering.codes.values()) > 12  # "Dec (2022)"
    if is_doubtful or len(set(words)) < len(words) or re.search(r"\d", "".join(words)):
        reading = read_order(labels)
        if reading and not reading.has_unread_words and numbering.codes.keys() <= {*reading.order}:
            is_trusted = reading.confidence >= TILED or reading.method == "calendar"
            return None if is_trusted else numbering
    return numbering


def _beside_numbering(reading: Reading, numbering: Numbering) -> Reading | None:
    """A reading of the words gains if it follows the numbers, and loses if it does not."""
    both = {*numbering.sequence} & {*reading.order}
    sequence = [i for i in numbering.sequence if i in both]
    order = [i for i in reading.order if i in both]
    if len(order) > 2 and order in (sequence, sequence[::-1]):
        is_borne_out = reading.has_unread_words and reading.confidence in (LIKELY, DOUBTFUL)
        return replace(reading, confidence=TILED) if is_borne_out else reading
    if reading.confidence <= DOUBTFUL or reading.has_unread_words:
        return None if numbering.codes else reading
    # A codebook often lists "none" last, or a value that was added later.
    inner = [i for i in order if i not in (sequence[0], sequence[-1])]
    follows = inner in (sequence[1:-1], sequence[-2:0:-1])
    return reading if follows or reading.method == "calendar" else reading.at_most(AMBIGUOUS)


def _between_ends(labels: Sequence[str]) -> dict[int, int]:
    numbers = missing_codes.bare_integers(labels)
    worded = [label for i, label in enumerate(labels) if i not in numbers]
    if not 2 <= len(worded) <= _MOST_WORDED or any(re.search(r"\d", text) for text in worded):
        return {}
    steps = sorted(set(numbers.values()))
    is_a_run = len(steps) == len(numbers) > 1 and steps[-1] - steps[0] < len(steps) + 2
    return numbers if is_a_run and (steps[0] in (1, 2) or steps[0] == -steps[-1]) else {}
