"""Finds a column that gives the target away by itself.

An honest cause may explain as much as a leak. It stays only if it has none of a leak's forms.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.plan.clocks import holds_times
from bertsort_sql.plan.facts import Facts, fixes_in_all_rows
from bertsort_sql.plan.neighbours import LEAST_EVIDENCE, Neighbours, disagreement
from bertsort_sql.plan.outcomes import Outcomes
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import NUMBER_KINDS

# Fractions of the target that a column explains.
SUSPECT, _TOO_MUCH_FOR_A_MEASURE = 0.9, 0.98
LINES_OF_AN_ORDER = 5  # with fewer rows each, values name events rather than customers
_LEAST_EVIDENCE_OF_ALL_ROWS = 20  # more than of a sample, since a rare class has every column asked
_MOST_COUNTED_CLASSES = 100
_SLIPS, _SLIPS_OF_A_SUSPECT = 0.05, 0.25  # as a fraction of those that chance would give
_NO_LUCK, _FEWEST_FILLED = 1e-6, 5


class Finding(NamedTuple):
    evidence: str = ""  # what is suspect about a column, if anything
    is_leak: bool = False
    may_be_a_cause: bool = False  # a leak only by the look of an order's lines
    is_group: bool = False  # the folds must keep the rows of each of its values together
    question: str = "Is it known before the target?"


def examine(column: Facts, outcomes: Outcomes, table: Table) -> Finding:
    found = _by_its_values(column, outcomes, table)
    if found.is_leak and not found.may_be_a_cause:
        return found
    late = _by_being_filled(column, outcomes, _SLIPS_OF_A_SUSPECT if found.evidence else _SLIPS)
    if not late.evidence:
        return found
    return late._replace(is_leak=late.is_leak or bool(found.evidence))


def is_date_of_outcomes(giveaway: Facts, outcomes: Outcomes) -> bool:
    """Whether each date's rows share an outcome, which the next date does not follow from."""
    if not holds_times(giveaway):
        return False
    dates, targets = outcomes.beside(giveaway, with_copies=True)
    is_first = ~dates.duplicated()
    by_date = Neighbours(dates[is_first], targets[is_first], True, outcomes.are_numbers)
    return not by_date.say_too_little and by_date.explained < SUSPECT / 2


def _by_its_values(column: Facts, outcomes: Outcomes, table: Table) -> Finding:
    target, is_number = outcomes.target, column.kind in NUMBER_KINDS
    has_order = not column.is_called_an_id and (is_number or holds_times(column))
    # Copies of a row are neighbours by any number, and agree.
    values, targets = outcomes.beside(column, with_copies=not has_order)
    neighbours = Neighbours(values, targets, has_order, outcomes.are_numbers)
    if neighbours.say_too_little:
        is_leak = _fixes_the_target(table, column, outcomes)
        return Finding(f"it explains 100% of '{target.name}' alone", True) if is_leak else Finding()
    is_band = outcomes.are_numbers and _is_a_band(values, targets)
    if neighbours.explained < SUSPECT:
        return Finding(f"its values are ranges of '{target.name}'", True) if is_band else Finding()

    evidence = f"it explains {neighbours.explained:.0%} of '{target.name}' alone"
    if is_band:
        return Finding(evidence, True)
    is_too_much = neighbours.explained >= _TOO_MUCH_FOR_A_MEASURE
    if is_number and has_order and (values.nunique() > MOST_FLAGS or (values % 1).any()):
        is_multiple = outcomes.are_numbers and _is_a_multiple(values, targets)
        return Finding(evidence, is_too_much or is_multiple)
    if holds_times(column):
        return Finding(evidence, is_too_much or neighbours.mostly_agree_exactly)
    is_few = column.n_filled < LINES_OF_AN_ORDER * column.n_distinct
    return Finding(evidence, is_few or neighbours.mostly_agree_exactly, may_be_a_cause=True)


def _by_being_filled(column: Facts, outcomes: Outcomes, slips: float) -> Finding:
    """Of a column that is empty or 0 until an outcome comes about, as a refund is."""
    values, targets = outcomes.beside(column, with_copies=False)
    counts = values.value_counts()
    # What most rows hold may stand for nothing, as "none" and 9999-12-31 do.
    blanks = [*counts.index[2 * counts > len(values)]] or [0, "", "false"]
    is_filled = values.notna() & ~values.isin(blanks)
    if not _FEWEST_FILLED <= (n_filled := is_filled.sum()) < len(values):
        return Finding()
    own, usual = targets[is_filled].mode()[0], targets.mode()[0]
    sides = {f"is {own}": targets == own}
    if 4 * (targets == usual).sum() > len(targets):
        sides[f"is not {usual}"] = targets != usual
    for words, has_it in sides.items():
        chance, n_slips = has_it.mean(), (is_filled & ~has_it).sum()
        if chance**n_filled > _NO_LUCK or n_slips > slips * n_filled * (1 - chance):
            continue
        # An honest sign may well rule a rare outcome out, or show a few of its cases.
        is_rare, is_of_most = chance < 0.6, 2 * n_filled > has_it.sum()
        if is_rare or is_of_most:
            evidence = f"it is empty, or all alike, except where '{outcomes.target.name}' {words}"
            return Finding(evidence, bool(is_rare and is_of_most and column.n_levels > 2))
    return Finding()


def _is_a_band(values: pd.Series, amounts: pd.Series) -> bool:
    """Whether the values were cut from the amounts. Those that a size sets come in clumps."""
    levels, distinct = pd.factorize(values, use_na_sentinel=False)
    n_changes = np.count_nonzero(np.diff(levels[np.argsort(amounts.to_numpy(), kind="stable")]))
    by_chance = (len(levels) - len(distinct)) * disagreement(pd.Series(levels))
    if n_changes >= len(distinct) or by_chance < LEAST_EVIDENCE:
        return False
    quantiles = amounts.groupby(levels).quantile(np.array([0.1, 0.25, 0.75, 0.9])).unstack()
    low, first, third, high = np.sort(quantiles.to_numpy(), axis=0).T
    widths = third - first
    return bool(np.mean(low[1:] - high[:-1] <= widths[1:] + widths[:-1]) >= 0.5)


def _is_a_multiple(values: pd.Series, amounts: pd.Series) -> bool:
    """Give or take some noise. A cause that is in proportion cannot be told from that."""
    errors = values - amounts * (values / amounts[amounts != 0]).median()
    spread = (values - values.median()).abs().mean()
    return bool(errors.abs().mean() <= spread * np.sqrt(1 - SUSPECT))


def _fixes_the_target(table: Table, column: Facts, outcomes: Outcomes) -> bool:
    """A sample may lack a rare class, or hold no two lines of one order. So all rows are asked."""
    target = outcomes.target
    if target.n_rows == len(target.sample):
        return column.sample.equals(target.sample)
    n_repeats = (column.n_rows - column.n_levels) * (target.n_filled / target.n_rows) ** 2
    chance = disagreement(outcomes.values)
    if n_repeats and target.n_distinct <= _MOST_COUNTED_CLASSES:
        outcome = table.engine.value_text(table.columns[target.name], target.kind)
        counts = table.select([outcome, f"count({outcome})"], "group by 1")
        chance = 1 - sum((int(n) / target.n_filled) ** 2 for _, n in counts)
    has_evidence = n_repeats * chance >= _LEAST_EVIDENCE_OF_ALL_ROWS
    return has_evidence and fixes_in_all_rows(table, column, target)
