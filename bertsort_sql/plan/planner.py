"""Sets aside the columns that are no features, searches the rest for scales, and gives roles."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup import FitRequest, LookupRow, fit_table
from bertsort_sql.lookup.summary import ColumnSummary, summarise
from bertsort_sql.ordering import SortSettings
from bertsort_sql.plan.checks import check_clock, check_orders, check_target
from bertsort_sql.plan.clocks import choose_clock, fixes, holds_times, is_text_of_times
from bertsort_sql.plan.facts import Facts, distinct_texts, gather_facts
from bertsort_sql.plan.features import as_scale, choose_feature
from bertsort_sql.plan.folds import Clock, choose_folds, with_a_joint_group
from bertsort_sql.plan.groups import GroupSearch
from bertsort_sql.plan.keys import find_key
from bertsort_sql.plan.leaks import Finding, examine, is_date_of_outcomes
from bertsort_sql.plan.numbered_ids import is_id
from bertsort_sql.plan.outcomes import Outcomes
from bertsort_sql.plan.roles import Choice, Folds, Plan, Role
from bertsort_sql.plan.splits import find_split
from bertsort_sql.plan.table import Table
from bertsort_sql.plan.tick_boxes import boxes_of
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.manifest import FEATURE_ROLES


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
) -> Plan:
    """`search` is how to search for scales. Columns are named exactly as the table has them.

    `roles` are the user's, and hold whatever the values look like.
    """
    if target and target in [*ids, fold_key]:
        raise SettingsError(f"'{target}' is the target, so it cannot be an ID or the fold key.")
    if target and target in [time, *roles]:
        raise SettingsError(f"'{target}' is the target, so it cannot have another role too.")
    check_orders(roles, search)
    facts = gather_facts(table, ids)
    check_clock(facts.get(time or ""))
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

    outcomes = None
    if target:
        check_target(target, facts.get(target), table)
        choices[target] = Choice(Role.TARGET, "the target")
        outcomes = Outcomes.of(facts[target], [c for c in facts.values() if c.name != target])
    for name in (c.name for c in facts.values() if c.name != target and is_id(c, outcomes)):
        facts[name] = replace(facts[name], is_called_an_id=True)
    findings, folds, doubts = dict[str, Finding](), Folds(time or None), list[str]()
    if outcomes:
        findings, folds, doubts = _find_leaks(table, facts, outcomes, roles, ids, fold_key, time)
    for name, found in findings.items():
        if found.is_leak and name not in roles:
            role = Role.FOLD_KEY if name in (folds.key, folds.time) else Role.GIVEAWAY
            choices[name] = Choice(role, f"gives the target away: {found.evidence}")
    if (key := find_key(undecided(), next(iter(table.types)), outcomes)) is not None:
        choices[key] = Choice(Role.KEY, "the key: each row has its own")
    split, parts = find_split(undecided())
    choices |= parts
    if outcomes and key is not None and not any(folds):
        features = undecided() + [facts[name] for name in roles if name in facts]
        # Copies of a row may each have been given a key of their own.
        folds = folds if Outcomes.of(outcomes.target, features).has_copies else Folds(key=key)

    scales = [name for name, role in roles.items() if role is Role.SCALE]
    ruled_out = {*choices, *ids, *search.not_scales}
    not_scales = [
        c.name
        for c in facts.values()
        if c.name not in scales
        and (c.name in ruled_out or _is_text_of_many_ids(c) or is_text_of_times(c))
    ]
    lookup, not_scales = _find_scales(table, settings, search, scales, not_scales)
    searched = {summary.name: summary for summary in summarise(lookup)}
    choices |= {name: as_scale(searched[name]) for name in scales if name in searched}
    for column in undecided():
        name = column.name
        choices[name] = choose_feature(column, searched.get(name), name in ids, folds, bool(target))
    with_weights = [facts[name] for name, choice in choices.items() if choice.role is Role.ID]
    for doubt in doubts if with_weights else []:
        warn(doubt)
    clock = facts.get(folds.time or "")
    for column in (each for each in with_weights if clock and fixes(table, each, clock)):
        reason = f"each value has one '{folds.time}', so none has earlier rows to learn from"
        if column.name in (*ids, *roles):
            warn(
                f"'{column.name}' can get no weights: {reason}. If that is not when a row "
                "happened, set `time` to what is, or say that there is none"
            )
        else:
            choices[column.name] = Choice(Role.UNUSABLE, reason)
    if outcomes and not (fold_key or folds.group):
        honest = [facts[name] for name, found in findings.items() if not found.evidence]
        with_weights = [each for each in with_weights if choices[each.name].role is Role.ID]
        folds = with_a_joint_group(table, outcomes.target, folds, with_weights, honest)
    for name in (name for name in findings if name not in roles):
        _warn_of(name, findings[name], choices[name])
    in_order = {name: choices[name] for name in table.types}
    ticked = [name for name, choice in in_order.items() if choice.role is Role.TICK_BOXES]
    boxes = {name: boxes_of(name, distinct_texts(table, facts[name])) for name in ticked}
    return Plan(in_order, facts, target, key, split, folds, lookup, not_scales, boxes)


def _find_leaks(
    table: Table,
    facts: Mapping[str, Facts],
    outcomes: Outcomes,
    roles: Mapping[str, Role],
    ids: Collection[str],
    fold_key: str | None,
    time: Clock,
) -> tuple[dict[str, Finding], Folds, list[str]]:
    """What is suspect about each column, the folds that guard against it, and doubts of those."""
    # Whatever its role, a column may tell when a row happened, or which rows share an outcome.
    columns = [
        each
        for name, each in facts.items()
        if name != outcomes.target.name and roles.get(name) is not Role.FOLD_KEY
    ]
    suspects = [each for each in columns if roles.get(each.name) is not Role.ID]
    findings = {each.name: examine(each, outcomes, table) for each in suspects}
    if time is None and fold_key and holds_times(facts[fold_key]):
        time, fold_key = fold_key, None
    leaks = {name for name, found in findings.items() if found.is_leak}
    honest = [c for c in columns if c.name not in leaks or is_date_of_outcomes(c, outcomes)]
    # Even a clock that the folds are not to follow shows which rows came about at one time.
    clock, doubt = (time, None) if time else choose_clock(honest, table)
    doubts, time = ([doubt] if doubt else [], clock) if time is None else ([], time or None)

    search = GroupSearch(table, outcomes, facts.get(clock or ""), [*ids, fold_key or ""])
    findings = search.revise(suspects, findings)
    groups = [facts[name] for name, found in findings.items() if found.is_group and name != time]
    folds, more = choose_folds(table, groups, time, facts[fold_key] if fold_key else None)
    if folds.group and outcomes.has_copies_across(folds.group, columns):
        more.append(
            f"some rows are copies of others under another '{folds.group}', and so may see their "
            "own target. Drop the copies, or make them after encoding"
        )
    return findings, folds, doubts + more


def _warn_of(name: str, found: Finding, choice: Choice) -> None:
    if found.is_leak:
        is_needed = choice.role is Role.FOLD_KEY
        fate = "stays only as the fold key: train no model on it" if is_needed else "is left out"
        warn(f"'{name}' {choice.reason}. It {fate}")
    elif found.evidence and choice.role in FEATURE_ROLES:
        warn(f"'{name}' is kept, though {found.evidence}. {found.question}")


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
    serials = [it.name for it in summarise(lookup) if it.name not in scales and _names_things(it)]
    if serials:
        return _find_scales(table, settings, search, scales, not_scales + serials)
    return lookup, not_scales


def _names_things(column: ColumnSummary) -> bool:
    """c1 to c40 can be sorted, and so can digits kept as text, but they are seldom a scale."""
    are_words = all(step.label[:1].isalpha() for step in column.steps)
    is_guessed = are_words and not column.is_confident and "calendar" not in column.methods
    if len(column.steps) > MOST_FLAGS and (column.methods == ["code"] or is_guessed):
        return True
    return column.methods == ["quantity"] and all(step.label.isdecimal() for step in column.steps)
