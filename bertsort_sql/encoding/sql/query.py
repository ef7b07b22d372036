"""The exported query: every row and column of the input, and the joins for each encoded column."""

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import compress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from sqlglot import exp

from bertsort_sql import __version__
from bertsort_sql.encoding.fitted import Code, Encoding, Joint, Pairs
from bertsort_sql.encoding.sql.case import named_cases
from bertsort_sql.encoding.sql.dialect import JINJA, SqlDialect, number, text
from bertsort_sql.encoding.sql.inline import inline_table
from bertsort_sql.encoding.sql.matching import (
    asks_for_types,
    comparable,
    exactly,
    may_merge,
    refusing,
    tables_of,
    ways_to_a_level,
)
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.files import exact_glob, replacing
from bertsort_sql.tables.formats import LEVELS

_MOST_JOINS = {"mysql": 60, "sqlite": 63}  # past these, a CASE stands for each
_TWO_FITS = "bertsort_sql: the levels table holds two fits. Empty it, and load the file again."


def count_codes(encodings: list[Encoding]) -> int:
    tables = [each.levels for each in encodings] + [each.levels for each in _pairs(encodings)]
    return sum(len(table) * (table.num_columns - 1) for table in tables)


def _pairs(encodings: list[Encoding]) -> list[Pairs]:
    return [each for encoding in encodings if encoding.joint for each in encoding.joint.pairs]


def encoding_query(
    encodings: list[Encoding], dialect: SqlDialect, rows: str, levels: exp.Table | None = None
) -> str:
    """`rows` names the table to encode. `levels` holds `levels_table`; None inlines them."""
    query = exp.select("bertsort_rows.*").from_(
        exp.alias_(dialect.table(rows), "bertsort_rows", table=True)
    )
    n_joins = sum(len(_aliases(each, "")) for each in encodings)
    if n_joins > _MOST_JOINS.get(dialect.name, n_joins) and not any(e.joint for e in encodings):
        query.select(*named_cases(encodings, dialect), copy=False)
        encodings = []
    for position, encoding in enumerate(encodings, 1):
        alias = f"bertsort_{position}"
        column = exp.column(dialect.identifier(encoding.column), "bertsort_rows")
        for output, name in enumerate(encoding.outputs):
            code = exp.cast(_code(encoding, output, column, alias), "double", copy=False)
            query.select(exp.Alias(this=code, alias=dialect.identifier(name)), copy=False)
        _add_joins(query, column, encoding, alias, dialect, levels)
        if encoding.joint:
            _add_joint(query, encoding.joint, encodings[:position], dialect, levels)
    heading = f"-- Written by bertsort-sql {__version__} for {dialect.name}.\n"
    if not asks_for_types(dialect):
        heading += (
            "-- Levels are matched by their text. Check any column that is not text, a whole\n"
            "-- number or a boolean.\n"
        )
    sql = dialect.write(query)
    if JINJA.match(rows) and any(
        JINJA.search(name.name) for name in query.find_all(exp.Identifier)
    ):
        raise DataError("A column's name holds {{, {% or {#, which dbt would run. Rename it.")
    return f"{heading}{sql}\n"


def _add_joins(
    query: exp.Select,
    column: exp.Column,
    encoding: Encoding,
    alias: str,
    dialect: SqlDialect,
    levels: exp.Table | None,
) -> None:
    ways = ways_to_a_level(column, encoding, dialect, is_inline=levels is None)
    for way, own in zip(ways, _aliases(encoding, alias), strict=True):
        wanted = way.wanted
        if own != alias:  # worked out only for the few rows that need it
            is_missed = exp.column("level_text", alias).is_(exp.null())
            wanted = exp.Case(ifs=[exp.If(this=is_missed, true=wanted)])
        level = exp.column("level_text", own)
        same: exp.Expr = exp.EQ(this=way.stored(level), expression=wanted)
        if may_merge(way.levels, dialect):
            same = exp.and_(same, exp.MD5(this=way.stored(level)).eq(exp.MD5(this=wanted)))
        rows = _rows(way.name, way.levels, levels, dialect, own)
        query.join(rows, on=same, join_type="left", copy=False)


def _aliases(encoding: Encoding, alias: str) -> list[str]:
    """Of the join for each way to a level."""
    is_joined = [len(encoding.levels), not encoding.is_id and encoding.rows_by_key]
    return list(compress([alias, f"{alias}_spelled"], is_joined))


