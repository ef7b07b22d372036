"""What a plan asks of a fit, whether `TableEncoder` makes it or the models of `init` do."""

from typing import Any

from bertsort_sql.dictionary.time.clock import is_no_time
from bertsort_sql.errors import SettingsError
from bertsort_sql.plan.clocks import calendar_parts, holds_date_keys
from bertsort_sql.plan.roles import Plan, Role
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS
from bertsort_sql.tables.manifest import FittedColumn


def check_delay(plan: Plan, label_delay: object) -> None:
    if is_no_time(label_delay) or not plan.target:
        return
    if not (time := plan.folds.time):
        raise SettingsError("label_delay needs `time`, the column that it is counted from.")
    if time in plan.facts and holds_date_keys(plan.facts[time]):
        raise SettingsError(
            f"'{time}' holds dates as numbers, such as 20240131, to which label_delay cannot be "
            "added. Cast it to a date."
        )


def weights_settings(plan: Plan, label_delay: object) -> dict[str, Any]:
    """All but the target and the fold key, which need not be columns of the table."""
    numbers = [plan.facts[name] for name in plan.having(Role.NUMBER) + plan.having(Role.BOOLEAN)]
    split, has_dates = plan.split, any(each.kind in TIME_KINDS for each in plan.facts.values())
    settings = {
        "ids": plan.having(Role.ID),
        "crosses": "auto",
        # With no network, side features only show which IDs add nothing to them. A fit refuses
        # text and infinities there, though they may pass as numbers.
        "numeric": [
            each.name
            for each in numbers
            if each.name and each.kind in (*NUMBER_KINDS, "boolean") and not each.has_huge_numbers
        ],
        "nominal": [name for name in plan.having(Role.SCALE) + plan.having(Role.FLAGS) if name],
        "network": False,
        "drop_redundant": True,
        "time": plan.folds.time,
        "label_delay": None if is_no_time(label_delay) else label_delay,
        # Its advice is to make one of them the clock, which the plan has ruled out.
        "warn_of_bursts": False if has_dates and not plan.folds.time else None,
        "warn_of_null_targets": False,  # those are the rows to score
        "where": split and f"{identifier(split.column)} = {split.value_sql}",
    }
    return {name: it for name, it in settings.items() if it is not None}


def tick_box_arguments(plan: Plan) -> dict[str, dict[str, Any]]:
    """`tick_boxes`, as the macros take it."""
    boxes = plan.boxes.items()
    return {name: {"choices": list(it.choices), "joints": it.joints} for name, it in boxes}


def fitted_column(plan: Plan, name: str, sql_type: str) -> FittedColumn:
    role, reason = plan.choices[name]
    column = FittedColumn(name=name, role=role, reason=reason, sql_type=sql_type)
    if role is Role.TIME:
        column.parts = calendar_parts(plan.facts[name], is_clock=name == plan.folds.time)
        column.zone = "UTC" if plan.facts[name].kind == "zoned" else None
    elif role is Role.TICK_BOXES:
        column.choices, column.joints = list(plan.boxes[name].choices), plan.boxes[name].joints
    return column
