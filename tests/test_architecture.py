"""The layers, and the facts that have one owner. docs/architecture.md describes both."""

import ast
import signal
import subprocess
import sys
from functools import cache

import duckdb
import pytest

import bertsort_sql
from bertsort_sql.dbt import context
from bertsort_sql.dbt.generated_macros import generated_files
from bertsort_sql.errors import VersionError
from tests.dbt_project import REPOSITORY

PACKAGE = REPOSITORY / "bertsort_sql"
# From the bottom. A part may import its own modules, and the parts of earlier layers.
LAYERS = [
    {"errors"},
    {"support"},
    {"ordering"},
    {"tables"},
    {"lookup"},
    {"dictionary"},
    {"dialects"},
    {"sources"},
    {"encoding"},
    {"files"},
    {"plan", "review"},
    {"api"},
    {"dbt"},
    {"sql"},
    {"plugin", "spark"},
    {"cli"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}
EDGES = {"dbt", "sql", "plugin", "spark", "cli"}
# The package's own __init__ offers the public names, and imports them late.
FILES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


@cache
def modules():
    """By module, its imports, names and constants."""
    wanted = (ast.Import, ast.ImportFrom, ast.Name, ast.Constant)
    return {
        path.relative_to(PACKAGE).with_suffix("").as_posix(): [
            node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, wanted)
        ]
        for path in FILES
    }


def imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers_of(*libraries):
    return {
        module
        for module, nodes in modules().items()
        if any(name.partition(".")[0] in libraries for name in imports(nodes))
    }


def part_of(module):
    return module.partition("/")[0]


def test_each_layer_imports_only_those_below_it():
    upwards = [
        (module, name)
        for module, nodes in modules().items()
        for name in imports(nodes)
        if name.startswith("bertsort_sql.")
        and (part := name.split(".")[1]) not in ("__version__", part_of(module))
        and HEIGHT[part] >= HEIGHT[part_of(module)]
    ]
    assert upwards == []


def test_three_modules_import_dbt():
    """Its plugin class and its runner are public. All that is private is in `context`."""
    expected = {"plugin", "dbt/context", "dbt/session"}
    assert importers_of("dbt", "dbt_common") == expected


def test_only_the_edges_print_touch_signals_or_name_dbts_flags():
    assert {part_of(module) for module in importers_of("signal")} <= EDGES
    for module, nodes in modules().items():
        for node in [] if part_of(module) in EDGES else nodes:
            assert getattr(node, "id", None) != "print", module
            text = str(getattr(node, "value", "")) if isinstance(node, ast.Constant) else ""
            assert not any(flag in text for flag in ("--vars", "bertsort_refit")), module


def test_the_generated_macros_are_current():
    folder = REPOSITORY / "macros/generated"
    checked_in = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
    assert checked_in == generated_files(), "run `make macros`"


def test_the_dbt_package_has_the_python_packages_version():
    project = (REPOSITORY / "dbt_project.yml").read_text()
    assert f'\nversion: "{bertsort_sql.__version__}"\n' in project


def test_register_leaves_the_programs_signal_handler_alone():
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    bertsort_sql.register(duckdb.connect())
    assert signal.signal(signal.SIGINT, inherited) is signal.default_int_handler


def test_the_library_warns_and_does_not_print(capsys):
    with pytest.warns(bertsort_sql.BertsortWarning, match="'x0'"):
        bertsort_sql.BertSortEncoder(overrides={0: ["a"]}, new_values="unranked").fit([["b"]])
    assert capsys.readouterr() == ("", "")


def test_the_plugin_loads_nothing_heavy():
    heavy = "{'torch', 'transformers', 'onnxruntime', 'sklearn', 'narwhals'}"
    code = f"import sys, bertsort_sql.plugin; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_private_interface_that_is_gone_is_a_clear_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "dbt.flags", None)
    with pytest.raises(VersionError, match="This dbt does not give bertsort_sql what it needs"):
        context.is_empty_run()
