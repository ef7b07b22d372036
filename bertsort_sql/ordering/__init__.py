"""Orders a set of values by meaning. Knows nothing of DuckDB or dbt, and loads models late."""

from bertsort_sql.ordering.chat.second_opinion import Occasion
from bertsort_sql.ordering.labels.hints import hint_from_name
from bertsort_sql.ordering.labels.spelling import caseless_key, spelling_key
from bertsort_sql.ordering.labels.typos import likely_typos
from bertsort_sql.ordering.result import Ordering
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.ordering.sorter import Sorter

__all__ = [
    "Occasion",
    "Ordering",
    "SortSettings",
    "Sorter",
    "caseless_key",
    "hint_from_name",
    "likely_typos",
    "spelling_key",
]
