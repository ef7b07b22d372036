"""Categorical feature engineering inside the warehouse.

dbt imports this package on every command, so nothing heavy loads until it is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bertsort_sql.errors import BertsortError, BertsortWarning

if TYPE_CHECKING:
    from bertsort_sql.api.bert_sort_encoder import BertSortEncoder
    from bertsort_sql.api.dictionary_encoder import DictionaryEncoder
    from bertsort_sql.api.evaluation.call import evaluate
    from bertsort_sql.api.sorting import categorical, rank, sort
    from bertsort_sql.api.table_encoder import TableEncoder
    from bertsort_sql.dbt.python_models import score_dictionary, train_dictionary
    from bertsort_sql.dictionary.embedding import DictionaryEmbedding

__version__ = "0.2.0"
__all__ = [
    "BertSortEncoder",
    "BertsortError",
    "BertsortWarning",
    "DictionaryEmbedding",
    "DictionaryEncoder",
    "TableEncoder",
    "categorical",
    "evaluate",
    "rank",
    "register",
    "score_dictionary",
    "sort",
    "train_dictionary",
]

_HOMES = {
    "BertSortEncoder": "api.bert_sort_encoder",
    "DictionaryEncoder": "api.dictionary_encoder",
    "TableEncoder": "api.table_encoder",
    "evaluate": "api.evaluation.call",
    "DictionaryEmbedding": "dictionary.embedding",
    **dict.fromkeys(["categorical", "rank", "sort"], "api.sorting"),
    **dict.fromkeys(["score_dictionary", "train_dictionary"], "dbt.python_models"),
}


def register(connection: Any, **settings: Any) -> None:
    """Add `bert_sort`, `bert_rank`, `bert_is_ordinal` and `bert_sort_agg` to a DuckDB connection
    or a SparkSession.

    Calling it again replaces the settings. Nothing is written to the database, and no model loads
    until a sort needs one.

    >>> import duckdb
    >>> connection = duckdb.connect()
    >>> register(connection)
    >>> connection.sql("select bert_sort(['XL', 'S', 'M'])").fetchall()
    [(['S', 'M', 'XL'],)]
    """
    # Told by name, so that a DuckDB user needs no pyspark.
    is_spark = any(kind.__module__.startswith("pyspark.") for kind in type(connection).__mro__)
    home = import_module("bertsort_sql.spark" if is_spark else "bertsort_sql.sql.functions")
    home.register(connection, **settings)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
