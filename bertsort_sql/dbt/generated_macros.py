"""Writes the macros whose facts Python owns. `make macros` runs it."""

import inspect
import sys
import textwrap
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any, get_args

from bertsort_sql import __version__
from bertsort_sql.dbt.context import REFIT_RULE
from bertsort_sql.dialects import ENGINES, Engine
from bertsort_sql.dialects.base import FOLD_DIGITS, ROW_DIGITS, ROW_JOINER
from bertsort_sql.dialects.bigquery import refused_in_names
from bertsort_sql.dialects.jinja import as_expression, call, placeholder
from bertsort_sql.dialects.portable import Portable
from bertsort_sql.dialects.typed import NeedsKindError
from bertsort_sql.dictionary.rows.repeats import FEWEST_TARGETS, MOST_DISAGREEMENT
from bertsort_sql.encoding.cell_parts import UTC_TIME_TEXT
from bertsort_sql.lookup.same_value import (
    CASE_MATTERS,
    KEY_FORMS,
    RETYPINGS,
    ROUNDED_IDS,
    SPELLINGS,
)
from bertsort_sql.support.sql_types import KIND_PATTERNS, NUMBER_KINDS, Kind
from bertsort_sql.tables import drift, profile
from bertsort_sql.tables.formats import CODE_RECORD, ENCODER, SEED
from bertsort_sql.tables.manifest import FEATURE_ROLES
from bertsort_sql.tables.seed_cells import ORIGINALS
from bertsort_sql.tables.unseen_ids import KNOWN_MARGIN, LEAST_KNOWN_FRACTION

_HEADING = "{#- Written by `make macros`, from bertsort_sql/%s.py. Edit that. -#}\n\n"
_PYTHON_ONLY = {"sql_type", "on_one_line", "literal", "quick_hash", "sure_id_text", "row_hash"}
_FACTS = {
    name: list(inspect.signature(method).parameters)[1:]
    for name, method in vars(Engine).items()
    if inspect.isfunction(method) and name not in _PYTHON_ONLY
}
_DIGITS = [FOLD_DIGITS, ROW_DIGITS]
_ADAPTERS: dict[str, Engine] = {"default": Portable(), **ENGINES}
_CONSTANTS = {
    "version": __version__,
    "encoder_format_version": ENCODER.version,
    "seed_format_version": SEED.version,
    "code_record_version": CODE_RECORD.version,
    "row_joiner": ROW_JOINER,
    "rounded_ids": ROUNDED_IDS,
    **{
        name: [[each.wanted_by, each.barred_by, list(map(list, each.swaps))] for each in rules]
        for name, rules in (("respellings", SPELLINGS), ("retypings", RETYPINGS))
    },
    "case_matters": CASE_MATTERS,
    "key_forms": [[family, form] for family, forms in KEY_FORMS.items() for form in forms],
    "kind_patterns": list(map(list, KIND_PATTERNS.items())),
    "utc_time_text": UTC_TIME_TEXT,
    "number_kinds": list(NUMBER_KINDS),
    "seed_escapes": list(map(list, ORIGINALS.items())),
    "least_known_fraction": LEAST_KNOWN_FRACTION,
    "most_disagreement": MOST_DISAGREEMENT,
    "fewest_targets": FEWEST_TARGETS,
    "known_margin": KNOWN_MARGIN,
    "refused_in_bigquery_names": refused_in_names(),
    "profile_format": {
        "roles": [role.value for role in FEATURE_ROLES],
        "span_counts": list(profile.SPAN_COUNTS),
        "clusterings": profile.CLUSTERINGS,
        "n_bins": profile.N_BINS,
        "sorted_fraction": profile.SORTED_FRACTION,
        "most_recorded_rows": profile.MOST_RECORDED_ROWS,
    },
    "drift_rule": {
        "standard_errors": drift.STANDARD_ERRORS,
        "least_shift": drift.LEAST_SHIFT,
        "span_margin": drift.SPAN_MARGIN,
        "longest_stretch": drift.LONGEST_STRETCH,
        "far_ranges": drift.FAR_RANGES,
        "rounding": drift.ROUNDING,
        "in_a_number": drift.IN_A_NUMBER,
        "ids_a_form": drift.IDS_A_FORM,
        "named_values": drift.NAMED_VALUES,
        "named_shifts": drift.NAMED_SHIFTS,
        "finding": drift.FINDING,
        "words": drift.WORDS,
    },
}


