"""Writes what the reference takes from the code. Run `python -m scripts.write_reference`.

Each part stands in a page of docs/reference, between `<!-- generated: its name -->` and
`<!-- end -->`. The rest of a page is written by hand. So is the meaning of a stored column, or of
a setting with no docstring: the last cell of its row is kept as the page has it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import griffe
import typer
import yaml
from pydantic import BaseModel

import bertsort_sql
from bertsort_sql.cli.app import app
from bertsort_sql.dictionary.settings import STRUCTURAL, DictionarySettings
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.tables import formats, lookup, seed_v2, weights

REPOSITORY = Path(__file__).parent.parent
_PART = re.compile(r"^<!-- generated: (.+) -->\n((?s:.*?))^<!-- end -->$", re.MULTILINE)
_FROM_THE_PAGE = "(from the page)"
_WIDTH = 100

Parts = Iterator[tuple[str, str]]  # each one's name, and its Markdown


def pages() -> dict[Path, str]:
    """Each page of the reference, as it should be."""
    parts = dict([*_commands(), *_macros(), *_settings(), *_formats(), *_python()])

    def rewritten(found: re.Match[str]) -> str:
        text = _with_meanings(parts.pop(found[1]), found[2])
        return f"<!-- generated: {found[1]} -->\n\n{text}\n\n<!-- end -->"

    paths = sorted(REPOSITORY.glob("docs/reference/*.md"))
    written = {path: _PART.sub(rewritten, path.read_text(encoding="utf-8")) for path in paths}
    if parts:
        raise SystemExit(f"No page of docs/reference has a place for: {', '.join(parts)}.")
    return written


def _with_meanings(text: str, old_text: str) -> str:
    meanings = dict(re.findall(r"^\| (`\w+`) \|(?:.*\|)? ?(.*?) ?\|$", old_text, re.MULTILINE))
    return re.sub(
        rf"^(\| (`\w+`) .*){re.escape(_FROM_THE_PAGE)}",
        lambda row: row[1] + meanings.get(row[2], ""),
        text,
        flags=re.MULTILINE,
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = (f"| {' | '.join(cells)} |" for cells in [header, *rows])
    return "\n".join([first, "|---" * len(header) + "|", *others]) if others else ""


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _wrapped(text: str) -> str:
    return fill(text, _WIDTH, break_on_hyphens=False)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _in_code(names: Iterable[object], joint: str = ", ") -> str:
    return joint.join(f"`{name}`" for name in names)


def _commands() -> Parts:
    commands = typer.main.get_command(app).commands
    takers = defaultdict(list)
    for name, command in commands.items():
        for option in command.params:
            if option.param_type_name == "option":
                takers[_option_row(option)].append(name)
    shared = [row for row, names in takers.items() if len(names) > 2]

    links = ([f"[`{name}`](#{name})", _one_line(each.help)] for name, each in commands.items())
    yield "commands", _table(["command", "does"], links)
    yield "shared options", _table(["option", "meaning"], shared)
    for name, command in commands.items():
        parameters = sorted(command.params, key=lambda each: each.param_type_name)
        usage = filter(None, ["bertsort-sql", name, *map(_usage, parameters)])
        rows = list(map(_option_row, parameters))
        others = ", ".join(row[0] for row in rows if row in shared)
        yield (
            f"command {name}",
            _paragraphs(
                f"    {' '.join(usage)}",
                _wrapped(command.help),
                _table(["argument", "meaning"], (row for row in rows if row not in shared)),
                others and _wrapped(f"It also takes [shared options](#shared-options): {others}."),
            ),
        )


def _usage(parameter: Any) -> str:
    name = parameter.name.upper()
    if parameter.param_type_name == "option":
        return f"{parameter.opts[0]} {name}" if parameter.required else ""
    return (name if parameter.required else f"[{name}]") + "..." * (parameter.nargs < 0)


def _option_row(parameter: Any) -> tuple[str, str]:
    is_option = parameter.param_type_name == "option"
    names = [*parameter.opts, *parameter.secondary_opts] if is_option else [parameter.name.upper()]
    meaning = re.sub(r"\S*<\w+>\w*|(?<!\S)--[\w-]+", r"`\g<0>`", parameter.help)
    if parameter.default is not None and not getattr(parameter, "is_flag", False):
        meaning += f" By default, `{parameter.default}`."
    return _in_code(names), meaning


def _macros() -> Parts:
    for file in sorted(REPOSITORY.glob("macros/*.yml")):
        for macro in yaml.safe_load(file.read_text(encoding="utf-8"))["macros"]:
            name = macro["name"].removeprefix("test_")
            call = f"{name}({', '.join(macro_parameters(name))})"
            rows = (
                [f"`{argument['name']}`", _one_line(argument["description"])]
                for argument in macro["arguments"]
            )
            yield (
                f"macro {name}",
                _paragraphs(
                    fill(call, _WIDTH - 10, initial_indent=" " * 4, subsequent_indent=" " * 8),
                    _wrapped(macro["description"]),
                    _table(["argument", "meaning"], rows),
                ),
            )


def macro_parameters(name: str) -> list[str]:
    """As the macro's own file has them, with their defaults."""
    source = (REPOSITORY / f"macros/{name}.sql").read_text(encoding="utf-8")
    (signature,) = re.findall(rf"(?:macro|test) {name}\((.*?)\) -?%", source, re.DOTALL)
    return re.findall(r"[^,\s]+", signature)


