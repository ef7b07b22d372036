"""Finds the column that has a value for each row, and says nothing else of it."""

import re

import numpy as np

from bertsort_sql.plan.clocks import holds_times, looks_like_dates
from bertsort_sql.plan.facts import Facts, snake_case
from bertsort_sql.plan.neighbours import Neighbours
from bertsort_sql.plan.outcomes import Outcomes
from bertsort_sql.support.progress import warn

_SPARSEST_KEY = 10  # numbers for each row
_NAME_OF_A_RANK = re.compile("(^|_)rank(ing)?(_|$)")
_MUCH_FOR_A_KEY = 0.1  # as a fraction of the target


def find_key(columns: list[Facts], first_name: str, outcomes: Outcomes | None) -> str | None:
    for column in columns:
        if not column.may_be_a_key or holds_times(column) or looks_like_dates(column):
            continue
        if column.is_called_an_id:
            return column.name
        if column.name == first_name and _counts_rows(column):
            if outcomes and column.kind == "integer":
                _warn_if_it_predicts(column, outcomes)
            return column.name
    return None


def _counts_rows(column: Facts) -> bool:
    """Amounts too may all differ, but only over a far wider range."""
    if _NAME_OF_A_RANK.search(snake_case(column.name)):
        return False
    return column.kind == "text" or np.ptp(column.values) < _SPARSEST_KEY * column.n_rows


def _warn_if_it_predicts(key: Facts, outcomes: Outcomes) -> None:
    """It stays out, since the rows may have been sorted by the target before they were numbered."""
    neighbours = Neighbours(*outcomes.beside(key, with_copies=False), True, outcomes.are_numbers)
    if neighbours.clearly_explain(_MUCH_FOR_A_KEY):
        warn(
            f"'{key.name}' is taken for the key and gives no feature, though it explains "
            f"{neighbours.explained:.0%} of '{outcomes.target.name}'. If it measures something, "
            "give it the role 'number', or move it out of the first column"
        )
