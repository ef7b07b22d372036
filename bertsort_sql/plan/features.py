"""The role of a column that may be a feature, from its facts and from the search for scales."""

import re
from collections.abc import Iterable
from itertools import islice

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.ordering.labels.patterns import CURRENCY_SIGNS
from bertsort_sql.plan.clocks import is_text_of_times, looks_like_dates, times_with_offsets
from bertsort_sql.plan.facts import Facts
from bertsort_sql.plan.roles import Choice, Folds, Role
from bertsort_sql.plan.tick_boxes import count_choices
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS

_MOST_LEVELS_FOR_SOME_FLAGS = 100
_NEARLY_ALL = 0.98
_MOST_WORDS = 3
_SIGN = re.compile(f"[%{CURRENCY_SIGNS}]")
_ROWS_OF_A_REGULAR = 5


def choose_feature(
    column: Facts,
    searched: ColumnSummary | None,
    is_given_id: bool,
    folds: Folds,
    has_target: bool,
) -> Choice:
    n_values = f"{column.n_distinct:,} value{'s' * (column.n_distinct != 1)}"
    if searched and not searched.is_passed_over:
        return as_scale(searched)
    if column.n_levels < 2:
        return Choice(Role.UNUSABLE, "the same in every row" if column.n_filled else "empty")
    if not is_given_id:
        if is_text_of_times(column):
            return Choice(Role.TIME, "a date or a time, as text")
        if choice := _as_no_category(column):
            return choice
        if n_choices := count_choices(column):
            return Choice(Role.TICK_BOXES, f"ticks some of {n_choices} boxes")
        if column.n_distinct <= MOST_FLAGS and not 2 < column.n_distinct == column.n_filled:
            doubt = ", though it may be a scale" if searched and searched.is_near_miss else ""
            return Choice(Role.FLAGS, f"{n_values}, and no order was found{doubt}")
        if 2 * column.n_distinct > column.n_filled and not _has_regulars(column):
            return Choice(Role.UNUSABLE, f"{n_values} in {column.n_filled:,} rows: few recur")
    if column.name in (folds.key, folds.time):
        return Choice(Role.FOLD_KEY, "the fold key")
    if column.n_distinct <= _MOST_LEVELS_FOR_SOME_FLAGS and (not has_target or _flags_do(column)):
        return Choice(Role.FLAGS, f"{n_values}; the {MOST_FLAGS} commonest get flags")
    if has_target:
        return Choice(Role.ID, f"{n_values} that recur")
    return Choice(Role.NEEDS_TARGET, n_values)


def as_scale(fitted: ColumnSummary) -> Choice:
    order = " < ".join(step.label for step in fitted.steps)
    return Choice(Role.SCALE, order + ("" if fitted.is_confident else " (unsure)"))


def has_decimals(texts: Iterable[str]) -> bool:
    return any(re.search(r"\d[.,]\d", text) for text in texts)


def _flags_do(column: Facts) -> bool:
    """Whether they name nearly every row's level, which a weight that is switched off would not."""
    counts = column.values.value_counts()
    return not column.is_called_an_id and counts.head(MOST_FLAGS).sum() > _NEARLY_ALL * counts.sum()


def _has_regulars(column: Facts) -> bool:
    """Whether many rows are of values that come often, however long the tail of the others is."""
    counts = column.values.value_counts()
    regulars = counts[counts >= _ROWS_OF_A_REGULAR].iloc[1:]  # the first may stand for "none"
    return bool(10 * regulars.sum() > counts.sum())


def _as_no_category(column: Facts) -> Choice | None:
    if column.kind in NUMBER_KINDS:
        return None if column.is_called_an_id else Choice(Role.NUMBER, "a number")
    if column.kind in TIME_KINDS:
        return Choice(Role.TIME, "a date or a time")
    if column.kind == "boolean":
        return Choice(Role.BOOLEAN, "true or false")
    if looks_like_dates(column):
        return Choice(Role.MISTYPED, times_with_offsets(column) or "dates as text")
    return Choice(Role.MISTYPED, "numbers as text") if _are_amounts(column) else None


def _are_amounts(column: Facts) -> bool:
    """A few words may stand for "unknown" among them. Digits that recur mostly name things."""
    texts = column.texts
    if has_signs := len(texts) > MOST_FLAGS and len({*_SIGN.findall("".join(texts))}) == 1:
        texts = {_SIGN.sub("", text) for text in texts}
    words = set(islice((it for it in texts if kind_of_cells([it]) != "numbers"), _MOST_WORDS + 1))
    numbers = texts - words
    if len(words) > _MOST_WORDS or len(numbers) <= len(words):
        return False
    few_recur = len(numbers) > MOST_FLAGS and 2 * column.n_distinct > column.n_filled
    return has_signs or has_decimals(numbers) or (few_recur and not column.is_called_an_id)
