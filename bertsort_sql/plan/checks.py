"""Refuses a target, a clock or a role that cannot serve."""

from collections import defaultdict
from collections.abc import Mapping

from bertsort_sql.dictionary.rows.checks import MAX_CLASSES
from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.lookup import FitRequest
from bertsort_sql.ordering import caseless_key
from bertsort_sql.plan.clocks import times_with_offsets
from bertsort_sql.plan.facts import Facts, distinct_texts
from bertsort_sql.plan.features import has_decimals
from bertsort_sql.plan.roles import Role
from bertsort_sql.plan.table import Table
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import TIME_KINDS


def check_target(name: str, target: Facts | None, table: Table) -> None:
    if target is None or target.kind in TIME_KINDS:
        raise DataError(f"The target '{name}' must hold numbers, true and false, or classes.")
    if target.n_distinct < 2:
        raise DataError(f"The target '{name}' has fewer than two values. Choose another.")
    if target.kind != "text":
        return
    numbers = [text for text in target.texts if kind_of_cells([text]) == "numbers"]
    are_amounts = len(numbers) > MOST_FLAGS or has_decimals(numbers)
    if are_amounts and 2 * len(numbers) > len(target.texts):
        raise DataError(
            f"The target '{name}' holds numbers as text, which would be learned as classes. Write "
            "them plainly and alike, as in 1234.5, and leave a missing one empty."
        )
    if target.n_distinct > MAX_CLASSES:
        raise DataError(
            f"The target '{name}' is text with {target.n_distinct:,} values, and the limit is "
            f"{MAX_CLASSES} classes. Group them first."
        )
    _check_spellings(name, distinct_texts(table, target))


def check_clock(clock: Facts | None) -> None:
    if clock and (held := times_with_offsets(clock)):
        raise DataError(f"'{clock.name}' holds {held}. Cast them to timestamps in UTC.")


def check_orders(roles: Mapping[str, Role], search: FitRequest) -> None:
    for name, role in roles.items():
        said = search.instructions(name)
        is_ordered = said.override or said.reverse or name in search.scale_members()
        if is_ordered and role not in (Role.SCALE, Role.LEFT_OUT):
            raise SettingsError(
                f"'{name}' has the role '{role}', so the order that `orderings` gives it would be "
                "ignored. Remove one of the two."
            )


def _check_spellings(name: str, classes: list[str]) -> None:
    if not all(map(str.strip, classes)):
        raise DataError(
            f"The target '{name}' holds blank text, which would be learned as a class. Make it a "
            "missing value, or give that class a name."
        )
    spellings = defaultdict(list)
    for text in classes:
        spellings[caseless_key(text)].append(repr(text))
    if alike := [" and ".join(texts) for texts in spellings.values() if texts[1:]]:
        warn(
            f"the target '{name}' has {len(classes)} classes, since {alike[0]} count as different "
            "ones. If they are the same, spell each class one way"
        )
