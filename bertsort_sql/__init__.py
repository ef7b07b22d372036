"""Categorical feature engineering inside the warehouse.

dbt imports this package on every command, so nothing heavy loads until it is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bertsort_sql.errors import BertsortError

if TYPE_CHECKING:
    from bertsort_sql.dictionary.embedding import DictionaryEmbedding
    from bertsort_sql.integrations.dbt.python_models import score_dictionary, train_dictionary

__version__ = "0.1.0"
__all__ = [
    "BertsortError",
    "DictionaryEmbedding",
    "register",
    "score_dictionary",
    "train_dictionary",
]

_HOMES = {
    "DictionaryEmbedding": "bertsort_sql.dictionary.embedding",
    "score_dictionary": "bertsort_sql.integrations.dbt.python_models",
    "train_dictionary": "bertsort_sql.integrations.dbt.python_models",
}


def register(connection: Any, **settings: Any) -> None:
    """Add `bert_sort`, `bert_rank`, `bert_is_ordinal` and `bert_sort_agg` to a DuckDB connection
    or a SparkSession.

    Calling it again replaces the settings. Nothing is written to the database, and no model loads
    until a sort needs one.
    """
    # Told by name, so that a DuckDB user needs no pyspark.
    is_spark = any(kind.__module__.startswith("pyspark.") for kind in type(connection).__mro__)
    home = import_module(
        "bertsort_sql.spark" if is_spark else "bertsort_sql.integrations.duckdb_functions"
    )
    home.register(connection, **settings)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
