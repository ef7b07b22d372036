"""Orders a set of values by meaning. Knows nothing of DuckDB or dbt, and loads torch late."""

from bertsort_sql.ordering.result import Ordering
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.ordering.sorter import Sorter
from bertsort_sql.ordering.spelling import spelling_key

__all__ = ["Ordering", "SortSettings", "Sorter", "spelling_key"]
