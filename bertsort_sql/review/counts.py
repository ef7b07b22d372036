"""How many rows hold each value. A lookup table does not store this, so it comes from the data."""

from collections import Counter
from collections.abc import Sequence

import duckdb

from bertsort_sql.dialects import DUCKDB
from bertsort_sql.files.readers.arrays import as_text
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.database import Table
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.review.cards import Counts, was_judged
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.tables.lookup import LookupRow


def columns_to_count(rows: list[LookupRow]) -> list[str]:
    """Those with ranks, and those that a person may yet call a scale."""
    return [each.name for each in summarise(rows) if not each.is_passed_over or was_judged(each)]


def count_values(
    connection: duckdb.DuckDBPyConnection, relation: str, columns: Sequence[str]
) -> Counts:
    """In one pass. `relation` is SQL already."""
    counts: Counts = {name: {} for name in columns}
    if not columns:
        return counts
    cells = ", ".join(DUCKDB.value_text(identifier(name)) for name in columns)
    found = connection.execute(f"""
        select position, text, count(*)
        from (select unnest(range({len(columns)})) as position, unnest([{cells}]) as text
              from {relation})
        where text is not null
        group by all
    """).fetchall()
    for position, text, count in found:
        counts[columns[position]][text] = count
    return counts


def count_in_file(table: TableFile, columns: list[str]) -> Counts:
    """A column that the file lacks is left out."""
    places = {name.lower(): place for place, name in enumerate(table.names)}
    counts = {name: Counter[str]() for name in columns if name.lower() in places}
    for batch in table.batches():
        for name, own in counts.items():
            texts = as_text(batch.data.column(places[name.lower()])).drop_null()
            own.update({n["values"]: n["counts"] for n in texts.value_counts().to_pylist()})
    return {name: dict(own) for name, own in counts.items()}


def count_in_source(
    connection: duckdb.DuckDBPyConnection, tables: list[Table], rows: list[LookupRow]
) -> tuple[Counts, str] | None:
    """The counts and the name of the table that `rows` were fitted on, if that is beyond doubt.

    The rows give only its bare name, which may also be a CTE's or another database's. So one
    table must have that name and the columns, and hold no value that the fit has not seen.
    """
    names = {name.lower() for row in rows for name in row.read_state().get("sources", [])}
    matches = [table for table in tables if table.name.lower() in names]
    if len(names) != 1 or len(matches) != 1:
        return None
    (table,) = matches
    present = {name.lower() for name in table.columns}
    columns = [name for name in columns_to_count(rows) if name.lower() in present]
    try:
        counts = count_values(connection, table.sql, columns)
    except duckdb.Error:  # a view may need a file, a function or a database that is not here
        return None
    known = {(row.column_name, row.value) for row in rows}
    held = {
        (name, value) for name in columns for value in counts[name] if (name, None) not in known
    }
    return (counts, str(table)) if held and held <= known else None
