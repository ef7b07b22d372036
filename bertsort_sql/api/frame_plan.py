"""Has the planner look at a frame, and at what is given beside it."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from bertsort_sql.api.column_clues import is_source_of
from bertsort_sql.api.declared_order import doubt_the_alphabet
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.lookup_request import request_for, settings_in, source_of, warn_of_unsure
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.training_table import BesideX
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.request import find_name
from bertsort_sql.plan import DuckDbTable, Plan, Role, plan_table
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of, value_type
from bertsort_sql.sources.embedded_duckdb import connect
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of

_Y, _GROUPS = "(y)", "(groups)"  # their names in a plan, where they are no columns of X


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
        target = target or _source_of(y, getattr(beside.y, "name", None), free) or _Y
        arrays[target] = y
    if beside.groups is not None:
        if fold_key:
            raise SettingsError(f"Both `groups` and the fold_key '{fold_key}' are given. Pass one.")
        groups = decoded(frame.beside(beside.groups, "groups"))
        if not (fold_key := _equal_column(groups, arrays)):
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
            in_full=True,
        )
    warn_of_unsure(plan.lookup, settings)
    if "enum_order" not in given.orderings:
        for name in (name for name in declared if plan.choices[name].role is Role.SCALE):
            doubt_the_alphabet(Distinct.of(arrays[name], name).texts, name, settings)
    return plan, arrays


def _check_names(names: list[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise DataError(f"X has the columns '{other}' and '{name}', alike to SQL. Rename one.")


def _source_of(y: pa.Array, own_name: Any, arrays: Mapping[str, pa.Array]) -> str | None:
    """The target, if it was left in X. In another form it is left to the search for giveaways."""
    namesake = find_name(own_name, arrays) if isinstance(own_name, str) else None
    if namesake and is_source_of(decoded(arrays[namesake]), y):
        return namesake
    return _equal_column(y, arrays)


def _equal_column(values: pa.Array, arrays: Mapping[str, pa.Array]) -> str | None:
    def plain(array: pa.Array) -> pa.Array:
        is_text = sql_type_of(array.type) == "VARCHAR"  # of which Arrow has two kinds
        return array.cast(pa.large_string()) if is_text else array

    wanted = plain(values)
    return next((name for name, it in arrays.items() if plain(decoded(it)).equals(wanted)), None)


def _is_categorical_number(array: pa.Array) -> bool:
    is_number = kind_of(sql_type_of(value_type(array))) in NUMBER_KINDS
    return is_number and pa.types.is_dictionary(array.type)
