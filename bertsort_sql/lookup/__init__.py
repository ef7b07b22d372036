"""How ranks are given and kept. Every way in calls `fit_table`, so start at fit.py."""

from bertsort_sql.lookup.fit import Fit, Source, fit_table
from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.lookup.request import FitRequest
from bertsort_sql.tables.lookup import LookupRow, read_rows

__all__ = ["Fit", "FitRequest", "LookupRow", "Observed", "Scan", "Source", "fit_table", "read_rows"]
