"""Finds the whole numbers that name things, under a name that does not end as an ID's does."""

import re

import numpy as np
import pandas as pd

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.plan.clocks import holds_times
from bertsort_sql.plan.facts import Facts, snake_case
from bertsort_sql.plan.outcomes import Outcomes
from bertsort_sql.support.sql_types import NUMBER_KINDS

# In the singular, none of these is a count or an amount.
_NAME_OF_A_THING = re.compile(
    "(customer|cust|client|user|member|patient|student|employee|vendor|supplier|merchant|seller"
    "|buyer|item|article|product|store|shop)_?(id|no|nr|nbr|num|number)?"
    "|(account|invoice|order|session)_?(id|no|nr|nbr|num|number)"
)
_LEAST_EFFECT = 0.05  # as a fraction of the target's variance
_NO_LUCK, _MAYBE_LUCK = 1e-6, 0.005
_STRETCHES = 10


def is_id(column: Facts, outcomes: Outcomes | None) -> bool:
    if column.kind not in NUMBER_KINDS or column.n_distinct <= MOST_FLAGS:
        return False
    is_named = _NAME_OF_A_THING.fullmatch(snake_case(column.name))
    recurs = 2 * column.n_distinct <= column.n_filled
    if not (is_named or recurs) or (column.values % 1).any() or holds_times(column):
        return False
    return bool(is_named or (outcomes and _acts_so(column, outcomes)))


def _acts_so(column: Facts, outcomes: Outcomes) -> bool:
    """Whether equal values have like targets, though near ones do not."""
    values, known = outcomes.beside(column, with_copies=False)
    targets = known.rank() if outcomes.are_numbers else known.isin(known.mode()[:1]).astype(float)
    effect, chance = _effect_of(values, targets)
    if not (effect >= _LEAST_EFFECT and chance < _NO_LUCK):
        return False
    means = targets.groupby(values).mean()
    places = np.arange(len(means))
    runs = places // 2, places * _STRETCHES // len(means)
    return all(_effect_of(each, means)[1] > _MAYBE_LUCK for each in runs)


def _effect_of(groups: pd.Series | np.ndarray, values: pd.Series) -> tuple[float, float]:
    """The fraction of the variance that the groups explain, and the chance of so much by luck."""
    from scipy.special import fdtrc  # slow to import, and seldom needed

    grouped = values.groupby(groups)
    errors = (values - grouped.transform("mean")).dropna()
    n_between, n_within = grouped.ngroups - 1, len(errors) - grouped.ngroups
    variance = values[errors.index].var()
    if min(n_between, n_within) < 1 or not variance:
        return 0.0, 1.0
    left = max((errors**2).sum() / n_within / variance, 1e-12)
    ratio = 1 + (1 / left - 1) * (len(errors) - 1) / n_between
    return 1 - left, fdtrc(n_between, n_within, max(ratio, 0))
