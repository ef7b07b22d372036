"""What a table's columns hold: exact counts, and a sample of their values."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import pyarrow as pa

from bertsort_sql.dialects import DUCKDB
from bertsort_sql.errors import DataError
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import Kind, kind_of

_SAMPLED_ROWS = 10_000
# DuckDB takes megabytes for each `count(distinct)`. A warehouse takes seconds for each query.
_AT_ONCE_ON_DUCKDB, _AT_ONCE_ELSEWHERE = 20, 200
_NAME_OF_AN_ID = re.compile(r"(?:.*_)?(?:id|key|code|zip|sku|no|uuid)_?|.*(?:zip|post)code")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|\W+")


@dataclass(frozen=True)
class Facts:
    name: str
    kind: Kind
    n_rows: int
    n_filled: int
    n_distinct: int
    sample: pa.Array  # as text, from the same rows in every column
    is_called_an_id: bool = False  # by its name, or by the user

    @property
    def n_levels(self) -> int:
        """NULL is a level."""
        return self.n_distinct + (self.n_filled < self.n_rows)

    @property
    def texts(self) -> set[str]:
        """Those of the sample that are not empty."""
        return set(filter(None, self.sample.unique().to_pylist()))


def gather_facts(table: Table, ids: Collection[str]) -> dict[str, Facts]:
    """Of each column but those of lists, records and the like."""
    kinds: dict[str, Kind] = {
        name: "text" if sql_type.upper().startswith(("ENUM(", "UUID")) else kind_of(sql_type)
        for name, sql_type in table.types.items()
    }
    names = [name for name, kind in kinds.items() if kind != "other"]
    ((n_rows,),) = table.select(["count(*)"])
    if not (n_rows and names):
        raise DataError("The table has no rows, or no column of a simple type. Load it first.")

    at_once = _AT_ONCE_ON_DUCKDB if table.engine is DUCKDB else _AT_ONCE_ELSEWHERE
    counts = _counts(table, [table.columns[name] for name in names], at_once)
    texts = [table.engine.value_text(table.columns[name], kinds[name]) for name in names]
    samples = _samples(table, texts, at_once if table.shuffles_alike else len(texts))
    facts = {}
    for name, (n_filled, n_distinct), sample in zip(names, counts, samples, strict=True):
        words = _BETWEEN_WORDS.sub("_", name).lower()
        is_id = name in ids or name in table.categorical or bool(_NAME_OF_AN_ID.fullmatch(words))
        facts[name] = Facts(name, kinds[name], int(n_rows), n_filled, n_distinct, sample, is_id)
    return facts


def _counts(table: Table, columns: list[str], at_once: int) -> Iterator[tuple[int, int]]:
    """Each one's filled cells, and its distinct values."""
    for start in range(0, len(columns), at_once):
        some = columns[start : start + at_once]
        (found,) = table.select(f"count({how}{sql})" for sql in some for how in ("", "distinct "))
        yield from zip(map(int, found[::2]), map(int, found[1::2]), strict=True)


def _samples(table: Table, texts: list[str], at_once: int) -> Iterator[pa.Array]:
    for start in range(0, len(texts), at_once):
        some = texts[start : start + at_once]
        rows = table.select(some, f"order by {table.shuffling} limit {_SAMPLED_ROWS}")
        yield from (pa.array(cells, pa.string()) for cells in zip(*rows, strict=True))
