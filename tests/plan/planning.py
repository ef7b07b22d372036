"""Plans a small table. No case needs a language model."""

import duckdb

from bertsort_sql.lookup import FitRequest, Source
from bertsort_sql.ordering import SortSettings
from bertsort_sql.plan import DuckDbTable, plan_table
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed

CONNECTION = duckdb.connect()
NOISE = "hash(n) % 1000 / 7"


def plan_of(rows, **roles):
    """`rows` is a frame, or select items for each `n` of 600."""
    query = f"select {rows} from range(600) as t(n)" if isinstance(rows, str) else "from rows"
    CONNECTION.execute(f"create or replace table planned as {query}")
    types = {name: own for name, own, *_ in CONNECTION.sql("describe planned").fetchall()}

    def observe(scans):
        ((cell,),) = CONNECTION.sql(observation_sql("planned", scans, True)).fetchall()
        return read_observed(cell)

    columns = {name: name for name in types}
    table = DuckDbTable(CONNECTION, "planned", columns, Source("planned", types, observe))
    return plan_table(table, SortSettings(model="small"), FitRequest(), **roles)
