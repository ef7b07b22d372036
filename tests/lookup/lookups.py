"""A lookup table kept from one fit to the next, with real DuckDB and no dbt."""

import duckdb

from bertsort_sql.lookup import FitRequest, Source, fit_table
from bertsort_sql.ordering import SortSettings
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed


class Lookup:
    def __init__(self, **settings):
        self.settings = SortSettings.parse({"model": "small"} | settings)
        self.connection = duckdb.connect()
        self.rows = []
        self.scanned = []

    def fit_table(self, refit=False, **arguments):
        """Fit the table `source`."""
        types = {row[0]: row[1] for row in self.connection.sql("describe source").fetchall()}
        source, request = Source(None, types, self._observe), FitRequest.parse(arguments)
        self.rows = fit_table(source, request, self.settings, self.rows, refit).rows

    def _observe(self, scans):
        self.scanned = list(scans)
        ((cell,),) = self.connection.sql(observation_sql("source", scans, True)).fetchall()
        return read_observed(cell)

    def fit(self, values, sql_type="varchar", **arguments):
        """Fit one column, `x`, that holds `values`, and return its ranks."""
        self.connection.execute(
            f"create or replace table source as select unnest(?::varchar[])::{sql_type} as x",
            [values],
        )
        self.fit_table(columns=["x"], **arguments)
        return self.ranks()

    def ranks(self, column="x"):
        return {
            r.value: r.rank for r in self.rows if r.column_name == column and r.value is not None
        }

    def row(self, value):
        return next(row for row in self.rows if row.value == value)

    def reasons(self):
        return {row.column_name: row.note for row in self.rows if row.value is None}
