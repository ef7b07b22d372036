"""A file's rows as dbt can load them: one line of names, and a type that loses nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import TEXT, as_text
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.database import reading
from bertsort_sql.lookup import Scan
from bertsort_sql.support.files import exact_glob
from bertsort_sql.support.progress import warn
from bertsort_sql.support.scratch import give_back_memory
from bertsort_sql.support.sql_text import identifier, literal
from bertsort_sql.support.sql_types import kind_of

TEXTS = "texts"
_COLUMNS_AT_ONCE = 50  # whose distinct values are in memory together
# The first that fits every value. 007 is no number, and neither is the ID 2310009E13.
_PATTERNS = {
    "BIGINT": "0|-?[1-9][0-9]*",
    "DOUBLE": "-?((0|[1-9][0-9]*)([.][0-9]+)?|[.][0-9]+|[0-9]([.][0-9]+)?[eE][+-][0-9]+|inf)",
    "BOOLEAN": "true|false",
    "DATE": "[0-9]{4}-[0-9]{2}-[0-9]{2}",
    "TIMESTAMP": "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]{1,6})?)?)?",
}
# A double must hold each value's digits and keep the values apart. A zero may end a fraction as
# in 5.0, or where all have as many places; 250.10 beside 401.9 is a code.
# Rounding writes -0.0 for 0.0.
_DOUBLES_LOSE_NOTHING = """
    bool_and(
        regexp_full_match(replace(value, '.', ''), '-?0*[0-9]{1,15}0*([eE][+-]0?[0-9]{1,2})?')
        or value in (cast(number as varchar), printf('%.17g', number), printf('%.18e', number))
    )
    and count(distinct case when number <> 0 then value end) = count(distinct nullif(number, 0))
    and (
        not bool_or(regexp_matches(value, '[.][0-9]+0$'))
        or count(distinct length(nullif(split_part(value, '.', 2), ''))) = 1
    )"""
# What programs write for no number. "None" and "-" may well mean zero.
_NO_NUMBER = "n/?a|null|[?.]"
# dbt loads these texts as NULL, so the seed puts an escape first, which the model takes off.
_LOADED_AS_NULL, _ESCAPE = r"(?i)[\s\pZ]*(null)?[\s\pZ]*", "~"


def load_copy(
    connection: duckdb.DuckDBPyConnection,
    table: TableFile,
    originals: Mapping[str, str],
    types: Mapping[str, str],
    limits: Scan,
) -> dict[str, str]:
    """Makes the table `TEXTS`, without empty rows, and gives the SQL for each column in its type.

    `originals` and `types` are as the file has them, by the column's new name.
    """
    places = {name: table.names.index(own) for name, own in originals.items()}
    others = [name for name in originals if kind_of(types[name]) != "text"]
    schema = pa.schema((name, TEXT) for name in originals)
    connection.from_arrow(schema.empty_table()).create(TEXTS)
    for batch in table.batches():
        typed = table.typed(batch)  # in which a sheet's 25% is 0.25
        arrays = [(typed if name in others else batch.data)[at] for name, at in places.items()]
        texts = [as_text(array).cast(TEXT) for array in arrays]
        connection.from_arrow(pa.table(texts, schema=schema)).insert_into(TEXTS)
    is_empty = f"coalesce({', '.join(map(identifier, originals))}, null) is null"
    if n_empty := connection.execute(f"delete from {TEXTS} where {is_empty}").fetchall()[0][0]:
        warn(f"the seed leaves out the rows in which every cell is empty: {n_empty:,}")

    cells = {name: identifier(name) for name in originals}
    for start in range(0, len(others), _COLUMNS_AT_ONCE):
        some = others[start : start + _COLUMNS_AT_ONCE]
        observed = table.observe({originals[name]: limits for name in some})
        values = {
            name: _without_gaps(connection, cells[name], observed[originals[name]].missing)
            for name in some
        }
        for name, own in _narrowest(connection, TEXTS, values).items():
            if own != "VARCHAR":
                cells[name] = f"cast({values[name]} as {own})"
    give_back_memory()
    return cells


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
        types = _narrowest(connection, rows, {name: identifier(name) for name in file.names})
        if lost := columns_to_escape(connection, rows, types):
            raise DataError(f"dbt would load some text of {lost[0]!r} as NULL. Use init.")
    return types


def _without_gaps(connection: duckdb.DuckDBPyConnection, column: str, missing: list[str]) -> str:
    """A word such as NA becomes NULL only if it is the column's one way to say "nothing"."""
    value, always_null = f"trim({column})", ["nan", "NaN", *missing]
    gaps = connection.execute(f"""
        select distinct gap from (select coalesce({value}, '') as gap from {TEXTS})
        where gap similar to '(?i)|{_NO_NUMBER}' or gap in ({", ".join(map(literal, always_null))})
    """).fetchall()
    ways = [gap for (gap,) in gaps if gap not in always_null]
    # Only those that occur, since DuckDB takes memory for each part of each column's expression.
    nulls = [literal(gap) for (gap,) in gaps if gap in ["", *always_null] or len(ways) == 1]
    return f"case when {value} not in ({', '.join(nulls)}) then {value} end" if nulls else value


def _narrowest(
    connection: duckdb.DuckDBPyConnection, rows: str, values: Mapping[str, str]
) -> dict[str, str]:
    """The type for each of these expressions of text, in one pass."""
    tests = " ".join(
        f"when bool_and(regexp_full_match(value, '{pattern}') "
        f"and try_cast(value as {name}) is not null) "
        + (f"and {_DOUBLES_LOSE_NOTHING} " if name == "DOUBLE" else "")
        + f"then '{name}'"
        for name, pattern in _PATTERNS.items()
    )
    found = connection.execute(f"""
        select place, case {tests} else 'VARCHAR' end
        from (
            select *, try_cast(value as double) as number
            from (
                select unnest(range({len(values)})) as place,
                    unnest([{", ".join(values.values())}]) as value
                from {rows}
            )
        )
        where value is not null group by place
    """).fetchall()
    return dict.fromkeys(values, "VARCHAR") | {list(values)[place]: own for place, own in found}


def seed_properties(name: str, types: Mapping[str, str]) -> dict[str, Any]:
    """Left to guess, dbt takes a long ID for a 32-bit number, and 007 for 7."""
    return {"seeds": [{"name": name, "config": {"delimiter": ",", "column_types": dict(types)}}]}
