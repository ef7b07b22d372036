"""A file's rows as dbt can load them: one line of names, and no text that it would change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.database import reading
from bertsort_sql.files.typed_rows import TEXTS, narrowest_types
from bertsort_sql.support.files import exact_glob
from bertsort_sql.support.scratch import give_back_memory
from bertsort_sql.support.sql_text import identifier, literal

# dbt loads these texts as NULL, so the seed puts an escape first, which the model takes off.
_LOADED_AS_NULL, _ESCAPE = r"(?i)[\s\pZ]*(null)?[\s\pZ]*", "~"


def columns_to_escape(
    connection: duckdb.DuckDBPyConnection, rows: str, types: Mapping[str, str]
) -> list[str]:
    texts = [name for name, own in types.items() if own == "VARCHAR"]
    tests = [f"bool_or(regexp_full_match({identifier(n)}, '{_LOADED_AS_NULL}'))" for n in texts]
    ((_, *found),) = connection.execute(
        f"select count(*), {', '.join(tests)} from {rows}"
    ).fetchall()
    return [name for name, is_lost in zip(texts, found, strict=True) if is_lost]


def write_copy(
    connection: duckdb.DuckDBPyConnection, path: Path, cells: Mapping[str, str], escaped: list[str]
) -> int:
    """Gives the number of rows. Unquoted, 'a' may be loaded as a, and #1 as a comment."""
    needs_escape = f"^({_ESCAPE}|{_LOADED_AS_NULL}$)"
    items = [
        (f"regexp_replace({cell}, '{needs_escape}', '{_ESCAPE}\\0')" if name in escaped else cell)
        + f" as {identifier(name)}"
        for name, cell in cells.items()
    ]
    rows = f"select {', '.join(items)} from {TEXTS}"
    options = "format csv, header, force_quote *"
    give_back_memory()  # before the one query that reads every column
    return connection.execute(f"copy ({rows}) to {literal(str(path))} ({options})").fetchall()[0][0]


def unescaped(name: str) -> str:
    return f"case when substr({name}, 1, 1) = '{_ESCAPE}' then substr({name}, 2) else {name} end"


def types_as_it_stands(file: CsvFile) -> dict[str, str]:
    """For a plain CSV file that becomes a seed unchanged. One 'NA' makes a column text."""
    rows = (
        f"read_csv({literal(exact_glob(file.path))}, delim=',', header=true, all_varchar=true, "
        "quote='\"', escape='\"', hive_partitioning=false)"
    )
    with reading(file.path, is_database=False) as connection:
        types = narrowest_types(connection, rows, {name: identifier(name) for name in file.names})
        if lost := columns_to_escape(connection, rows, types):
            raise DataError(f"dbt would load some text of {lost[0]!r} as NULL. Use init.")
    return types


def seed_properties(name: str, types: Mapping[str, str]) -> dict[str, Any]:
    """Left to guess, dbt takes a long ID for a 32-bit number, and 007 for 7."""
    return {"seeds": [{"name": name, "config": {"delimiter": ",", "column_types": dict(types)}}]}
