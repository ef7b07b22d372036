"""Orders that are read from the labels, with no model.

A rule is confident only when it has accounted for every character in which the labels differ.
The three folders hold the rules, and the modules beside them what all rules have in common.
"""

from collections.abc import Iterable, Sequence

from bertsort_sql.ordering.rules.asides import read_with_asides
from bertsort_sql.ordering.rules.calendar.rule import read_calendar
from bertsort_sql.ordering.rules.codes.clipped_words import read_clipped_words
from bertsort_sql.ordering.rules.codes.compound_numbers import read_compound_numbers
from bertsort_sql.ordering.rules.codes.repeated_signs import read_repeated_signs
from bertsort_sql.ordering.rules.codes.rule import read_standard_codes
from bertsort_sql.ordering.rules.codes.versions import read_versions
from bertsort_sql.ordering.rules.common_wording import within_common_wording
from bertsort_sql.ordering.rules.folding import with_exponents
from bertsort_sql.ordering.rules.quantities.bare_numbers import read_bare_numbers
from bertsort_sql.ordering.rules.quantities.rule import read_quantities
from bertsort_sql.ordering.rules.reading import DOUBTFUL, Reading, Rule
from bertsort_sql.ordering.rules.wrapping import doubting_a_wrap

# The more particular come first: "2XL" and "Q1 2020" hold numbers too.
RULES: tuple[Rule, ...] = (
    read_calendar,
    read_standard_codes,
    read_repeated_signs,
    read_clipped_words,
    read_versions,
    read_bare_numbers,
    read_quantities,
    within_common_wording(read_calendar),
    read_compound_numbers,
    within_common_wording(read_bare_numbers),
    within_common_wording(read_quantities),
)


def read_order(labels: Sequence[str]) -> Reading | None:
    """The first reading that leaves nothing unread, else the fullest that covers at least half."""
    labels = [with_exponents(label) for label in labels]
    whole = _by_any_rule(labels)
    if whole and whole.is_complete(len(labels)):
        return whole
    return _best([read_with_asides(labels, _by_any_rule), whole], len(labels))


def _by_any_rule(labels: Sequence[str]) -> Reading | None:
    readings = filter(None, (rule(labels) for rule in RULES))
    return _best((doubting_a_wrap(reading, labels) for reading in readings), len(labels))


def _best(readings: Iterable[Reading | None], count: int) -> Reading | None:
    others = []
    for reading in filter(None, readings):
        if reading.is_complete(count):
            return reading
        if len(reading.order) >= max(2, count / 2):
            others.append(reading)
    return max(others, key=lambda r: (r.confidence > DOUBTFUL, len(r.order)), default=None)
