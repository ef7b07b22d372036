"""Categorical feature engineering inside the warehouse.

dbt imports this package on every command, so nothing heavy loads until it is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bertsort_sql.errors import BertsortError

if TYPE_CHECKING:
    from bertsort_sql.dbt_dictionary import score_dictionary, train_dictionary
    from bertsort_sql.dictionary.module import DictionaryEmbedding
    from bertsort_sql.udfs import register

__version__ = "0.1.0"
__all__ = [
    "BertsortError",
    "DictionaryEmbedding",
    "register",
    "score_dictionary",
    "train_dictionary",
]

_HOMES = {
    "DictionaryEmbedding": "bertsort_sql.dictionary.module",
    "register": "bertsort_sql.udfs",
    "score_dictionary": "bertsort_sql.dbt_dictionary",
    "train_dictionary": "bertsort_sql.dbt_dictionary",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
