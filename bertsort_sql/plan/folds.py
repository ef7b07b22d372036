"""What a row's fold goes by, so that no row sees its own outcome or a later one."""

from typing import Literal

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.plan.clocks import choose_clock, holds_times
from bertsort_sql.plan.facts import Facts
from bertsort_sql.plan.leaks import has_copies
from bertsort_sql.plan.roles import Folds

_LARGEST_GROUP = 100  # rows, on average

Clock = str | Literal[False] | None  # a column; that there is none; or that it is to be found


def choose_folds(
    features: list[Facts],
    giveaways: list[Facts],
    target: Facts,
    given: Facts | None,
    key: str | None,
    clock: Clock,
) -> Folds:
    """`given` is the user's fold key, and `key` the table's own."""
    if clock is None and given and holds_times(given):
        return Folds(time=given.name)
    time = choose_clock(features) if clock is None else clock or None
    if given:
        return Folds(time, key=given.name)
    # Folds that split such a group would leak its outcome through every other ID.
    group = next((column.name for column in giveaways if _has_small_groups(column)), None)
    # Copies of a row may each have been given a key of their own.
    if time or group or has_copies(features, target):
        return Folds(time, group=group)
    return Folds(key=key)


def _has_small_groups(column: Facts) -> bool:
    may_name_them = column.kind == "text" or column.is_called_an_id
    is_many = column.n_distinct > max(MOST_FLAGS, column.n_rows / _LARGEST_GROUP)
    return may_name_them and is_many and column.n_distinct < column.n_filled == column.n_rows