def _add_joint(
    query: exp.Select,
    joint: Joint,
    encodings: list[Encoding],
    dialect: SqlDialect,
    levels: exp.Table | None,
) -> None:
    def value(code: Code) -> exp.Expr:
        if code.source < len(encodings):
            encoding = encodings[code.source]
            column = exp.column(dialect.identifier(encoding.column), "bertsort_rows")
            return _code(encoding, code.place, column, f"bertsort_{code.source + 1}")
        at = code.source - len(encodings)
        if not len(joint.pairs[at].levels):
            return number(0)
        found = exp.column(f"code_{code.place + 1}", f"bertsort_pairs_{at}")
        return exp.Coalesce(this=found, expressions=[number(0)])

    for name, formula in joint.outputs.items():
        terms = [reduce(operator.mul, map(value, term)) for term in formula]
        total = exp.cast(_summed(terms), "double", copy=False)
        query.select(exp.Alias(this=total, alias=dialect.identifier(name)), copy=False)
    for at, pairs in enumerate(joint.pairs):
        alias = f"bertsort_pairs_{at}"
        same = [
            exp.column(f"code_{n}", alias).eq(value(key)) for n, key in enumerate(pairs.keys, 1)
        ]
        if len(pairs.levels):
            rows = _rows(pairs.name, pairs.levels, levels, dialect, alias, ["code_1", "code_2"])
            query.join(rows, on=exp.and_(*same), join_type="left", copy=False)


def _summed(terms: list[exp.Expr]) -> exp.Expr:
    return reduce(lambda left, right: exp.Add(this=left, expression=right), terms or [number(0)])


def _code(encoding: Encoding, output: int, column: exp.Column, alias: str) -> exp.Expr:
    of_null, of_unknown = encoding.null_codes[output], encoding.unknown_codes[output]
    codes = {own: exp.column(f"code_{output + 1}", own) for own in _aliases(encoding, alias)}
    # A join that finds nothing gives NULL, as an unknown value may want.
    otherwise = codes.popitem()[1] if codes and of_unknown is None else number(of_unknown)
    cases = [
        exp.If(this=exp.column("level_text", own).is_(exp.null()).not_(), true=code)
        for own, code in codes.items()
    ]
    if of_null != of_unknown:
        cases.insert(0, exp.If(this=column.is_(exp.null()), true=number(of_null)))
    return exp.Case(ifs=cases, default=otherwise) if cases else otherwise


def _rows(
    column_name: str,
    table: pa.Table,
    levels: exp.Table | None,
    dialect: SqlDialect,
    alias: str,
    paired: Sequence[str] = (),
) -> exp.Expr:
    """A FROM item for `table`: itself, or its rows among the `levels`, one for each `level_text`
    or, where they are given, for each value of the `paired` columns.

    The levels may have been loaded twice, which does no harm, or beside another fit's, which fails.
    """
    if not levels:
        return inline_table(table, dialect, alias)
    own: dict[str, exp.Expr] = {name: exp.column(name) for name in table.column_names}
    own["level_text"] = exactly(exp.column("level_text"), dialect)
    key = [own[name] for name in paired] or [comparable(own["level_text"], dialect)]
    keys = {f"key_{at}": each for at, each in enumerate(key)}
    loaded = exp.select(*(exp.alias_(each, name) for name, each in (keys | own).items())).distinct()
    loaded = loaded.from_(levels.copy()).where(exp.column("column_name").eq(text(column_name)))
    columns: dict[str, exp.Expr] = {name: exp.Max(this=exp.column(name, "loaded")) for name in own}
    if dialect.name == "clickhouse":  # where a column that holds no NULL gives 0 for no match
        columns = {name: exp.func("toNullable", each) for name, each in columns.items()}
    return (
        exp.select(*(each.as_(name) for name, each in columns.items()))
        .from_(loaded.subquery("loaded"))
        .group_by(*keys)
        .having(refusing(exp.Count(this=exp.Star()) > 1, _TWO_FITS, dialect))
        .subquery(alias)
    )


def levels_table(encodings: list[Encoding]) -> pa.Table:
    named = [each for encoding in encodings for each in tables_of(encoding)]
    named += [(pairs.name, pairs.levels) for pairs in _pairs(encodings)]
    tables = [
        table.add_column(0, "column_name", pa.repeat(name, len(table))).append_column(
            "format_version", pa.repeat(LEVELS.version, len(table))
        )
        for name, table in named
    ]
    return pa.concat_tables(tables, promote_options="permissive")


def write_levels(encodings: list[Encoding], path: Path) -> None:
    with replacing(path) as draft:
        pq.write_table(levels_table(encodings), draft)


def parquet_in_place(path: Path, dialect: SqlDialect) -> exp.Table:
    """The file as a table, for the dialects that can read one where it lies."""
    if dialect.name == "duckdb":
        return exp.Table(
            this=exp.Anonymous(this="read_parquet", expressions=[text(exact_glob(path))])
        )
    if dialect.name == "spark":
        return exp.table_(dialect.identifier(path.resolve().as_posix()), db="parquet")
    raise SettingsError(
        f"{dialect.name} cannot read a Parquet file in place. With --levels-table, name the table "
        "into which you will load it; or raise --max-inline."
    )
