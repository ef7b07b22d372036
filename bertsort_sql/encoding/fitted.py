"""Any fitted table, read as what its encoding macro would give each new row."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.level_key import LevelKey, occurs
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.formats import ENCODER, LOOKUP, Format
from bertsort_sql.tables.lookup import SQL_TYPES, as_arrow
from bertsort_sql.tables.seed import read_table
from bertsort_sql.tables.seed_v2 import has_its_columns

Codes = Sequence[float | None]


@dataclass(frozen=True)
class OrdinalOptions:
    """The arguments of `ordinal_encode` that change a code."""

    scale: bool = False
    null_code: float | None = None
    unknown_code: float | None = None
    non_answer_code: float | None = None

    def given(self) -> dict[str, float]:
        """By the argument's name."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) is not field.default
        }


class Code(NamedTuple):
    source: int  # a place among the encodings, and after them the pairs
    place: int  # among its codes, from 0


Formula = list[tuple[Code, ...]]  # a sum of products


class Pairs(NamedTuple):
    name: str
    keys: tuple[Code, Code]  # what its first two codes must equal. An absent pair's codes are 0.
    levels: pa.Table


class Joint(NamedTuple):
    """The outputs that take more than one column."""

    outputs: dict[str, Formula]
    pairs: list[Pairs]
    crossed: list[Formula]  # for each class, all that crosses add to a score


@dataclass(frozen=True)
class Encoding:
    """One column's encoding. Codes come one for each output, and then any that `joint` needs."""

    column: str
    outputs: list[str]
    levels: pa.Table  # level_text, code_1, code_2, ...
    null_codes: Codes
    unknown_codes: Codes
    is_id: bool  # matched by an ID's canonical text, in which 2.0 is 2
    joint: Joint | None = None  # on the last of the encodings that it takes codes from

    @property
    def texts(self) -> pa.Array:
        return self.levels["level_text"].combine_chunks()

    @cached_property
    def key(self) -> LevelKey:
        return LevelKey.among(self.texts, self.is_id)

    @cached_property
    def rows_by_key(self) -> dict[str, int]:
        """Among `levels`. Where a table ranks two spellings apart, a third is neither."""
        keys = self.key.of(self.texts).to_pylist()
        rows = dict(zip(keys, range(len(keys)), strict=True))
        if self.is_id:
            return rows
        codes = self.levels["code_1"].to_pylist()
        apart = {key for key, code in zip(keys, codes, strict=True) if code != codes[rows[key]]}
        return {key: row for key, row in rows.items() if key not in apart}

    def levels_by_key(self) -> pa.Table:
        found = self.levels.take(pa.array(self.rows_by_key.values(), pa.int64()))
        return found.set_column(0, "level_text", pa.array(self.rows_by_key, pa.string()))

    @cached_property
    def has_long_ids(self) -> bool:
        """Whether a float could round another ID to one of these."""
        return self.is_id and occurs("^-?[0-9]{8,}$", self.texts)

    @cached_property
    def spellings_of_numbers(self) -> dict[float, str]:
        """One level's text for each number that has one code, to find it under another type."""
        found: dict[float, dict[float | None, str]] = defaultdict(dict)
        for level in [] if self.is_id else self.levels.to_pylist():
            if re.fullmatch(EXACT_NUMBER, level["level_text"]):
                found[float(level["level_text"])][level["code_1"]] = level["level_text"]
        return {number: min(texts.values()) for number, texts in found.items() if len(texts) == 1}


def without_ranks(column: str, suffix: str, options: OrdinalOptions) -> Encoding:
    """Of a column in which a fit saw no value."""
    levels = pa.schema({"level_text": pa.string(), "code_1": pa.float64()}).empty_table()
    return Encoding(
        column, [column + suffix], levels, [options.null_code], [options.unknown_code], is_id=False
    )


