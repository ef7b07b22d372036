"""BertSortEncoder's arguments and frame, as a fit takes them, and the doubts of that fit."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from bertsort_sql.api.encoder import listed
from bertsort_sql.api.frames import Frame
from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup import FitRequest, LookupRow, Observed, Scan, Source
from bertsort_sql.lookup.request import BY_COLUMN
from bertsort_sql.lookup.summary import by_scale, summarise
from bertsort_sql.ordering import SortSettings
from bertsort_sql.ordering.chat.second_opinion import ADVICE
from bertsort_sql.sources.arrow_values import Distinct, has_declared_order, sql_type_of, value_type
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.overrides import read_overrides

_AS_GIVEN = ("new_values", "share_scales", "two_valued")


def request_for(frame: Frame, arguments: Mapping[str, Any], stored: list[LookupRow]) -> FitRequest:
    given = {name: arguments[name] for name in _AS_GIVEN}
    scales = arguments["scales"] or {}
    if not isinstance(scales, Mapping):
        raise SettingsError("scales maps a name to its columns, as in {'size': ['top', 'coat']}.")
    given["scales"] = {
        name: [frame.name_of(column, f"is named in the scale '{name}'") for column in listed(own)]
        for name, own in scales.items()
    }

    def name_of(column: Any, argument: str) -> str:
        is_a_scale = argument != "columns" and column in scales
        return column if is_a_scale else frame.name_of(column, f"is named in {argument}")

    file = arguments["overrides"] if isinstance(arguments["overrides"], str | os.PathLike) else None
    for argument in ("columns", *BY_COLUMN):
        value = None if file and argument == "overrides" else arguments[argument]
        if isinstance(value, Mapping):
            given[argument] = {
                name_of(c, argument): v if isinstance(v, str | Mapping) else listed(v)
                for c, v in value.items()
            }
        elif value is not None:
            given[argument] = [name_of(column, argument) for column in listed(value)]
    rows = read_overrides(Path(file)) if file else []
    overridden = [
        *given.get("overrides", {}),
        *(row.column_name for row in rows if not row.decision),
    ]
    overridden += [c for name in overridden for c in given["scales"].get(name, [])]

    # Where nothing is said, a stored column keeps its instructions, and a new one its own order.
    states = {row.column_name.lower(): row.read_state() for row in stored if row.value is not None}
    open_names = [n for n in given.get("columns", frame.names) if n not in overridden]
    given.setdefault("reverse", [n for n in open_names if states.get(n.lower(), {}).get("reverse")])
    most = arguments["max_values"] or SortSettings().max_values

    def is_declared(name: str) -> bool:
        """A search leaves alone an Enum of thousands of IDs."""
        array = frame.column(frame.names.index(name))
        return has_declared_order(array) and ("columns" in given or len(array.dictionary) <= most)

    given.setdefault(
        "enum_order",
        [
            name
            for name in open_names
            if is_declared(name)
            and (name.lower() not in states or states[name.lower()].get("enum_order"))
        ],
    )
    request = FitRequest.parse(given, "arguments of BertSortEncoder")
    request, ignored = request.with_overrides(rows, frame.names) if file else (request, [])
    if ignored:
        warn(f"{file} also has {', '.join(ignored)}, which this encoder leaves alone.")
    return request


def settings_in(arguments: Mapping[str, Any]) -> SortSettings:
    names = SortSettings.model_fields.keys() & arguments.keys()
    given = {name: arguments[name] for name in names if arguments[name] is not None}
    return SortSettings.parse(given, "arguments")


def source_of(arrays: Mapping[str, pa.Array], request: FitRequest) -> Source:
    types = {name: sql_type_of(value_type(array)) for name, array in arrays.items()}
    for name in (name for name in arrays if request.instructions(name).enum_order):
        if not pa.types.is_dictionary(arrays[name].type):
            raise SettingsError(f"'{name}' is in enum_order, but is not a categorical column.")
        types[name] = f"ENUM({types[name]})"

    def observe(name: str, scan: Scan) -> Observed:
        distinct = Distinct.of(arrays[name], name)
        values = sorted(distinct.texts[at] for at in distinct.in_use()[: scan.max_values + 1])
        declared = distinct.texts if scan.wants_declared_order else []
        return Observed(values, declared, distinct.sql_type)

    return Source(None, types, lambda scans: {n: observe(n, scan) for n, scan in scans.items()})


def warn_of_unsure(rows: list[LookupRow], settings: SortSettings) -> None:
    advice = "" if settings.chat_url else f". {ADVICE}"
    for column, *others in by_scale(summarise(rows)):
        name = f"'{column.name}'" + (f" and {len(others)} more of its scale" if others else "")
        for note in [] if column.is_passed_over else column.notes:
            warn(f"{name}: {note}")
        if not column.is_confident:
            order = " < ".join(step.label for step in column.steps[:12])
            warn(f"check the order of {name}, and give it an override: {order}{advice}")
            advice = ""
