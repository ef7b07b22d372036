"""Writes the macros whose facts Python owns. `make macros` runs it."""

import inspect
import sys
import textwrap
from pathlib import Path

from bertsort_sql import __version__
from bertsort_sql.engines import ENGINES, Engine
from bertsort_sql.engines.base import ROW_JOINER
from bertsort_sql.integrations.dbt.context import REFIT_RULE
from bertsort_sql.tables.formats import CODE_RECORD, ENCODER, MOST_SEEN_ROWS, SEED

_HEADING = "{#- Written by `make macros`, from %s. Edit that. -#}\n\n"
_PYTHON_ONLY = {"sql_type", "on_one_line", "literal", "quick_hash", "row_hash"}
_FACTS = {
    name: list(inspect.signature(method).parameters)[1:]
    for name, method in vars(Engine).items()
    if inspect.isfunction(method) and name not in _PYTHON_ONLY
}
_CONSTANTS = {
    "version": __version__,
    "encoder_format_version": ENCODER.version,
    "seed_format_version": SEED.version,
    "code_record_version": CODE_RECORD.version,
    "most_seen_rows": MOST_SEEN_ROWS,
    "row_joiner": ROW_JOINER,
    "supported_adapters": sorted(ENGINES),
}


def generated_files() -> dict[str, str]:
    """The content of each file in macros/generated."""
    files = {f"{name}.sql": _engine_macros(engine) for name, engine in ENGINES.items()}
    return files | {"dispatch.sql": _dispatching_macros(), "shared.sql": _shared_macros()}


def _macro(name: str, arguments: list[str], body: str) -> str:
    signature = f"{name}({', '.join(arguments)})"
    return f"{{% macro {signature} -%}}\n{textwrap.indent(body, '    ')}\n{{%- endmacro %}}\n"


def _returning(expression: object) -> str:
    return f"{{{{ return({expression}) }}}}"


def _engine_macros(engine: Engine) -> str:
    types = _returning(f"{dict(engine.types)!r}.get(type, type)")
    macros = [_macro(f"{engine.name}__sql_type", ["type"], types)]
    for name, arguments in _FACTS.items():
        sql = getattr(engine, name)(*(f"{{{{ {argument} }}}}" for argument in arguments))
        lines = "\n".join(line.strip() for line in sql.splitlines())
        macros.append(_macro(f"{engine.name}__{name}", arguments, lines))
    return _HEADING % f"bertsort_sql/engines/{engine.name}.py" + "\n".join(macros)


def _dispatching_macros() -> str:
    """Another adapter's cast to text could give other codes without any error, so it is refused."""
    macros = []
    for name, arguments in _FACTS.items():
        call = f"adapter.dispatch('{name}', 'bertsort_sql')({', '.join(arguments)})"
        refusal = _returning("bertsort_sql._unsupported_adapter()")
        macros += [
            _macro(f"_{name}", arguments, _returning(call)),
            _macro(f"default__{name}", arguments, refusal),
        ]
    return _HEADING % "bertsort_sql/engines/base.py" + "\n".join(macros)


def _shared_macros() -> str:
    macros = [_macro(f"_{name}", [], _returning(repr(value))) for name, value in _CONSTANTS.items()]
    macros.append(_macro("_wants_refit", [], REFIT_RULE.strip()))
    return _HEADING % "bertsort_sql/integrations/dbt/generated_macros.py" + "\n".join(macros)


if __name__ == "__main__":
    for file_name, content in generated_files().items():
        Path(sys.argv[1], file_name).write_text(content, encoding="utf-8")
