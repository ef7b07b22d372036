"""Orders that are read from the values, with no model.

A rule is sure only when it has accounted for every character in which the values differ.
"""

from collections.abc import Iterable, Iterator, Sequence

from bertsort_sql.ordering.rules.calendar.rule import read_calendar
from bertsort_sql.ordering.rules.codes.clipped_words import read_clipped_words
from bertsort_sql.ordering.rules.codes.rule import read_marks, read_standard_codes
from bertsort_sql.ordering.rules.codes.versions import read_compound_numbers, read_versions
from bertsort_sql.ordering.rules.folding import with_exponents
from bertsort_sql.ordering.rules.frames import in_frame, take_off_frame
from bertsort_sql.ordering.rules.quantities.bare_numbers import read_bare_numbers
from bertsort_sql.ordering.rules.quantities.rule import read_quantities
from bertsort_sql.ordering.rules.reading import DOUBTFUL, LIKELY, Reading, Rule
from bertsort_sql.ordering.rules.twins import read_twins
from bertsort_sql.ordering.rules.wrapping import doubting_a_wrap

# The more particular come first: "2XL" and "Q1 2020" hold numbers too.
_RULES = (
    read_calendar,
    read_standard_codes,
    read_marks,
    read_clipped_words,
    read_versions,
    read_bare_numbers,
    read_quantities,
)


def read_order(labels: Sequence[str]) -> Reading | None:
    """The first reading that leaves nothing unread, else the fullest that covers at least half."""
    labels = [with_exponents(label) for label in labels]
    whole = _read(labels)
    if whole and whole.is_complete(len(labels)):
        return whole
    return _best([read_twins(labels, _read), whole], len(labels))


def _read(labels: Sequence[str]) -> Reading | None:
    return _best(_readings(labels), len(labels))


def _readings(labels: Sequence[str]) -> Iterator[Reading | None]:
    for rule in _RULES:
        yield (reading := rule(labels)) and doubting_a_wrap(reading, labels)
    yield _without_the_frame(read_calendar, labels)
    yield read_compound_numbers(labels)
    yield _without_the_frame(read_bare_numbers, labels)
    yield _without_the_frame(read_quantities, labels)


def _without_the_frame(rule: Rule, labels: Sequence[str]) -> Reading | None:
    cores, frame = take_off_frame(labels)
    reading = rule(cores) if cores != [*labels] else None
    if not (reading and reading.is_complete(len(labels))):
        return None
    # The frame may turn numbers round, or make a name of a season: "Spring Street".
    is_plain = reading.is_gapless or (rule is read_calendar and len(labels) > 3)
    return reading if is_plain else in_frame(reading.at_most(LIKELY), frame)


def _best(readings: Iterable[Reading | None], count: int) -> Reading | None:
    others = []
    for reading in filter(None, readings):
        if reading.is_complete(count):
            return reading
        if len(reading.order) >= max(2, count / 2):
            others.append(reading)
    return max(others, key=lambda r: (r.confidence > DOUBTFUL, len(r.order)), default=None)
