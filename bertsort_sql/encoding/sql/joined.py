"""The tables that an exported query joins, and the levels file that holds large ones."""

import json
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bertsort_sql.encoding.description import PAIR_BASE, Code, Feature, Pairs, codes_by_table
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.formats import LEVELS

PAIR_KEYS = ["code_1", "code_2"]


class Joined(NamedTuple):
    name: str  # its `column_name` in a levels file, before any of `name_endings`
    rows: pa.Table  # level_text, code_1, code_2, ...


def by_text(levels: Levels, codes: list[Code]) -> Joined:
    columns = [code.values[: len(levels.texts)] for code in codes]
    return _joined(levels.column, levels.texts, columns)


def by_key(levels: Levels, codes: list[Code]) -> Joined:
    rows = list(levels.rows_by_key.values())
    columns = [code.values[rows] for code in codes]
    return _joined(_name_of_keys(levels), list(levels.rows_by_key), columns)


def by_pair(pairs: Pairs, codes: list[Code]) -> Joined:
    """Its first codes, `PAIR_KEYS`, are the numbers of the two IDs."""
    columns = [*np.divmod(pairs.numbers, PAIR_BASE), *(code.values[:-1] for code in codes)]
    return _joined(pairs.name, [""] * len(pairs.numbers), columns)


def _joined(name: str, texts: list[str], columns: list[np.ndarray]) -> Joined:
    codes = {
        f"code_{number}": pa.array(column.astype(float), from_pandas=True)
        for number, column in enumerate(columns, 1)
    }
    return Joined(name, pa.table({"level_text": pa.array(texts, pa.string()), **codes}))


def name_endings(tables: Iterable[Levels | Pairs]) -> dict[Levels | Pairs, str]:
    """What follows each table's names in a levels file: nothing, or ' #2' where they are taken."""
    endings, taken = {}, set[str]()
    for table in tables:
        names = [table.name] if isinstance(table, Pairs) else [table.column, _name_of_keys(table)]
        for ending in chain([""], map(" #{}".format, count(2))):
            own = {name.lower() + ending for name in names}  # a collation may ignore case
            if taken.isdisjoint(own):
                break
        endings[table] = ending
        taken |= own
    return endings


def _name_of_keys(levels: Levels) -> str:
    return json.dumps([levels.column])


def levels_table(features: list[Feature]) -> pa.Table:
    """A scale has its rows twice. IDs are many, so the query works out their keys."""
    tables, codes_of = [], codes_by_table(features)
    for table, ending in name_endings(codes_of).items():
        codes = codes_of[table]
        if isinstance(table, Pairs):
            own = [by_pair(table, codes)]
        else:
            own = [by_text(table, codes), *([] if table.is_id else [by_key(table, codes)])]
        tables += [Joined(name + ending, rows) for name, rows in own]
    named = [
        rows.add_column(0, "column_name", pa.repeat(name, len(rows))).append_column(
            "format_version", pa.repeat(LEVELS.version, len(rows))
        )
        for name, rows in tables
    ]
    return pa.concat_tables(named, promote_options="permissive")


def is_levels_file(path: Path) -> bool:
    try:
        return {"column_name", "level_text"} <= set(pq.read_schema(path).names)
    except (pa.ArrowException, OSError):
        return False


def write_levels(features: list[Feature], path: Path) -> None:
    with replacing(path) as draft:
        pq.write_table(levels_table(features), draft)
