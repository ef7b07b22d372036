"""Sets aside the columns that are no features, searches the rest for scales, and gives roles."""

import re
from collections.abc import Collection, Mapping

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.lookup import FitRequest, LookupRow, fit_table
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.ordering import SortSettings
from bertsort_sql.plan.clocks import choose_clock, is_text_of_times
from bertsort_sql.plan.facts import Facts, gather_facts
from bertsort_sql.plan.features import as_scale, choose_feature, has_decimals
from bertsort_sql.plan.folds import Clock, choose_folds
from bertsort_sql.plan.leaks import find_giveaways, gives_away
from bertsort_sql.plan.roles import Choice, Folds, Plan, Role, Split
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import TIME_KINDS

_MOST_CLASSES = 100
_SPLIT = re.compile(r"(train(?:ing)?)|test(?:ing)?|val(?:id|idation)?|dev|eval|holdout", re.I)


def plan_table(
    table: Table,
    settings: SortSettings,
    search: FitRequest,
    target: str | None = None,
    ids: Collection[str] = (),
    fold_key: str | None = None,
    *,
    time: Clock = None,
    roles: Mapping[str, Role] = {},
    in_full: bool = False,
) -> Plan:
    """`search` is how to search for scales. Columns are named exactly as the table has them.

    `roles` are the user's, and hold whatever the values look like. `in_full` adds what `init` does
    not ask for: tick boxes, times in text, and a closer look for leaks.
    """
    if target and target in [*ids, fold_key]:
        raise SettingsError(f"'{target}' is the target, so it cannot be an ID or the fold key.")
    if target and target in [time, *roles]:
        raise SettingsError(f"'{target}' is the target, so it cannot have another role too.")
    facts = gather_facts(table, ids)
    if fold_key and (fold_key not in facts or facts[fold_key].n_distinct < 5):
        raise SettingsError(f"The fold key '{fold_key}' needs at least 5 values, for 5 folds.")
    nested = Choice(Role.UNUSABLE, "not of a simple type")
    choices = {name: nested for name in table.types if name not in facts}
    for name, role in roles.items():
        if name in choices and role is not Role.LEFT_OUT:
            raise SettingsError(f"'{name}' is {table.types[name]}, so it cannot be a feature.")
        choices[name] = Choice(role, "as you asked")

    def undecided() -> list[Facts]:
        return [column for name, column in facts.items() if name not in choices]

    giveaways, whole = {}, table if in_full else None
    if target:
        _check_target(target, facts.get(target))
        choices[target] = Choice(Role.TARGET, "the target")
        giveaways = find_giveaways(undecided(), facts[target], fold_key or time or None, whole)
        choices |= giveaways
    if (key := _find_key(undecided(), next(iter(table.types)))) is not None:
        choices[key] = Choice(Role.KEY, "the key: each row has its own")
    if split := _find_split(undecided()):
        where = f"{split.column} = '{split.training_value}'"
        reason = f"the split: weights and counts are fitted where {where}"
        choices[split.column] = Choice(Role.SPLIT, reason)
    folds = Folds(time or None)
    if target:
        # Whatever its role, a column may tell when a row happened, or which rows share an outcome.
        told = [c for c in facts.values() if roles.get(c.name) not in (None, Role.FOLD_KEY)]
        leaking, features = [facts[name] for name in giveaways], undecided()
        for each in told:
            leaks = roles[each.name] is not Role.ID and gives_away(each, facts[target], whole)
            (leaking if leaks else features).append(each)
        if in_full:
            time = (choose_clock(features) or False) if time is None else time
            features = [column for column in features if not _may_be_a_key(column)]
        folds = choose_folds(features, leaking, facts[target], facts.get(fold_key or ""), key, time)

    scales = [name for name, role in roles.items() if role is Role.SCALE]
    ruled_out = {*choices, *ids, *search.not_scales}
    not_scales = [
        c.name
        for c in facts.values()
        if c.name not in scales
        and (c.name in ruled_out or _is_text_of_many_ids(c) or (in_full and is_text_of_times(c)))
    ]
    lookup, not_scales = _find_scales(table, settings, search, scales, not_scales)
    searched = {summary.name: summary for summary in summarise(lookup)}
    choices |= {name: as_scale(searched[name]) for name in scales if name in searched}
    for column in undecided():
        name = column.name
        choices[name] = choose_feature(
            column, searched.get(name), name in ids, folds, bool(target), in_full
        )
    in_order = {name: choices[name] for name in table.types}
    return Plan(in_order, facts, target, key, split, folds, lookup, not_scales)


def _check_target(name: str, target: Facts | None) -> None:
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
    if target.n_distinct > _MOST_CLASSES:
        raise DataError(
            f"The target '{name}' is text with {target.n_distinct:,} values, and the limit is "
            f"{_MOST_CLASSES} classes. Group them first."
        )


def _find_key(columns: list[Facts], first_name: str) -> str | None:
    for column in columns:
        if _may_be_a_key(column) and (column.name == first_name or column.is_called_an_id):
            return column.name
    return None


def _may_be_a_key(column: Facts) -> bool:
    # In a table of a few rows, the levels of a scale may each occur once.
    is_long_text = column.kind == "text" and column.n_distinct > MOST_FLAGS
    return column.n_distinct == column.n_rows > 1 and (column.kind == "integer" or is_long_text)


def _find_split(columns: list[Facts]) -> Split | None:
    """A column that parts the rows for training from those for tests."""
    for column in columns:
        labels = [_SPLIT.fullmatch(text) for text in column.texts]
        training = [label[1] for label in labels if label and label[1]]
        if len(labels) > 1 and all(labels) and len(training) == 1:
            return Split(column.name, training[0])
    return None


def _is_text_of_many_ids(column: Facts) -> bool:
    return column.kind == "text" and column.is_called_an_id and column.n_distinct > MOST_FLAGS


def _find_scales(
    table: Table,
    settings: SortSettings,
    search: FitRequest,
    scales: list[str],
    not_scales: list[str],
) -> tuple[list[LookupRow], list[str]]:
    """The lookup table, and the `not_scales` with which a later fit finds nothing to change."""
    # A column that has any instruction is fitted, however it looks.
    non_answers = {name: list[str]() for name in scales} | search.non_answers
    request = search.model_copy(update={"not_scales": not_scales, "non_answers": non_answers})
    lookup = fit_table(table.values, request, settings).rows
    # c1 to c40 can be sorted, and so can digits kept as text, but they mostly name things.
    serials = [
        column.name
        for column in summarise(lookup)
        if (column.methods == ["code"] and len(column.steps) > MOST_FLAGS)
        or (column.methods == ["quantity"] and all(step.label.isdecimal() for step in column.steps))
    ]
    serials = [name for name in serials if name not in scales]
    if serials:
        return _find_scales(table, settings, search, scales, not_scales + serials)
    return lookup, not_scales
