"""Years in two digits, and the reading of anything that is keyed by its year."""

import re
from collections.abc import Mapping, Sequence

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, by_keys

Key = tuple[float, ...]  # a year, or 0 for none, and then the place within it


def full_year(year: int) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    return year if year > 99 else year + (1900 if year >= 69 else 2000)


def by_date(keys: Mapping[int, Key], labels: Sequence[str], is_clear: bool) -> Reading | None:
    if len(keys) < 2:
        return None
    # Beside "72" and "88", "65" is hardly 2065.
    years = [key[0] for key in keys.values() if key[0]] or [0]
    if max(years) > 2030 and max(years) - min(years) > 30:
        is_clear &= any(re.search(r"\d{4}", labels[i]) for i in keys)
    return by_keys(keys, "calendar", CLEAR if is_clear else AMBIGUOUS)


def read_decades(labels: Sequence[str]) -> Reading | None:
    """Two-digit decades that cross 2000. Without "00s", they may as well be ages."""
    found = [re.fullmatch(r"'?(\d0)'?s", fold(label)) for label in labels]
    decades = {i: int(decade[1]) for i, decade in enumerate(found) if decade}
    keys = {i: (year + (2000 if year <= 20 else 1900),) for i, year in decades.items()}
    return by_date(keys, labels, is_clear=True) if 0 in decades.values() else None
