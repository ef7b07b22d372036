"""The SQL functions, for a DuckDB connection.

DuckDB's Python functions belong to the database and take no named arguments. So each is registered
once under a private name, and each connection gets temporary macros that carry the public names,
the defaults and the number of its settings.
"""

import json
import threading
from collections.abc import Callable
from itertools import count
from typing import Any

import duckdb
import pyarrow as pa

from bertsort_sql import __version__
from bertsort_sql.dbt import orderings as dbt_orderings
from bertsort_sql.dbt.matching_macros import fault_of_macros
from bertsort_sql.ordering import Ordering, Sorter, SortSettings
from bertsort_sql.sql.ctrl_c import listen_for_ctrl_c, until_ctrl_c
from bertsort_sql.support.console import warnings_to
from bertsort_sql.support.progress import warn_caller
from bertsort_sql.support.sql_text import identifier, literal
from bertsort_sql.tables.lookup import SQL_TYPES

# In the order in which a call may pass them by position.
OPTIONS = ("method", "model", "hint")
_RANK_TYPES = {
    "value": "VARCHAR",
    "rank": "DOUBLE",
    "method": "VARCHAR",
    "confidence": "DOUBLE",
    "score": "DOUBLE",
}

_registered: dict[int, "SqlFunctions"] = {}
_numbers = count()
_registering = threading.Lock()


def register(
    connection: duckdb.DuckDBPyConnection, stop_on_ctrl_c: bool = False, **settings: Any
) -> None:
    """Give this connection `bert_sort`, `bert_rank`, `bert_is_ordinal` and `bert_sort_agg`.

    Calling it again replaces the settings. A cursor is a connection of its own: register it too.
    Nothing is written to the database, and no model loads until a sort needs one.

    >>> connection = duckdb.connect()
    >>> register(connection)
    >>> connection.sql("select bert_sort_agg(x) from unnest(['2 kg', '500 g']) as t(x)").fetchall()
    [(['500 g', '2 kg'],)]
    """
    functions = SqlFunctions(SortSettings.parse(settings), warn_caller)
    functions.add_to_database(connection)
    functions.add_to_connection(connection)
    if stop_on_ctrl_c:
        listen_for_ctrl_c()


class SqlFunctions:
    """The SQL functions under one set of settings."""

    def __init__(
        self, settings: SortSettings, on_warning: Callable[[str], None] | None = None
    ) -> None:
        self.sorter, self.on_warning, self._number = Sorter(settings), on_warning, next(_numbers)
        _registered[self._number] = self

    def add_to_database(self, connection: duckdb.DuckDBPyConnection) -> None:
        with _registering:
            query = "select function_name from duckdb_functions() where function_name ^@ '_bert'"
            present = {name for (name,) in connection.execute(query).fetchall()}
            for name, (function, parameters, result, kind) in _FUNCTIONS.items():
                if name not in present:
                    # With side effects declared, EXPLAIN and LIMIT 0 do not call a function.
                    connection.create_function(  # type: ignore[call-overload]
                        name,
                        function,
                        parameters,
                        duckdb.sqltype(result),
                        type=kind,
                        null_handling="special",
                        side_effects=True,
                    )

    def add_to_connection(self, connection: duckdb.DuckDBPyConnection) -> None:
        options = ", ".join(f"{name} := null" for name in OPTIONS)
        passed_on = ", ".join(f"{name} := {name}" for name in OPTIONS)
        # One value past the limit is enough for the refusal, and the rest stay out of Python.
        most = self.sorter.settings.max_values + 1
        values = f"list_sort(list_distinct(cast(items as varchar[]))[:{most}])"
        call = (
            f"case when items is not null then cast(to_json({{'sorter': {self._number}, "
            f"'values': {values}, 'method': method, 'model': model, "
            "'hint': cast(hint as varchar)}) as varchar) end"
        )
        group = 'list(distinct cast(item as varchar) collate "binary")'
        macros = {
            f"bert_sort(items, {options})": f"_bert_sort({call})",
            f"bert_rank(items, {options})": f"_bert_rank({call})",
            f"bert_is_ordinal(items, {options})": f"_bert_is_ordinal({call})",
            f"bert_sort_agg(item, {options})": f"bert_sort({group}, {passed_on})",
            "_bertsort_version()": literal(__version__),
            "_bertsort_settings()": str(self._number),
        }
        connection.execute(
            ";".join(f"create or replace temporary macro {m} as {sql}" for m, sql in macros.items())
        )


@until_ctrl_c()
def _for_each_set(calls: pa.ChunkedArray, answer: Callable[[Ordering], Any], result: Any) -> Any:
    """Answer each distinct call in a batch of rows once."""
    encoded = calls.combine_chunks().dictionary_encode()
    answers = []
    for call in map(json.loads, encoded.dictionary.to_pylist()):
        functions, options = _registered[call["sorter"]], {name: call[name] for name in OPTIONS}
        with warnings_to(functions.on_warning):
            ordering = functions.sorter.order(call["values"], **options)
        answers.append(answer(ordering))
    return pa.array(answers, result).take(encoded.indices)


def _bert_sort(calls: pa.ChunkedArray) -> pa.Array:
    return _for_each_set(calls, lambda ordering: list(ordering.ranks), pa.list_(pa.string()))


def _bert_rank(calls: pa.ChunkedArray) -> pa.Array:
    def entries(ordering: Ordering) -> list[tuple[Any, ...]]:
        shared = ordering.method, ordering.confidence, ordering.score
        return [(value, rank, *shared) for value, rank in ordering.ranks.items()]

    arrow_types = {"VARCHAR": pa.string(), "DOUBLE": pa.float64()}
    entry = pa.struct({name: arrow_types[sql_type] for name, sql_type in _RANK_TYPES.items()})
    return _for_each_set(calls, entries, pa.list_(entry))


def _bert_is_ordinal(calls: pa.ChunkedArray) -> pa.Array:
    return _for_each_set(calls, lambda ordering: ordering.is_ordinal, pa.bool_())


def _plan(number: int, call: str, stored: str | None, overrides: str | None) -> str:
    return dbt_orderings.plan(_registered[number].sorter.settings, call, stored, overrides)


def _fit(number: int, call: str, stored: str | None, overrides: str | None, observed: str) -> Any:
    return dbt_orderings.fit(_registered[number].sorter.settings, call, stored, overrides, observed)


def _list_of_structs(types: dict[str, str]) -> str:
    fields = ", ".join(f"{identifier(name)} {sql_type}" for name, sql_type in types.items())
    return f"STRUCT({fields})[]"


_CALL, _LOOKUP_ROWS = ["INTEGER", "VARCHAR", "VARCHAR", "VARCHAR"], _list_of_structs(SQL_TYPES)
# Held by the module because DuckDB keeps no reference of its own once a connection closes.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], list[str], str, str]] = {
    "_bert_sort": (_bert_sort, ["VARCHAR"], "VARCHAR[]", "arrow"),
    "_bert_rank": (_bert_rank, ["VARCHAR"], _list_of_structs(_RANK_TYPES), "arrow"),
    "_bert_is_ordinal": (_bert_is_ordinal, ["VARCHAR"], "BOOLEAN", "arrow"),
    "_bertsort_fault_of_macros": (fault_of_macros, ["VARCHAR"], "VARCHAR", "native"),
    "_bertsort_plan_orderings": (_plan, _CALL, "VARCHAR", "native"),
    "_bertsort_fit_orderings": (_fit, [*_CALL, "VARCHAR"], _LOOKUP_ROWS, "native"),
}
