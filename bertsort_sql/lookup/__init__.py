"""How ranks are given and kept. A fit has two steps, and an engine reads between them:

fit = TableFit(request, stored_rows, column_types, settings)
rows = fit.rows(read(fit.scans()))
"""

from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.lookup.request import FitRequest
from bertsort_sql.lookup.table_fit import TableFit
from bertsort_sql.tables.lookup import LookupRow, read_rows

__all__ = ["FitRequest", "LookupRow", "Observed", "Scan", "TableFit", "read_rows"]
