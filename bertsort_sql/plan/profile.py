"""What a plan asks of a profile, whether `TableEncoder` makes it or the macro `table_profile`."""

from statistics import median_low
from typing import Any

from bertsort_sql.plan.fitting import tick_box_arguments
from bertsort_sql.plan.roles import Plan, Role
from bertsort_sql.tables.manifest import FEATURE_ROLES


def profile_arguments(plan: Plan) -> dict[str, Any]:
    """The macro's, after the relation."""
    roles = {name: role.value for name, (role, _) in plan.choices.items() if role in FEATURE_ROLES}
    arguments = {
        "columns": roles,
        "time": plan.folds.time,
        "order_by": None if plan.folds.time else _order_without_a_clock(plan),
        "key": plan.key,
        "tick_boxes": tick_box_arguments(plan),
    }
    return {name: it for name, it in arguments.items() if it}


def _order_without_a_clock(plan: Plan) -> str | None:
    if plan.folds.key not in (None, plan.key):
        return plan.folds.key
    # With no target the plan has sought no clock. A row's own date is later than a birthday.
    dates = [plan.facts[name] for name in plan.having(Role.TIME) if not plan.target]
    if filled := [each for each in dates if each.n_filled == each.n_rows and each.texts]:
        return max(filled, key=lambda each: median_low(each.texts)).name
    # A key that is text says nothing of the order in which the rows came.
    return plan.key if plan.key and plan.facts[plan.key].kind == "integer" else None
