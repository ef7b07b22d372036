"""What a row's fold goes by, so that no row sees its own outcome or a later one."""

from typing import Literal

from bertsort_sql.plan.clocks import holds_times
from bertsort_sql.plan.facts import Facts, fixes_in_all_rows
from bertsort_sql.plan.groups import has_unnamed_rows, lies_within
from bertsort_sql.plan.joint_groups import find_joint_group
from bertsort_sql.plan.roles import Folds
from bertsort_sql.plan.table import Table
from bertsort_sql.support.progress import warn

Clock = str | Literal[False] | None  # a column; that there is none; or that it is to be found


def choose_folds(
    table: Table, groups: list[Facts], time: str | None, given: Facts | None
) -> tuple[Folds, list[str]]:
    """The folds, and any doubts of them. `given` is the user's fold key."""

    def merit(outer: Facts) -> tuple[int, bool, int]:
        n_whole = sum(lies_within(inner, outer) for inner in groups)
        return n_whole, not holds_times(outer), -outer.n_distinct

    def can_serve(group: Facts) -> bool:
        """It takes the place of the user's key only if it keeps each of their groups whole."""
        if not given:
            return True
        is_coarser = group.n_distinct < given.n_distinct and not holds_times(group)
        return is_coarser and fixes_in_all_rows(table, given, group, with_nulls=True)

    if not (chosen := max(filter(can_serve, groups), key=merit, default=given)):
        return Folds(time), []
    doubts = [
        f"rows with one '{each.name}' share their outcome, but the folds go by '{chosen.name}', "
        "so they may see each other. Give a fold key that keeps the groups of both whole"
        for each in groups
        if not lies_within(each, chosen)
    ]
    if chosen is given:
        return Folds(time, key=chosen.name), doubts
    if has_unnamed_rows(chosen):
        doubts.append(
            f"'{chosen.name}' is missing in some rows, or has a stand-in such as 0. Those count "
            "as one group. Fill it in where such a row belongs with others, or it may see them"
        )
    return Folds(time, group=chosen.name), doubts


def with_a_joint_group(
    table: Table, target: Facts, folds: Folds, ids: list[Facts], honest: list[Facts]
) -> Folds:
    """For folds that no single column has set. `honest` are those that do not suggest a leak."""
    columns = {each.name: each for each in [*ids, *honest] if each.name != folds.time}
    partners = [each for each in columns.values() if 1 < each.n_levels < each.n_rows]
    if not (joint := find_joint_group(table, target, ids, partners, bool(folds.time))):
        return folds
    folds = Folds(folds.time, joint=joint)
    if set(joint) <= {each.name for each in ids}:  # whose cross then has nothing to learn
        warn(
            f"rows with one {folds.in_words} share their outcome, as copies or an order's lines "
            "do, so they never see each other. If new rows will have the same pairs, give a fold "
            "key that says which rows belong together"
        )
    return folds
