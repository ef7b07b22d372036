"""The lookup table: its rows, and the rules by which ranks are given and kept.

Plain Python that knows nothing of dbt. A fit has two steps, with one query between them:

    fit = TableFit(request, stored_rows, column_types, settings)
    observed = run(observation_sql(relation, fit.scans()))
    rows = fit.rows(observed)
"""

from bertsort_sql.lookup.observing import Observed, observation_sql, read_observed
from bertsort_sql.lookup.request import FitRequest
from bertsort_sql.lookup.table_fit import TableFit
from bertsort_sql.tables.lookup import LookupRow, read_rows

__all__ = [
    "FitRequest",
    "LookupRow",
    "Observed",
    "TableFit",
    "observation_sql",
    "read_observed",
    "read_rows",
]
