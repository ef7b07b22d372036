"""Finds the columns that name groups of rows with one outcome, such as an order or a patient.

Folds that split such a group would leak its outcome through every other ID. A customer or a
product may explain as much, but its rows differ, and lie apart in time and in the table.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.plan.clocks import holds_times, looks_like_dates
from bertsort_sql.plan.facts import Facts, first_rows, sampled_by_value, snake_case
from bertsort_sql.plan.leaks import LINES_OF_AN_ORDER, SUSPECT, Finding
from bertsort_sql.plan.neighbours import Neighbours
from bertsort_sql.plan.outcomes import Outcomes
from bertsort_sql.plan.table import Table

_FEWEST_GROUPS = 10
_PLACEHOLDERS = 3  # so many of the commonest values may stand for "none", as 0 and "" do
LARGEST_EVENT = 30  # rows, on average
MUCH, MUCH_FOR_AN_EVENT = 0.5, 0.2  # fractions of the target that a column explains
_ENOUGH_REPEATS = 500  # in a sample
_NUMBERED = "(.*_)?({})_?(id|no|nr|nbr|num|number|key|code|uuid|name)?"
_PRODUCTS = "product|item|article|sku"
_NAME_OF_A_PRODUCT = re.compile(_NUMBERED.format(_PRODUCTS))
_NAME_OF_WHAT_LASTS = re.compile(
    _NUMBERED.format(f"{_PRODUCTS}|customer|client|user|member|vendor|supplier|seller|store|shop")
)
_NAME_OF_AN_EVENT = re.compile(
    _NUMBERED.format("order|invoice|receipt|basket|transaction|booking|session|visit|claim|trip")
)
_QUESTION = "Will new rows have its values? If not, make it the fold key."


@dataclass(frozen=True)
class GroupSearch:
    table: Table
    outcomes: Outcomes
    clock: Facts | None
    named_by_user: Collection[str]  # as IDs or as the fold key

    def revise(self, columns: list[Facts], found: Mapping[str, Finding]) -> dict[str, Finding]:
        """What `leaks.py` found, with a second look at each column that may name groups."""
        revised = {c.name: self._judge(c, found[c.name]) for c in columns if _may_name_groups(c)}
        return {**found, **revised}

    def _judge(self, column: Facts, found: Finding) -> Finding:
        if _marks_an_outcome(*self.outcomes.beside(column, with_copies=True)):
            return found
        rows = self._rows_in_groups(column)
        distinct = rows[~rows["is_copy"]]
        pairs = Neighbours(distinct["value"], distinct["target"], False, self.outcomes.are_numbers)
        if pairs.say_too_little:
            # The rows of a group may all be copies, or the sample may lack a rare class.
            has_outcomes = rows["target"].nunique() > 1 or not placeholders(column).any()
            return found._replace(is_group=found.is_leak and has_outcomes and not rows.empty)
        is_settled = pairs.settled >= SUSPECT
        if holds_times(column) or looks_like_dates(column):
            return found._replace(is_group=is_settled)

        name, target = snake_case(column.name), self.outcomes.target
        evidence = f"it explains {pairs.explained:.0%} of '{target.name}' alone"
        may_be_a_price = self.outcomes.are_numbers and target.n_distinct > MOST_FLAGS
        if is_settled and not (may_be_a_price and _NAME_OF_A_PRODUCT.fullmatch(name)):
            return Finding(evidence, is_leak=True, is_group=True)
        is_strong, is_event = pairs.explained >= SUSPECT, is_named_for_an_event(column)
        if not (is_strong or pairs.clearly_explain(MUCH_FOR_AN_EVENT if is_event else MUCH)):
            return found

        size = _rows_of_a_value(column)
        are_together = (is_event and size <= LARGEST_EVENT) or self._are_together(column, rows)
        # Rows that lie apart in the table may only have been shuffled.
        lasts = not are_together and bool(self.clock or is_named_for_what_lasts(column))
        is_few = size < LINES_OF_AN_ORDER
        if is_strong and not lasts and (is_few or pairs.mostly_agree_exactly):
            return Finding(evidence, is_leak=True, is_group=True)
        if are_together and size <= LARGEST_EVENT and column.name not in self.named_by_user:
            evidence += ", and its rows belong together, as the lines of an order do"
            return Finding(evidence, is_leak=True, is_group=True)
        if found.is_leak and not found.may_be_a_cause:
            return found
        is_in_doubt = is_strong or are_together or (is_few and not self.clock)
        return Finding(evidence, question=_QUESTION) if is_in_doubt else found

    def _rows_in_groups(self, column: Facts) -> pd.DataFrame:
        """Sampled rows whose value is another row's too, and no placeholder."""
        read = {"value": column, "target": self.outcomes.target}
        read |= {"time": self.clock} if self.clock else {}
        rows = pd.DataFrame({part: each.values for part, each in read.items()})
        rows = rows.assign(is_copy=self.outcomes.is_copy)[~placeholders(column)]
        # A sample of a large table seldom holds two lines of one order.
        is_thin = rows["value"].duplicated().sum() < _ENOUGH_REPEATS
        if is_thin and len(column.sample) < column.n_rows and _rows_of_a_value(column) > 1.02:
            whole = sampled_by_value(self.table, list(read.values()))
            rows = pd.DataFrame({part: each.values for part, each in zip(read, whole, strict=True)})
            rows = rows.assign(is_copy=False)[~placeholders(whole[0])]
        rows = rows.dropna(subset=["value", "target"])
        return rows[rows["value"].duplicated(keep=False)]

    def _are_together(self, column: Facts, rows: pd.DataFrame) -> bool:
        """Whether each value's rows are close in time or, with no clock, in one run."""
        if self.clock:
            dated = rows.dropna()
            times = pd.Series(pd.factorize(dated["time"], sort=True)[0])
            return bool(Neighbours(dated["value"], times, False, True).explained >= SUSPECT)
        values = first_rows(self.table, [column])[0].values
        values = values[values.notna() & ~values.isin(column.values[placeholders(column)])]
        return stand_in_runs(values, _rows_of_a_value(column))


