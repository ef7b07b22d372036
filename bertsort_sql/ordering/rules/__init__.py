"""Orders that are read from the values, with no model."""

from collections.abc import Sequence

from bertsort_sql.ordering.rules.calendars import read_calendar
from bertsort_sql.ordering.rules.codes import read_marks, read_numbered_codes, read_standard_codes
from bertsort_sql.ordering.rules.quantities import read_quantities
from bertsort_sql.ordering.rules.reading import Reading

# The more particular come first: "2XL" and "Q1 2020" hold numbers too.
_READERS = (read_calendar, read_standard_codes, read_marks, read_numbered_codes, read_quantities)


def read_order(labels: Sequence[str]) -> Reading | None:
    """The first reading of all the labels, else the fullest that covers at least half."""
    partial = []
    for reader in _READERS:
        reading = reader(labels)
        if reading and len(reading.order) == len(labels):
            return reading
        if reading and len(reading.order) >= max(2, len(labels) / 2):
            partial.append(reading)
    return max(partial, key=lambda reading: len(reading.order), default=None)