def _settings() -> Parts:
    yield "sort settings", _settings_table(SortSettings)
    yield "weights settings", _settings_table(DictionarySettings)
    yield (
        "structural settings",
        _wrapped(f"A change to these needs a refit: {_in_code(STRUCTURAL)}."),
    )


def _settings_table(model: type[BaseModel]) -> str:
    source = _source_of(model.__module__)[model.__name__]
    rows = []
    for name, schema in model.model_json_schema()["properties"].items():
        default = json.dumps(schema["default"]).strip('"') if "default" in schema else None
        shown = {None: "required", "null": "unset", "[]": "none", ", ": '`", "`'}
        docstring = source[name].docstring
        meaning = _one_line(docstring.value) if docstring else _FROM_THE_PAGE
        rows.append([f"`{name}`", shown.get(default, f"`{default}`"), _choices(schema), meaning])
    return _table(["setting", "default", "choices", "meaning"], rows)


def _choices(schema: dict[str, Any]) -> str:
    schema = schema.get("anyOf", [schema])[0]
    if "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    return _in_code(schema.get("enum", []))


def _source_of(module: str) -> griffe.Module:
    """Read and not imported, since Python keeps no docstring of a field."""
    path = REPOSITORY / f"{module.replace('.', '/')}.py"
    return griffe.visit(module, path, path.read_text(encoding="utf-8"))


def _formats() -> Parts:
    versions = {
        "[the lookup table](#the-lookup-table)": formats.LOOKUP,
        "[the seed](#the-seed)": formats.SEED,
        "[the weights table](#the-weights-table)": formats.ENCODER,
        "[the SQL encoders' tables](#the-sql-encoders-tables)": formats.ENCODER,
        "[the levels file](#the-levels-file)": formats.LEVELS,
        "[an incremental model's codes](#an-incremental-models-codes)": formats.CODE_RECORD,
        "[a saved fit](#a-saved-fit)": formats.SAVED_FIT,
    }
    rows = [[name, str(each.version)] for name, each in versions.items()]
    yield "format versions", _table(["format", "newest version"], rows)
    for part, types in {"lookup": lookup.SQL_TYPES, "weights": weights.SCHEMA}.items():
        rows = [[f"`{name}`", kind.upper(), _FROM_THE_PAGE] for name, kind in types.items()]
        yield f"{part} columns", _table(["column", "type", "holds"], rows)
    rows = [[f"`{name}`", _FROM_THE_PAGE] for name in seed_v2.COLUMNS]
    yield "seed columns", _table(["column", "holds"], rows)


def _python() -> Parts:
    public = {name: getattr(bertsort_sql, name) for name in bertsort_sql.__all__}
    rows = [[f"`{name}`", _one_line(it.__doc__.split("\n\n")[0])] for name, it in public.items()]
    yield "python names", _table(["name", "in short"], rows)
    yield "python signatures", _paragraphs(*(f"::: bertsort_sql.{name}" for name in public))


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8")
