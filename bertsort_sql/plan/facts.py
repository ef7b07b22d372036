"""What a table's columns hold: exact counts, and a sample of their values."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from bertsort_sql.dialects import DUCKDB
from bertsort_sql.encoding.flags import MOST_FLAGS
from bertsort_sql.errors import DataError
from bertsort_sql.plan.table import Table
from bertsort_sql.support.sql_types import NUMBER_KINDS, Kind, kind_to_read

_SAMPLED_ROWS = 10_000
_MANY_BUCKETS = 10**9
_LARGEST_USUAL_NUMBER = 1e100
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
    is_called_an_id: bool = False  # by its name, by the user, or by numbered_ids.py
    has_huge_numbers: bool = False  # or infinite ones

    @property
    def n_levels(self) -> int:
        """NULL is a level."""
        return self.n_distinct + (self.n_filled < self.n_rows)

    @property
    def may_be_a_key(self) -> bool:
        # In a table of a few rows, the levels of a scale may each occur once.
        is_long_text = self.kind == "text" and self.n_distinct > MOST_FLAGS
        return self.n_distinct == self.n_rows > 1 and (self.kind == "integer" or is_long_text)

    @property
    def texts(self) -> set[str]:
        """Those of the sample that are not empty."""
        return set(filter(None, self.sample.unique().to_pylist()))

    @property
    def values(self) -> pd.Series:
        """The sample, with numbers as numbers."""
        values = pd.Series(self.sample.to_numpy(zero_copy_only=False), dtype=object)
        return pd.to_numeric(values, errors="coerce") if self.kind in NUMBER_KINDS else values


def snake_case(name: str) -> str:
    return _BETWEEN_WORDS.sub("_", name).lower()


def gather_facts(table: Table, ids: Collection[str]) -> dict[str, Facts]:
    """Of each column but those of lists, records and the like."""
    kinds = {name: kind_to_read(sql_type) for name, sql_type in table.types.items()}
    names = [name for name, kind in kinds.items() if kind != "other"]
    ((n_rows,),) = table.select(["count(*)"])
    if not (n_rows and names):
        raise DataError("The table has no rows, or no column of a simple type. Load it first.")

    at_once = _AT_ONCE_ON_DUCKDB if table.engine is DUCKDB else _AT_ONCE_ELSEWHERE
    counts = _counts(table, [table.columns[name] for name in names], at_once)
    texts = [table.engine.value_text(table.columns[name], kinds[name]) for name in names]
    samples = _samples(table, texts, at_once if table.shuffles_alike else len(texts))
    facts, huge = {}, _with_huge_numbers(table, [n for n in names if kinds[n] == "float"])
    for name, (n_filled, n_distinct), sample in zip(names, counts, samples, strict=True):
        words = snake_case(name)
        is_id = name in ids or name in table.categorical or bool(_NAME_OF_AN_ID.fullmatch(words))
        facts[name] = Facts(
            name, kinds[name], int(n_rows), n_filled, n_distinct, sample, is_id, name in huge
        )
    return facts


def distinct_texts(table: Table, column: Facts) -> list[str]:
    """Of all its rows."""
    rows = table.select([_text_sql(table, column)], "group by 1")
    return sorted(text for (text,) in rows if text is not None)


def first_rows(table: Table, columns: list[Facts]) -> list[Facts]:
    """With a sample that is the table's first rows, in the order in which they are stored."""
    return _resampled(table, columns, "")


def sampled_by_value(table: Table, columns: list[Facts]) -> list[Facts]:
    """With a sample that is all the rows of some values of the first of them."""
    draw = table.engine.hash_bucket(_text_sql(table, columns[0]), _MANY_BUCKETS)
    return _resampled(table, columns, "order by 1", draw)


def _resampled(table: Table, columns: list[Facts], order: str, draw: str = "0") -> list[Facts]:
    texts = [_text_sql(table, each) for each in columns]
    _, *samples = zip(*table.select([draw, *texts], f"{order} limit {_SAMPLED_ROWS}"), strict=True)
    return [
        replace(each, sample=pa.array(cells, pa.string()))
        for each, cells in zip(columns, samples, strict=True)
    ]


def fixes_in_all_rows(table: Table, column: Facts, other: Facts, with_nulls: bool = False) -> bool:
    """Whether the rows that have one value of `column` have one of `other`."""
    value, fixed = _text_sql(table, column), _text_sql(table, other)
    fixed = table.engine.row_part(fixed) if with_nulls else fixed
    most_mixed = "group by 1 order by 2 desc limit 1"
    ((_, n_values),) = table.select([value, f"count(distinct {fixed})"], most_mixed)
    return n_values == 1


def _text_sql(table: Table, column: Facts) -> str:
    return table.engine.value_text(table.columns[column.name], column.kind)


def _with_huge_numbers(table: Table, floats: list[str]) -> set[str]:
    engine = table.engine
    tests = [
        f"count(case when {engine.is_infinite(sql)} or {engine.is_finite(sql)} "
        f"and abs({sql}) > {_LARGEST_USUAL_NUMBER} then 1 end)"
        for sql in map(table.columns.__getitem__, floats)
    ]
    counts = table.select(tests)[0] if floats else ()
    return {name for name, count in zip(floats, counts, strict=True) if count}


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
