"""When a batch has far more unseen IDs than its fit had reason to expect.

A new row's ID is unseen about as often as a fitted row's ID was seen only once (Good and Turing's
estimate), and `n_rows` tells that of any stored table. The macros apply the same constants.
"""

# A batch may have this fraction of the known rows that were expected, less this many times their
# square root. So a batch of under ten rows is never named.
LEAST_KNOWN_FRACTION = 2 / 3
KNOWN_MARGIN = 2


def has_too_few_known(rows: float, unseen_rows: float, expected_fraction: float) -> bool:
    expected_known = rows * (1 - expected_fraction)
    least_known = LEAST_KNOWN_FRACTION * expected_known - KNOWN_MARGIN * expected_known**0.5
    return rows - unseen_rows < least_known


def unseen_ids_warning(
    column: str, *, rows: int, unseen_rows: int, fitted_rows: int, ids_seen_once: int
) -> str | None:
    """What to say of one column of a batch. None on an ordinary night."""
    expected_fraction = ids_seen_once / fitted_rows if fitted_rows else 1
    if not has_too_few_known(rows, unseen_rows, expected_fraction):
        return None
    return (
        f"{unseen_rows} of {rows} rows have an ID in '{column}' that the fit never saw, where "
        f"about {round(rows * expected_fraction)} were expected. Check that the IDs are written as "
        "they were at the fit, or refit."
    )
