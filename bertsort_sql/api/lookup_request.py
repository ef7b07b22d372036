"""BertSortEncoder's arguments as the request that the `orderings` macro would make."""

from collections.abc import Mapping
from typing import Any

from bertsort_sql.api.encoder import listed
from bertsort_sql.api.frames import Frame
from bertsort_sql.lookup import FitRequest, LookupRow

_BY_COLUMN = ("columns", "reverse", "enum_order", "overrides", "non_answers", "hints")


def request_for(frame: Frame, arguments: Mapping[str, Any], stored: list[LookupRow]) -> FitRequest:
    given: dict[str, Any] = {"new_values": arguments["new_values"]}
    for argument in _BY_COLUMN:
        value, role = arguments[argument], f"is named in {argument}"
        if isinstance(value, Mapping):
            given[argument] = {frame.name_of(c, role): _plain(v) for c, v in value.items()}
        elif value is not None:
            given[argument] = [frame.name_of(column, role) for column in listed(value)]

    # Where nothing is said, a stored column keeps its instructions, and a new one its own order.
    states = {row.column_name.lower(): row.read_state() for row in stored if row.value is not None}
    open_names = [
        n for n in given.get("columns", frame.names) if n not in given.get("overrides", {})
    ]
    given.setdefault("reverse", [n for n in open_names if states.get(n.lower(), {}).get("reverse")])
    given.setdefault(
        "enum_order",
        [
            name
            for name in open_names
            if frame.is_ordered(frame.names.index(name))
            and (name.lower() not in states or states[name.lower()].get("enum_order"))
        ],
    )
    return FitRequest.parse(given, "arguments of BertSortEncoder")


def _plain(instruction: Any) -> Any:
    return instruction if isinstance(instruction, str | Mapping) else listed(instruction)
