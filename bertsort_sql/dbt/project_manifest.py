"""The manifest of a dbt project's saved fit: its columns, from its tables and its models."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from bertsort_sql.dbt.fitted_nodes import FittedNodes, reachable
from bertsort_sql.dbt.meta import InputMeta, input_in_meta
from bertsort_sql.dbt.session import DbtSession
from bertsort_sql.encoding.whole_table import fitted_columns
from bertsort_sql.errors import DataError
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.manifest import FittedColumn, Manifest, Role

_PARTS = "bertsort_parts"  # the key of a model's meta that `parts_encode` writes
_CHANGES_FEATURES = re.compile(
    r"\b(scale|replace|normalize|null_code|unknown_code|non_answer_code|levels|max_levels|min_rows)"
    r"\s*=(?!=)"
)
# Where a column has several tables, the last of these kinds gives it its role.
_ROLES = {
    TableKind.COUNTS: Role.FLAGS,
    TableKind.ORDERINGS: Role.SCALE,
    **dict.fromkeys([TableKind.HISTORY, TableKind.MEANS, TableKind.WEIGHTS], Role.ID),
}


def inputs_among(dbt: DbtSession, names: Iterable[str]) -> dict[str, InputMeta]:
    """The input models that `init` wrote."""
    found = {name: input_in_meta(dbt.meta_of(name), name) for name in sorted(names)}
    return {name: meta for name, meta in found.items() if meta}


def manifest_of(
    dbt: DbtSession, nodes: FittedNodes, names: Collection[str], tables: Mapping[str, pa.Table]
) -> Manifest:
    """`names` are the nodes that the fit is of. Its features are yet to be listed."""
    inputs, columns = inputs_among(dbt, names), dict[str, FittedColumn]()
    frequencies = [
        name
        for name, table in tables.items()
        if kind_of_table(table.column_names) is TableKind.COUNTS
        and not any(nodes.calls(child, "one_hot_encode") for child in nodes.children(name))
    ]
    # A later source knows more of a column's role, and an earlier one more of its type.
    for column in [
        *(each for name, meta in inputs.items() for each in _of_input(dbt, name, meta)),
        *(each for name in sorted(names) for each in _with_parts(dbt, name)),
        *_of_tables(tables, frequencies),
    ]:
        first = columns.get(column.name.lower(), column)
        known = first.model_dump(include={"name", "sql_type", "heading"})
        columns[column.name.lower()] = column.model_copy(update=known)

    downstream = reachable(inputs, nodes.children)
    planned = reachable(downstream, nodes.parents)
    others = [name for name in tables if name not in planned] if inputs else []
    return Manifest(
        columns=list(columns.values()),
        suffixes={role: it for meta in inputs.values() for role, it in meta.suffixes.items()},
        frequencies=frequencies,
        plans=[*inputs, *others],
        unsaved=[
            each
            for model in sorted({it for name in tables for it in nodes.children(name)} & set(names))
            for each in _unsaved_arguments(nodes, model)
        ],
    )


def _unsaved_arguments(nodes: FittedNodes, name: str) -> list[str]:
    found = dict.fromkeys(_CHANGES_FEATURES.findall(nodes.code_of(name)))
    return [f"{argument} in {name}" for argument in found]


def _types_of(dbt: DbtSession, name: str) -> dict[str, str]:
    try:
        return dbt.built_table(name).types or {}
    except DataError as error:
        raise DataError(
            f"The fit needs the columns of {name}. Mend and build that model, or leave it out "
            f"with --select. {error}"
        ) from None


def _of_input(dbt: DbtSession, name: str, meta: InputMeta) -> Iterator[FittedColumn]:
    """As it stands today, so that a number which was added or cast since `init` is a feature."""
    for stored_name, sql_type in _types_of(dbt, name).items():
        column, kind = stored_name.lower(), kind_of(sql_type)
        if column in meta.roles:
            role, reason = meta.roles[column], f"as the YAML of {name} says"
        elif kind in NUMBER_KINDS:
            role, reason = Role.NUMBER, "a number"
        elif kind == "boolean":
            role, reason = Role.BOOLEAN, "true or false"
        else:
            role, reason = Role.UNUSABLE, "no model encodes it"
        heading = meta.headings.get(column)
        yield FittedColumn(
            name=column, role=role, reason=reason, sql_type=sql_type, heading=heading
        )


def _with_parts(dbt: DbtSession, name: str) -> Iterator[FittedColumn]:
    if not (parts := dbt.meta_of(name).get(_PARTS)):
        return
    types = {own.lower(): it for own, it in _types_of(dbt, name).items()}

    def column(own: str, role: Role, **details: Any) -> FittedColumn:
        sql_type, reason = types.get(own.lower(), ""), f"{name} takes it apart"
        return FittedColumn(name=own, role=role, reason=reason, sql_type=sql_type, **details)

    for own, wanted in parts["times"].items():
        zone = "UTC" if kind_of(types.get(own.lower(), "")) == "zoned" else None
        yield column(
            own, Role.TIME, parts=[wanted] if isinstance(wanted, str) else wanted, zone=zone
        )
    for own, boxes in parts["tick_boxes"].items():
        yield column(own, Role.TICK_BOXES, choices=boxes["choices"], joints=boxes["joints"])


def _of_tables(tables: Mapping[str, pa.Table], frequencies: list[str]) -> Iterator[FittedColumn]:
    for kind, role in _ROLES.items():
        for name, table in tables.items():
            for column in (
                fitted_columns(table) if kind_of_table(table.column_names) is kind else []
            ):
                own_role = Role.ID if name in frequencies else role
                yield FittedColumn(
                    name=column, role=own_role, reason=f"fitted in {name}", sql_type=""
                )
