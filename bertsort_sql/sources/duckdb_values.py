"""The one query of a lookup fit on DuckDB: each column's distinct values, never past its limit."""

import json
from collections.abc import Mapping

import duckdb

from bertsort_sql.lookup import Observed, Scan
from bertsort_sql.support.sql_text import identifier, literal

# Before version 2, DuckDB collects every distinct value before it applies a limit.
_STOPS_EARLY = not duckdb.__version__.startswith("1.")
MOST_OWN_PASSES = 50  # each adds to the depth of the query, which DuckDB limits


def observation_sql(relation: str, scans: Mapping[str, Scan], is_columnar: bool) -> str:
    """A DuckDB query whose one cell `read_observed` reads. `relation` is SQL already.

    Stored columns are read one by one, which stops at the first value too many. A view would
    then be computed once for each column, so there one pass serves them all.
    """
    is_columnar = is_columnar and _STOPS_EARLY and len(scans) <= MOST_OWN_PASSES
    read = _own_pass if is_columnar else _shared_pass
    entries = []
    for name, scan in scans.items():
        column = f"source.{identifier(name)}"
        values = read(relation, column, scan)
        fields = [
            f"'column': {literal(name)}",
            f"'values': list_transform({values}, lambda v: left(v, {scan.max_value_length + 1}))",
        ]
        no_rows = f" from {_as_source(relation)} where false"
        sample = f"(select any_value({column}){no_rows})" if is_columnar else f"any_value({column})"
        fields.append(f"'type': typeof({sample})")
        if scan.wants_declared_order:
            fields.append(f"'declared': enum_range({sample})")
        entries.append(f"\n    to_json({{{', '.join(fields)}}})")
    query = f"select to_json([{','.join(entries)}\n])"
    return query if is_columnar or not scans else f"{query} from {_as_source(relation)}"


def read_observed(cell: str) -> dict[str, Observed]:
    return {
        entry["column"]: Observed(
            sorted(entry["values"] or []), entry.get("declared", []), entry["type"]
        )
        for entry in json.loads(cell)
    }


def _as_source(relation: str) -> str:
    return f"(select * from {relation}) as source"


def _own_pass(relation: str, column: str, scan: Scan) -> str:
    # Under a collation such as NOCASE, DISTINCT would hide spellings that need a row each.
    return (
        f'(select list(text) from (select distinct cast({column} as varchar) collate "binary" '
        f"as text from {_as_source(relation)} where {column} is not null "
        f"limit {scan.max_values + 1}))"
    )


def _shared_pass(relation: str, column: str, scan: Scan) -> str:
    # A space-saving summary: of fixed size, and exact until it holds more than k values.
    return f"approx_top_k(cast({column} as varchar), {scan.max_values + 1})"