def read_encodings(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    columns: list[str],
    suffix: str | None,
    ordinal: OrdinalOptions,
) -> list[Encoding]:
    """`table` is SQL already. No `columns` means all that are fitted."""
    present = set(connection.sql(f"from {table}").columns)
    if has_its_columns(present):
        records = connection.sql(f"from {table}").to_arrow_table().to_pylist()
        connection.register(table := "bertsort_seed", as_arrow(read_table(records, "the seed")))
        present = set(SQL_TYPES)
    if {"column_name", "value", "rank", "format_version"} <= present:
        _check_version(connection, table, LOOKUP)
        return [
            _ordinal(connection, table, column, "_ord" if suffix is None else suffix, ordinal)
            for column in _chosen(columns, ranked_columns(connection, table))
        ]

    figure = next((name for name in ("weight", "mean", "frequency") if name in present), None)
    if not figure or not {"id_column", "id", "kind", "details", "format_version"} <= present:
        raise DataError(
            "That table cannot be exported. Name a lookup table, a weights table, or the table "
            "of target_means or level_counts."
        )
    if options := ordinal.given():
        raise SettingsError(f"Leave out {', '.join(options)}: only a lookup table takes that.")
    _check_version(connection, table, ENCODER)
    details = connection.sql(f"select details from {table} where kind = 'model'").fetchall()
    fit = json.loads(details[0][0])["encoding"] if details else {"columns": []}
    suffix = f"_{figure}" if suffix is None else suffix
    return [
        _by_id(connection, table, figure, column, suffix, fit)
        for column in _chosen(columns, fit["columns"])
    ]


def ranked_columns(connection: duckdb.DuckDBPyConnection, lookup: str) -> list[str]:
    found = connection.sql(f"select distinct column_name from {lookup} where value is not null")
    return sorted(name for (name,) in found.fetchall())


def _check_version(connection: duckdb.DuckDBPyConnection, table: str, newest: Format) -> None:
    ((version,),) = connection.sql(f"select max(format_version) from {table}").fetchall()
    newest.check(version, "The table")


def _chosen(columns: list[str], fitted: list[str]) -> list[str]:
    if not fitted:
        raise DataError("The table holds no fit yet. Run its model on some rows first.")
    for name in columns:
        if not find_name(name, fitted):
            raise SettingsError(f"'{name}' is not fitted. Choose from: {', '.join(fitted)}.")
    return list({name.lower(): name for name in columns or fitted}.values())


def _ordinal(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    column: str,
    suffix: str,
    options: OrdinalOptions,
) -> Encoding:
    scaled = "(rank - scale_min) / coalesce(nullif(scale_max - scale_min, 0), 1)"
    levels = connection.sql(f"""
        select value as level_text, max({scaled if options.scale else "rank"})::double as code_1
        from {table}
        where lower(column_name) = lower({literal(column)})
            and value is not null and method is distinct from 'unranked'
        group by all order by code_1, level_text""").to_arrow_table()
    for option, code in options.given().items():
        if option != "scale" and code in levels["code_1"].to_pylist():
            raise SettingsError(
                f"{option}={code:g} collides with a rank of column '{column}'. "
                "Choose a code far outside the ranks, such as -999."
            )
    if options.non_answer_code is not None:
        levels = levels.set_column(1, "code_1", levels["code_1"].fill_null(options.non_answer_code))
    return replace(without_ranks(column, suffix, options), levels=levels)


def _by_id(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    figure: str,
    column: str,
    suffix: str,
    fit: dict[str, Any],
) -> Encoding:
    classes = fit.get("classes") or []
    codes = ", ".join(
        f"max({figure}) filter ({chosen})::double as code_{number}"
        for number, chosen in enumerate([f"class = {literal(c)}" for c in classes] or ["true"], 1)
    )
    (prior,) = connection.sql(f"select {codes} from {table} where kind = 'prior'").fetchall()
    unknown = [code or 0.0 for code in prior]
    levels = connection.sql(f"""
        select id as level_text, {codes} from {table}
        where lower(id_column) = lower({literal(column)})
        group by all order by level_text""").to_arrow_table()
    is_null = pc.is_null(levels["level_text"])
    of_null = [list(row.values())[1:] for row in levels.filter(is_null).to_pylist()]
    return Encoding(
        column,
        output_names(column + suffix, classes, fit.get("class_name_holders") or classes),
        levels.filter(pc.invert(is_null)),
        of_null[0] if of_null else unknown,
        unknown,
        is_id=True,
    )


def output_names(stem: str, classes: list[str], holders: list[str]) -> list[str]:
    """The names that the macros give, where the later of 'a' and 'A' gets part of a hash."""
    names = []
    for level in classes:
        digest = hashlib.md5(json.dumps(level).encode(), usedforsecurity=False).hexdigest()
        is_holder = find_name(level, holders) == level
        names.append(f"{stem}_{level}" if is_holder else f"{stem}_{level}_{digest[:6]}")
    return names or [stem]
