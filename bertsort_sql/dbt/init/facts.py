"""What a table's columns hold: exact counts, and a sample of their values."""

from dataclasses import dataclass

from bertsort_sql.dbt.init.sources import Source
from bertsort_sql.errors import DataError
from bertsort_sql.support.sql_types import Kind, kind_of

_SAMPLED_ROWS = 10_000
_COLUMNS_AT_ONCE = 200


@dataclass(frozen=True)
class Facts:
    name: str
    kind: Kind
    n_rows: int
    n_filled: int
    n_distinct: int
    sample: list[str | None]  # as text, from the same rows in every column

    @property
    def is_unique(self) -> bool:
        return self.n_distinct == self.n_rows > 1

    @property
    def n_levels(self) -> int:
        """NULL is a level."""
        return self.n_distinct + (self.n_filled < self.n_rows)


def kinds_of(source: Source) -> dict[str, Kind]:
    return {
        name: "text" if sql_type.upper().startswith(("ENUM(", "UUID")) else kind_of(sql_type)
        for name, sql_type in source.types.items()
    }


def gather_facts(source: Source) -> dict[str, Facts]:
    """Of each column but those of lists, records and the like."""
    kinds = {name: kind for name, kind in kinds_of(source).items() if kind != "other"}
    names, n_rows = list(kinds), 0
    counts: list[int] = []
    for start in range(0, len(names), _COLUMNS_AT_ONCE):
        some = names[start : start + _COLUMNS_AT_ONCE]
        items = [f"count({each}{name})" for name in some for each in ("", "distinct ")]
        ((n_rows, *found),) = source.query(["count(*)", *items])
        counts += map(int, found)
    if not n_rows:
        raise DataError("The table has no rows, or no column of a simple type. Load it first.")
    texts = [source.engine.value_text(name, kind) for name, kind in kinds.items()]
    sample = source.query(texts, f"order by {source.shuffling} limit {_SAMPLED_ROWS}")
    return {
        name: Facts(
            name, kinds[name], int(n_rows), counts[2 * at], counts[2 * at + 1], list(values)
        )
        for at, (name, values) in enumerate(zip(names, zip(*sample, strict=True), strict=True))
    }