def is_named_for_an_event(column: Facts) -> bool:
    return bool(_NAME_OF_AN_EVENT.fullmatch(snake_case(column.name)))


def is_named_for_what_lasts(column: Facts) -> bool:
    return bool(_NAME_OF_WHAT_LASTS.fullmatch(snake_case(column.name)))


def stand_in_runs(values: pd.Series, rows_of_a_value: float) -> bool:
    n_runs = values.ne(values.shift()).sum()
    return bool(len(values) - n_runs > 0.8 * n_runs * (rows_of_a_value - 1))


def lies_within(inner: Facts, outer: Facts) -> bool:
    """Whether folds by `outer` keep nearly all the groups of `inner` whole."""
    is_named = inner.values.notna() & ~placeholders(inner)
    n_parts = outer.values[is_named].groupby(inner.values[is_named]).nunique(dropna=False)
    return bool((n_parts - 1).sum() <= (1 - SUSPECT) * (is_named.sum() - len(n_parts)) / 2)


def has_unnamed_rows(group: Facts) -> bool:
    """Whether some rows have no value, blank text, or a placeholder."""
    return group.n_filled < group.n_rows or (placeholders(group) | group.values.eq("")).any()


def _may_name_groups(column: Facts) -> bool:
    fewest = _FEWEST_GROUPS if column.is_called_an_id else MOST_FLAGS + 1
    if not fewest <= column.n_distinct < column.n_filled:
        return False
    return column.kind == "text" or column.is_called_an_id or holds_times(column)


def _marks_an_outcome(values: pd.Series, targets: pd.Series) -> bool:
    """As a reason for cancelling does. Folds by it would put a whole class into one."""
    levels = pd.Series(pd.factorize(values)[0], values.index)
    of_the_commonest = targets[levels.isin(levels.mode()[:1])]
    return 3 * len(of_the_commonest) > len(targets) and of_the_commonest.nunique() == 1


def placeholders(column: Facts) -> pd.Series:
    """Which rows of the sample have one of the few levels that are far commoner than the rest."""
    values = column.values
    counts = values.value_counts(dropna=False)
    usual = counts.iloc[_PLACEHOLDERS:].max()
    is_far_commoner = counts > max(2 * usual, LINES_OF_AN_ORDER)
    return values.isin(counts.index[is_far_commoner])


def _rows_of_a_value(column: Facts) -> float:
    """On average, over all the table's rows."""
    n_placeholders = (placeholders(column) & column.values.notna()).mean() * column.n_rows
    return (column.n_filled - n_placeholders) / column.n_distinct
