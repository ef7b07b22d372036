"""Does what a page says.

A block that names a file is written to it. Any other is run: shell, Python or a query. A table or
a text block straight after one is what it must give, and in such text a line of ... is any lines,
and ... within a line is any part of one.
"""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from bertsort_sql.ordering.model.presets import PRESETS, SMALL
from tests.cli.command_line import finding, run
from tests.dbt_project import REPOSITORY

DOCS = REPOSITORY / "docs"
EXAMPLE = re.compile(
    r'^```(?P<language>(?!text)\w+)(?: title="(?P<path>.*)")?\n(?P<code>(?s:.*?))^```\n'
    r"(?:\n(?P<table>(?:\|.*\n)+)|\n```text\n(?P<text>(?s:.*?))^```\n)?",
    re.MULTILINE,
)
NAMES_ITS_FILE = re.compile(r"(?:#|--) (\S+\.(?:sql|yml|py))\n")
# A line, or several where a quote runs on.
COMMAND = re.compile(r'(?:[^"\n]|"[^"]*")+')


class Example(NamedTuple):
    language: str
    path: str | None
    code: str
    table: str | None
    text: str | None


def examples(*pages):
    found = []
    for page in pages:
        matches = list(EXAMPLE.finditer((DOCS / page).read_text(encoding="utf-8")))
        assert matches, f"{page} has no example"
        for match in matches:
            named = NAMES_ITS_FILE.match(match["code"])
            found.append(Example(**match.groupdict() | ({"path": named[1]} if named else {})))
    return found


def as_cell(value):
    if isinstance(value, list):
        return f"[{', '.join(value)}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "NULL" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def check_query(connection, example):
    header, _, *rows = (line.strip("| ").split(" | ") for line in example.table.splitlines())
    result = connection.sql(example.code)
    assert result.columns == header
    assert [list(map(as_cell, row)) for row in result.fetchall()] == rows, example.code


class Reader:
    """Works in one folder. `url` is what it puts in place of the repository's."""

    def __init__(self, folder, url=""):
        self.folder, self.url, self.names = folder, url, {}
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "DBT_LOG_LEVEL_FILE": "none",
            "DBT_WRITE_JSON": "false",
        }

    def follow(self, examples):
        with (
            chdir(self.folder),
            patch.dict(os.environ, self.env),
            # The examples name no model, and hold for the small one too.
            patch.dict(PRESETS["auto"], default=SMALL),
        ):
            for example in examples:
                self._do(example)

    def run(self, script):
        self.follow([Example("sh", None, script, None, None)])

    def _do(self, example):
        if example.path:
            file = Path(example.path)
            file.parent.mkdir(exist_ok=True)
            file.write_text(example.code.replace("file:///path/to/bertsort_sql", self.url))
        elif example.language == "python":
            exec(example.code, self.names)
        elif example.language == "sql":
            with duckdb.connect("warehouse.duckdb") as connection:
                check_query(connection, example)
        else:
            assert example.language == "sh", example
            output = "".join(map(_output_of, COMMAND.findall(example.code)))
            pattern = re.escape(example.text or "...\n").replace(re.escape("...\n"), "(?s:.*)")
            pattern = pattern.replace(re.escape("..."), ".*")
            assert re.fullmatch(pattern, output), output


def _output_of(command):
    """dbt and our own program run in this process, which saves seconds each time."""
    program, *arguments = shlex.split(command)
    if program == "pip":  # tests/test_install.py runs that
        return ""
    if program not in ("bertsort-sql", "dbt"):
        return subprocess.check_output(["bash", "-ec", command], text=True)
    try:
        if program == "dbt":
            return _dbt(arguments)
        # The pages run these two where they find something.
        return (finding if arguments[0] in ("check", "diff") else run)(*arguments)
    finally:
        DuckDBConnectionManager.close_all_connections()  # as at a process's exit


def _dbt(arguments):
    with redirect_stdout(io.StringIO()) as output:
        outcome = dbtRunner().invoke(arguments)
    assert outcome.success, f"{output.getvalue()}{outcome.exception or ''}"
    return output.getvalue()
