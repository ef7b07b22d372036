"""Has the planner look at a frame, and at what is given beside it."""

import numpy as np
import pyarrow as pa

from bertsort_sql.api.column_clues import equal_column, target_among
from bertsort_sql.api.declared_order import doubt_the_alphabet
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.lookup_request import request_for, settings_in, source_of, warn_of_unsure
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.training_table import BesideX
from bertsort_sql.dictionary.rows.repeats import first_alike
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.plan import DuckDbTable, Plan, Role, plan_table
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of, value_type
from bertsort_sql.sources.embedded_duckdb import connect
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of

_GROUPS = "(groups)"  # their name in a plan, where they are no column of X


def plan_frame(
    frame: Frame, beside: BesideX, given: TableArguments
) -> tuple[Plan, dict[str, pa.Array]]:
    """The plan, and the columns that it speaks of."""
    arrays = {name: frame.column(at) for at, name in enumerate(frame.names)}
    _check_names(frame.names)
    target, fold_key, roles = given.target, given.fold_key, given.roles
    if beside.y is not None:
        y = decoded(frame.beside(beside.y, "y"))
        free = {name: array for name, array in arrays.items() if name not in roles}
        own_name = getattr(beside.y, "name", None)
        target = target or target_among(free, y, own_name) or _name_of_y(frame, own_name)
        arrays[target] = y
    if beside.groups is not None:
        if fold_key:
            raise SettingsError(f"Both `groups` and the fold_key '{fold_key}' are given. Pass one.")
        groups = decoded(frame.beside(beside.groups, "groups"))
        if not (fold_key := equal_column(arrays, groups)):
            fold_key, arrays[_GROUPS], roles = _GROUPS, groups, roles | {_GROUPS: Role.FOLD_KEY}
    if not target and (ids := [name for name, role in roles.items() if role is Role.ID]):
        raise SettingsError(f"'{ids[0]}' is an ID, whose weights need a target. Pass y.")

    request, settings = request_for(frame, given.of_a_search, []), settings_in(given.orderings)
    declared = [name for name in request.enum_order if name != target]
    request = request.model_copy(update={"enum_order": declared})
    with connect() as connection, progress_bar():
        # By position, since SQL cannot write every name.
        columns = {name: f"c{at}" for at, name in enumerate(arrays)}
        connection.register(
            "given", pa.table([*map(decoded, arrays.values())], [*columns.values()])
        )
        table = DuckDbTable(connection, "given", columns, source_of(arrays, request))
        table.categorical = [name for name, it in arrays.items() if _is_categorical_number(it)]
        plan = plan_table(
            table,
            settings,
            request,
            target,
            fold_key=fold_key if target else None,
            time=given.time,
            roles=roles,
        )
    warn_of_unsure(plan.lookup, settings)
    if plan.having(Role.ID):
        _warn_of_the_index(frame, plan, given)
    if "enum_order" not in given.orderings:
        for name in (name for name in declared if plan.choices[name].role is Role.SCALE):
            doubt_the_alphabet(Distinct.of(arrays[name], name).texts, name, settings)
    return plan, arrays


def joint_groups(plan: Plan, arrays: dict[str, pa.Array]) -> np.ndarray:
    """A number for each row, which is equal where the plan's `joint` columns all are."""
    return first_alike(Distinct.of(arrays[it], it, as_ids=True).places for it in plan.folds.joint)


def _name_of_y(frame: Frame, own_name: object) -> str:
    """As the user knows it, unless a column of X has that name."""
    name = own_name if isinstance(own_name, str) and own_name else "y"
    return f"({name})" if frame.find(name) else name


def _warn_of_the_index(frame: Frame, plan: Plan, given: TableArguments) -> None:
    has_groups = plan.folds.columns not in ((), (plan.key,))
    for name, are_times in frame.telling_labels().items():
        if are_times and given.time is None and not plan.folds.time:
            warn(
                "X's index holds times, which the plan does not look at, so a row may see later "
                "rows. Make it a column, with reset_index(), or pass time=False"
            )
        elif not (are_times or has_groups):
            warn(
                f"the plan does not look at X's index, '{name}'. If rows with one value of it "
                "share an outcome, they may see each other: pass it as `groups`"
            )


def _check_names(names: list[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise DataError(f"X has the columns '{other}' and '{name}', alike to SQL. Rename one.")


def _is_categorical_number(array: pa.Array) -> bool:
    is_number = kind_of(sql_type_of(value_type(array))) in NUMBER_KINDS
    return is_number and pa.types.is_dictionary(array.type)
