"""Every engine behind one interface, as a target of one dbt project. servers/ starts the others."""

import json
from typing import NamedTuple

import duckdb
import pyarrow.parquet as pq
import pytest

from bertsort_sql.support.sql_text import identifier, literal
from tests.dbt_project import DbtProject

REAL = ["duckdb", "postgres", "spark", "clickhouse", "trino"]
EMULATED = ["snowflake", "bigquery"]
WITH_DBT = [*REAL, *EMULATED, "portable", "fusion"]
ALL = [*WITH_DBT, "mysql"]
PROJECT = {
    "name": "shop",
    "profile": "shop",
    "model-paths": ["models", "python_models"],
}


def on(*names, but=()):
    """Runs a test, a class or a module with each of these as its `engine`."""
    chosen = [name for name in names if name not in but]
    return pytest.mark.parametrize("engine", chosen, indirect=True, scope="module")


class Run(NamedTuple):
    outcomes: dict  # each node's status and message, by name
    warnings: list


class Engine:
    """Raw tables are in the schema `raw`, and dbt builds in `built`."""

    def quoted(self, name):
        return identifier(name, {"portable": "postgres"}.get(self.name, self.name))

    def rows(self, sql):
        """Each row as a dict, in the order of the columns."""
        names, rows = self.query(sql)
        if self.name == "snowflake":
            names = [name.lower() if name.isupper() else name for name in names]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def dbt(self, project, *arguments):
        return self.run(project, *arguments).outcomes

    def run(self, project, *arguments):
        events = []
        outcome = self.invoke(project, *arguments, callbacks=[events.append])
        if outcome.exception:
            raise outcome.exception
        logged = [event.info for event in events if event.info.name == "JinjaLogWarning"]
        # An operation's result has no message.
        caught = "".join(e.data.exc for e in events if e.info.name.startswith("RunningOperation"))
        outcomes = {n: (r["status"], r["message"] or caught) for n, r in project.results().items()}
        return Run(outcomes, [info.msg for info in logged if info.level == "warn"])

    def invoke(self, project, *arguments, target=None, callbacks=()):
        """Run dbt in this process, where some engines live."""
        options = [*self.dbt_options(project, target), "--log-level=none", "--log-level-file=none"]
        return project.invoke(*arguments, *options, callbacks=callbacks)

    def dbt_options(self, project, target=None):
        folders = [f"--project-dir={project.folder}", f"--profiles-dir={project.folder}"]
        return [*folders, f"--target={target or self.name}"]


class DuckDb(Engine):
    name = "duckdb"

    def __init__(self, path):
        self.path = path
        self.target = {"type": "duckdb", "path": str(path), "schema": "built", "threads": 1}
        self.target |= {"keep_open": False}

    def query(self, sql):
        with duckdb.connect(self.path) as connection:
            rows = connection.execute(sql).fetchall()
            return [column[0] for column in connection.description], rows

    def load(self, name, parquet):
        self.query(f"""create schema if not exists raw;
            create or replace table raw.{name} as from {literal(str(parquet))}""")


def renamed_types(parquet, own_names):
    """By column: DuckDB's type, or the engine's own name for it."""
    with duckdb.connect() as connection:
        table = connection.read_parquet(str(parquet))
        types = zip(table.columns, map(str, table.types), strict=True)
        return {column: own_names.get(kind.partition("(")[0], kind) for column, kind in types}


def rows_as_texts(parquet):
    def as_text(cell):
        if isinstance(cell, list | float | bool):
            return json.dumps(cell)
        return cell.hex() if isinstance(cell, bytes) else None if cell is None else str(cell)

    return [list(map(as_text, row.values())) for row in pq.read_table(parquet).to_pylist()]


def project_for(folder, engines, tables, **other_targets):
    """A dbt project with a target for each engine, and `tables` as the source `raw`."""
    project = DbtProject(folder)
    project.write_yaml("dbt_project.yml", PROJECT)
    outputs = {engine.name: engine.target for engine in engines} | other_targets
    project.write_yaml("profiles.yml", {"shop": {"target": engines[0].name, "outputs": outputs}})
    sources = [{"name": "raw", "tables": [{"name": name} for name in tables]}]
    project.write_yaml("models/sources.yml", {"sources": sources})
    return project
