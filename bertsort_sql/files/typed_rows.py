"""A file's rows in DuckDB, with a type for each column that loses nothing."""

from collections.abc import Collection, Mapping

import duckdb
import pyarrow as pa

from bertsort_sql.files.readers.arrays import TEXT, as_text
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.typed_file import DatabaseTable, ParquetFile
from bertsort_sql.lookup import Scan
from bertsort_sql.lookup.request import find_name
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
_BOOLEANS = [{"true", "false"}, {"True", "False"}, {"TRUE", "FALSE"}]
# What programs write for no number. "None" and "-" may well mean zero.
_NO_NUMBER = "n/?a|null|[?.]"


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
        warn(f"rows in which every cell is empty are left out: {n_empty:,}")

    cells = {name: identifier(name) for name in originals}
    for start in range(0, len(others), _COLUMNS_AT_ONCE):
        some = others[start : start + _COLUMNS_AT_ONCE]
        observed = table.observe({originals[name]: limits for name in some})
        values = {
            name: _without_gaps(connection, cells[name], observed[originals[name]].missing)
            for name in some
        }
        values |= {name: f"lower({values[name]})" for name in some if types[name] == "BOOLEAN"}
        for name, own in narrowest_types(connection, TEXTS, values).items():
            if own != "VARCHAR":
                cells[name] = f"cast({values[name]} as {own})"
    give_back_memory()
    return cells


def booleans_in(file: TableFile, limits: Scan) -> list[str]:
    """A CSV file's columns of true and false, which its reader takes for text."""
    types = file.column_types(limits) if isinstance(file, CsvFile) else {}
    texts = {name: limits for name, sql_type in types.items() if kind_of(sql_type) == "text"}
    observed = file.observe(texts) if texts else {}
    return [name for name, seen in observed.items() if set(seen.values) in _BOOLEANS]


def has_types(file: TableFile) -> bool:
    return isinstance(file, ParquetFile | DatabaseTable)


def read_file(file: TableFile, limits: Scan, texts: Collection[str] = ()) -> pa.Table:
    """All its rows. In a file with no types, the columns `texts` stay text, whatever they spell."""
    if has_types(file):
        batches = (batch.data for batch in file.batches())
        return pa.Table.from_batches(batches).rename_columns(file.names)
    types = file.column_types(limits) | dict.fromkeys(booleans_in(file, limits), "BOOLEAN")
    types |= {name: "VARCHAR" for name in types if find_name(name, texts)}
    with duckdb.connect() as connection:
        names = {name: name for name in types}
        cells = load_copy(connection, file, names, types, limits)
        items = ", ".join(f"{cell} as {identifier(name)}" for name, cell in cells.items())
        return connection.sql(f"select {items} from {TEXTS}").to_arrow_table()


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


def narrowest_types(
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
