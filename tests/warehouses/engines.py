"""DuckDB, PostgreSQL and Spark behind one interface, as targets of one dbt project."""

import duckdb
from dbt.cli.main import dbtRunner

from bertsort_sql.support.sql_text import identifier, literal
from tests.dbt_project import DbtProject

POSTGRES_TYPES = {"DOUBLE": "float8", "DOUBLE[]": "float8[]", "FLOAT": "real", "BLOB": "bytea"}


class Engine:
    """Raw tables are in the schema `raw`, and dbt builds in `built`."""

    def rows(self, sql):
        """Each row as a dict, in the order of the columns."""
        names, rows = self.query(sql)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def dbt(self, project, *arguments):
        """Each node's (status, message), by name."""
        assert self.invoke(project, *arguments).exception is None
        return _outcomes(project)

    def invoke(self, project, *arguments, target=None):
        """Run dbt in this process, where Spark's session lives."""
        quiet = ["--log-level=none", "--log-level-file=none"]
        return dbtRunner().invoke([*arguments, *self.dbt_options(project, target), *quiet])

    def dbt_options(self, project, target=None):
        folders = [f"--project-dir={project.folder}", f"--profiles-dir={project.folder}"]
        return [*folders, f"--target={target or self.name}"]


def _outcomes(project):
    return {name: (r["status"], r["message"]) for name, r in project.results().items()}


class DuckDb(Engine):
    name = "duckdb"

    def __init__(self, path):
        self.path = path
        self.target = {"type": "duckdb", "path": str(path), "schema": "built", "threads": 1}

    def query(self, sql):
        with duckdb.connect(self.path) as connection:
            rows = connection.execute(sql).fetchall()
            return [column[0] for column in connection.description], rows

    def load(self, name, parquet):
        self.query("create schema if not exists raw")
        self.query(f"create or replace table raw.{name} as from {literal(str(parquet))}")

    def dbt(self, project, *arguments):
        """In a process of its own, which lets go of the database file when it ends."""
        project.start(*arguments, f"--target={self.name}").communicate()
        return _outcomes(project)


class Postgres(Engine):
    name = "postgres"

    def __init__(self, server):
        self.server, self.target = server, server.dbt_target("built")
        self._columns = {}

    def query(self, sql):
        with self.server.cursor() as cursor:
            cursor.execute(sql)
            if cursor.description is None:
                return [], []
            return [column.name for column in cursor.description], cursor.fetchall()

    def load(self, name, parquet):
        with duckdb.connect() as connection, self.server.cursor() as cursor:
            table = connection.read_parquet(str(parquet))
            columns = ", ".join(
                f"{identifier(column)} {POSTGRES_TYPES.get(str(kind), kind)}"
                for column, kind in zip(table.columns, table.types, strict=True)
            )
            # A view goes with its table, so one whose columns are the same is only emptied.
            if self._columns.get(name) == columns:
                cursor.execute(f"truncate raw.{name}")
            else:
                cursor.execute("create schema if not exists raw")
                cursor.execute(f"drop table if exists raw.{name} cascade")
                cursor.execute(f"create table raw.{name} ({columns})")
            self._columns[name] = columns
            cursor.executemany(
                f"insert into raw.{name} values ({', '.join(['%s'] * len(table.columns))})",
                [
                    # As a number, -0.0 would lose its sign.
                    [repr(cell) if isinstance(cell, float) else cell for cell in row.values()]
                    for row in table.to_arrow_table().to_pylist()
                ],
            )


class Spark(Engine):
    name = "spark"

    def __init__(self, session):
        self.session = session
        self.target = {"type": "spark", "method": "session", "host": "unused", "schema": "built"}

    def invoke(self, *arguments, **options):
        """dbt-spark turns ANSI mode off, which would outlast it in the shared session."""
        try:
            return super().invoke(*arguments, **options)
        finally:
            self.session.conf.unset("spark.sql.ansi.enabled")

    def query(self, sql):
        frame = self.session.sql(sql)
        return frame.columns, [tuple(row) for row in frame.collect()]

    def load(self, name, parquet):
        self.session.sql("create schema if not exists raw")
        self.session.read.parquet(str(parquet)).write.saveAsTable(f"raw.{name}", mode="overwrite")


def project_for(folder, engines, tables, **other_targets):
    """A dbt project with a target for each engine, and `tables` as the source `raw`."""
    project = DbtProject(folder)
    outputs = {engine.name: engine.target for engine in engines} | other_targets
    project.write_yaml("profiles.yml", {"shop": {"target": engines[0].name, "outputs": outputs}})
    sources = [{"name": "raw", "tables": [{"name": name} for name in tables]}]
    project.write_yaml("models/sources.yml", {"sources": sources})
    return project
