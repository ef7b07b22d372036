"""A project that real dbt builds night after night, on any engine, in this process."""

import re
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass

import duckdb
import numpy as np

from tests.warehouses.engines import PROJECT, DuckDb, project_for

INCREMENTAL = "{{ config(materialized='incremental') }}"
ONLY_NEW = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}"
VIEW = "{{ config(materialized='view') }}"
WEIGHTS_MODEL = """from bertsort_sql import train_dictionary


def model(dbt, session):
    dbt.config(materialized="table")
    return train_dictionary(dbt, session, dbt.source("raw", "{}"), dbt.config.get("meta"))
"""


def call(macro, *arguments):
    return f"{{{{ bertsort_sql.{macro}({', '.join(map(str, arguments))}) }}}}"


def raw(table):
    return f"source('raw', '{table}')"


def noise(seed="''", row="id"):
    """DuckDB's SQL for a target that nothing predicts."""
    return f"(hash(hash({row}, {seed})) % 10007) / 10007 - 0.5"


def correlation(rows, feature, target="y"):
    pairs = np.array([(row[feature], row[target]) for row in rows if row[feature] is not None])
    return 0.0 if len(pairs) < 2 or not pairs[:, 0].std() else np.corrcoef(pairs.T)[0, 1]


@dataclass
class Night:
    errors: dict  # the message, by node
    warnings: dict  # what reached dbt's log as a warning, by the name that it starts with
    tables: dict  # the rows of each model that was asked for and built
    warning_tests: list  # those that found rows, under the severity `warn`

    def column(self, model, name):
        assert model in self.tables, self.errors
        return [row[name] for row in self.tables[model]]


class Pipeline:
    def __init__(self, folder, engine=None, schema="built"):
        self.engine, self.schema = engine or DuckDb(folder / "warehouse.duckdb"), schema
        self.project = project_for(folder, [self.engine], [])
        self.target = self.engine.target | {"schema": schema}
        if self.engine.name == "duckdb":
            plugin = {"module": "bertsort_sql.plugin", "config": {"model": "small"}}
            self.target |= {"plugins": [plugin], "keep_open": True}  # or each model reopens it
        # Where a project has no macro of its own, dbt raises and catches an error at each dispatch.
        self.project.write("macros/own.sql", "{% macro own() %}{% endmacro %}")
        self._tables, self._weights = set(), {}
        self.configure()

    def configure(self, zone=None, **variables):
        target = self.target | ({"settings": {"TimeZone": zone}} if zone else {})
        profile = {"target": self.engine.name, "outputs": {self.engine.name: target}}
        self.project.write_yaml("profiles.yml", {"shop": profile})
        settings = {"models": {"+materialized": "table"}, "vars": variables}
        self.project.write_yaml("dbt_project.yml", PROJECT | settings)

    def held_open(self):
        """For many queries in a row, since opening a DuckDB file costs more than most do."""
        return duckdb.connect(self.engine.path) if self.engine.name == "duckdb" else nullcontext()

    def load(self, **queries):
        """Replace raw tables with the rows of DuckDB queries."""
        with duckdb.connect() as connection, self.held_open():
            for name, query in queries.items():
                file = self.project.folder / f"{name}.parquet"
                connection.sql(query).write_parquet(str(file))
                self.engine.load(name, file)
        self._tables |= set(queries)
        sources = [{"name": "raw", "tables": [{"name": name} for name in sorted(self._tables)]}]
        self.project.write_yaml("models/sources.yml", {"sources": sources})

    def write_weights(self, name, table, **settings):
        self.project.write(f"models/{name}.py", WEIGHTS_MODEL.format(table))
        self._weights[name] = {"name": name, "config": {"meta": {"bertsort": settings}}}
        self.project.write_yaml("models/weights.yml", {"models": [*self._weights.values()]})

    def rows(self, model):
        rows = self.engine.rows(f"select * from {self.schema}.{model}")
        return sorted(rows, key=lambda row: repr(row) if "kind" in row else row.get("id", 0))

    def night(self, *arguments, read=()):
        run = self.engine.run(self.project, *(arguments or ["build"]))
        warnings = defaultdict(str)
        for warning in run.warnings:
            warnings[re.search(r"bertsort_sql: (\w+)", warning)[1]] += warning
        errors = {
            n: said for n, (status, said) in run.outcomes.items() if status in ("error", "fail")
        }
        built = [name for name in read if run.outcomes.get(name, [None])[0] == "success"]
        tests = [name for name, (status, _) in run.outcomes.items() if status == "warn"]
        with self.held_open():
            return Night(errors, dict(warnings), {name: self.rows(name) for name in built}, tests)
