"""The tables that an exported query joins, and the levels file that holds large ones."""

import json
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
    name: str  # its `column_name` in a levels file
    rows: pa.Table  # level_text, code_1, code_2, ...


def by_text(levels: Levels, codes: list[Code]) -> Joined:
    columns = [code.values[: len(levels.texts)] for code in codes]
    return _joined(levels.column, levels.texts, columns)


def by_key(levels: Levels, codes: list[Code]) -> Joined:
    rows = list(levels.rows_by_key.values())
    columns = [code.values[rows] for code in codes]
    return _joined(json.dumps([levels.column]), list(levels.rows_by_key), columns)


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


def count_codes(features: list[Feature]) -> int:
    return sum(
        len(table.texts) * len(codes)
        if isinstance(table, Levels)
        else len(table.numbers) * (len(PAIR_KEYS) + len(codes))
        for table, codes in codes_by_table(features).items()
    )


def levels_table(features: list[Feature]) -> pa.Table:
    """A scale has its rows twice. IDs are many, so the query works out their keys."""
    tables = []
    for table, codes in codes_by_table(features).items():
        if isinstance(table, Pairs):
            tables.append(by_pair(table, codes))
        else:
            tables += [by_text(table, codes), *([] if table.is_id else [by_key(table, codes)])]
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