def generated_files() -> dict[str, str]:
    """The content of each file in macros/generated."""
    macros = {name: _engine_macros(engine) for name, engine in _ADAPTERS.items()}
    files = {f"{name}.sql": text for name, text in macros.items() if text}
    return files | {"dispatch.sql": _dispatching_macros(), "shared.sql": _shared_macros()}


class _Dispatching:
    """Stands for an engine, in a fact that is the same for all. dbt finds those it builds on."""

    def __getattr__(self, fact: str) -> Any:
        return partial(
            call, "bertsort_sql._type" if fact == "sql_type" else f"bertsort_sql._{fact}"
        )


def _macro(name: str, arguments: list[str], body: str) -> str:
    signature = f"{name}({', '.join(arguments)})"
    return f"{{% macro {signature} -%}}\n{textwrap.indent(body, '    ')}\n{{%- endmacro %}}\n"


def _returning(expression: object) -> str:
    return placeholder(f"return({expression})")


def _engine_macros(engine: Engine) -> str:
    """Those that dbt would not find under the adapter that this one inherits from."""
    parent = None if isinstance(engine, Portable) else _ADAPTERS[engine.inherits]
    if parent and type(parent) in type(engine).__bases__:
        return ""
    macros = [_macro(f"{engine.name}__sql_type", ["type"], _sql_type(engine))]
    for name, arguments in _FACTS.items():
        body = _body(engine, name)
        if parent is None or body != _body(parent, name):
            macros.append(_macro(f"{engine.name}__{name}", arguments, body))
    return _HEADING % type(engine).__module__.partition(".")[2].replace(".", "/") + "\n".join(
        macros
    )


def _sql_type(engine: Engine) -> str:
    types = ", ".join(f"{name!r}: {as_expression(own)}" for name, own in engine.types.items())
    other = as_expression(engine.other_types.format(placeholder("type")))
    return _returning(f"{{{types}}}.get(type.split('(')[0], {other})")


def _body(engine: Engine, name: str) -> str:
    arguments = {argument: placeholder(argument) for argument in _FACTS[name]}
    fact = getattr(type(engine), name)
    if fact is getattr(Engine, name):
        return _unindented(fact(_Dispatching(), **arguments))

    def given(**known: object) -> str:
        try:
            return _unindented(fact(engine, **arguments | known))
        except NeedsKindError:
            return call("bertsort_sql._require_kind", arguments["column"]) + given(kind="other")

    # Python decides by these two arguments, so the macro has a branch for each outcome.
    for argument, choices in [("kind", [*get_args(Kind), None]), ("digits", _DIGITS)]:
        if argument in arguments:
            return _branches(argument, {each: given(**{argument: each}) for each in choices})
    return given()


def _branches(argument: str, sql_by_choice: dict[Any, str]) -> str:
    """The last choice stands for any other."""
    *_, otherwise = sql_by_choice.values()
    choices_by_sql = defaultdict(list)
    for choice, sql in sql_by_choice.items():
        choices_by_sql[sql].append(choice)
    del choices_by_sql[otherwise]
    cases = [f"{argument} in {choices} -%}}\n{sql}\n" for sql, choices in choices_by_sql.items()]
    if not cases:
        return otherwise
    return f"{{%- if {'{%- elif '.join(cases)}{{%- else -%}}\n{otherwise}\n{{%- endif -%}}"


def _unindented(sql: str) -> str:
    return "\n".join(line.strip() for line in sql.splitlines())


def _dispatching_macros() -> str:
    """A fact of a column takes its SQL, or a mapping from `_cell` that holds its kind too."""
    macros = []
    for name, arguments in _FACTS.items():
        dispatched = f"adapter.dispatch('{name}', 'bertsort_sql')"
        if "kind" in arguments:
            given = f"{dispatched}(cell.sql, cell.kind) if cell is mapping"
            body = _returning(f"{given} else {dispatched}(cell, kind)")
            macros.append(_macro(f"_{name}", ["cell", "kind=none"], body))
        else:
            sql = f"{dispatched}({', '.join(arguments)})"
            body = _returning(f"bertsort_sql._if_it_fits({sql})" if name == "whole_query" else sql)
            macros.append(_macro(f"_{name}", arguments, body))
    return _HEADING % "dialects/base" + "\n".join(macros)


def _shared_macros() -> str:
    macros = [_macro(f"_{name}", [], _returning(repr(value))) for name, value in _CONSTANTS.items()]
    macros.append(_macro("_wants_refit", [], REFIT_RULE.strip()))
    return _HEADING % "dbt/generated_macros" + "\n".join(macros)


if __name__ == "__main__":
    for file_name, content in generated_files().items():
        Path(sys.argv[1], file_name).write_text(content, encoding="utf-8")
