"""How an exported query finds a column's value among the levels, without knowing its type."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp, parse_one

from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.encoding.sql.dialect import SqlDialect, number, text, verbatim
from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import EDGE, ROUNDED_IDS
from bertsort_sql.support.sql_types import Kind

_FLAGS = {"1": "true", "t": "true", "TRUE": "true", "0": "false", "f": "false", "FALSE": "false"}


def asks_for_types(dialect: SqlDialect) -> bool:
    """Whether a query can tell a column's type. Elsewhere the levels have to suggest it."""
    engine = dialect.engine
    return bool(engine.kind_tests) if isinstance(engine, TypedEngine) else engine is not None


class Way(NamedTuple):
    """A value has the level whose `stored` equals `wanted`."""

    name: str  # the `column_name` of these levels in a levels file
    levels: pa.Table
    stored: Callable[[exp.Expr], exp.Expr]  # of a `level_text`
    wanted: exp.Expr


def ways_to_a_level(
    column: exp.Column, encoding: Encoding, dialect: SqlDialect, is_inline: bool = True
) -> list[Way]:
    """In order. No two IDs have one key, so for them a single way does."""
    as_it_is = partial(comparable, dialect=dialect)

    def by_key(value: exp.Expr) -> exp.Expr:
        return as_it_is(_key_of(value, encoding.key, dialect))

    if encoding.is_id and encoding.key.swaps:
        levels = encoding.levels_by_key() if is_inline else encoding.levels
        wanted = by_key(_text_of(column, encoding, dialect))
        return [Way(encoding.column, levels, as_it_is if is_inline else by_key, wanted)]
    values = (_text_of, _spelling_of)
    return [
        Way(name, levels, as_it_is, as_it_is(value(column, encoding, dialect)))
        for (name, levels), value in zip(tables_of(encoding), values, strict=False)
        if len(levels)
    ]


def tables_of(encoding: Encoding) -> list[tuple[str, pa.Table]]:
    """Its levels, and for a scale the same by their keys, each with its `column_name`."""
    by_key = [] if encoding.is_id else [(json.dumps([encoding.column]), encoding.levels_by_key())]
    return [(encoding.column, encoding.levels), *by_key]


def _text_of(column: exp.Column, encoding: Encoding, dialect: SqlDialect) -> exp.Expr:
    """The column's value as a fit would have stored it."""
    levels = encoding.texts.to_pylist()
    are_flags = _are_flags(levels)
    if are_flags and not dialect.casts_booleans_to_text:
        key = _text(column, dialect, "boolean")
    elif asks_for_types(dialect):
        key = _by_type(column, encoding, dialect)
    else:
        key = _by_levels(column, encoding, dialect, levels)
    if are_flags and dialect.may_respell_booleans:
        key = _respelled(key, _FLAGS, key.copy())
    return _collated(key, dialect)


def _spelling_of(column: exp.Column, encoding: Encoding, dialect: SqlDialect) -> exp.Expr:
    """For the value of a scale that `_text_of` has not found."""
    is_flag = _are_flags(encoding.texts.to_pylist()) and not dialect.casts_booleans_to_text
    kind: Kind | None = "boolean" if is_flag else None if asks_for_types(dialect) else "other"
    return _key_of(_collated(_text(column, dialect, kind), dialect), encoding.key, dialect)


def _key_of(value: exp.Expr, key: LevelKey, dialect: SqlDialect) -> exp.Expr:
    """As `key.of` does in Python."""
    plain = exp.paren(value) if key.is_id else exp.Lower(this=exp.Trim(this=value))
    found: exp.Expr = exp.DPipe(
        this=exp.DPipe(this=text(EDGE), expression=plain), expression=text(EDGE)
    )
    replace = "oreplace" if dialect.name == "teradata" else "replace"
    for old, new in key.swaps:
        found = exp.Anonymous(this=replace, expressions=[found, text(old), text(new)])
    return verbatim(dialect.write(found, pretty=False))


def comparable(value: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    if dialect.is_sql_server:  # which ignores trailing blanks
        return exp.DPipe(this=value, expression=text("|"))
    written = dialect.write(value, pretty=False)
    key = dialect.engine.text_key(written) if dialect.engine else written
    return value if key == written else verbatim(key)


def exactly(level: exp.Column, dialect: SqlDialect) -> exp.Expr:
    """A stored text, free of its table's collation."""
    return _collated(_text(level, dialect, "text"), dialect)


def may_merge(levels: pa.Table, dialect: SqlDialect) -> bool:
    """Whether a column's collation, which this dialect cannot shed, may equate two levels."""
    if dialect.engine or _collation(dialect):
        return False
    texts = pc.utf8_normalize(pc.utf8_lower(levels["level_text"]), "NFKD")
    return len(pc.unique(pc.replace_substring_regex(texts, r"\pM| +$", ""))) < len(levels)


def refusing(condition: exp.Expr, message: str, dialect: SqlDialect) -> exp.Expr:
    """True, unless the condition holds: then the query fails. MySQL and SQLite give false."""
    if dialect.name == "mysql":
        return exp.not_(exp.Coalesce(this=condition, expressions=[exp.false()]))
    if dialect.engine:
        parts = (dialect.write(each, pretty=False) for each in (condition, text(message)))
        return verbatim(dialect.engine.refusing(*parts))
    failing = parse_one("coalesce(cast(case when :condition then :message end as int), 1) = 1")
    return exp.replace_placeholders(failing, condition=condition, message=text(message))


def _are_flags(levels: list[str]) -> bool:
    return bool(levels) and set(levels) <= {"true", "false"}


def _unless_rounded(value: exp.Expr, column: exp.Column, dialect: SqlDialect) -> exp.Expr:
    message = f"bertsort_sql: '{column.name}' {ROUNDED_IDS}"
    is_safe = refusing(_fact("is_rounded", column, dialect), message, dialect)
    return exp.Case(ifs=[exp.If(this=is_safe, true=value)])


def _collation(dialect: SqlDialect) -> str | None:
    return "BINARY" if dialect.name == "sqlite" else dialect.exact_collation


def _collated(value: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    collation = _collation(dialect)
    return exp.Collate(this=exp.paren(value), expression=exp.var(collation)) if collation else value


def _by_type(column: exp.Column, encoding: Encoding, dialect: SqlDialect) -> exp.Expr:
    key = _fact("id_text" if encoding.is_id else "value_text", column, dialect)
    if encoding.has_long_ids:
        return _unless_rounded(key, column, dialect)
    spellings = encoding.spellings_of_numbers.items()
    if not spellings:
        return key
    by_number = [exp.If(this=number(each), true=text(level)) for each, level in spellings]
    respelled = exp.Case(this=_fact("number_of", column, dialect), ifs=by_number)
    return exp.Coalesce(this=respelled, expressions=[key])


def _by_levels(
    column: exp.Column, encoding: Encoding, dialect: SqlDialect, levels: list[str]
) -> exp.Expr:
    plain = _text(column, dialect, "other")
    trimmed = _without_zeros(column, dialect)
    if encoding.is_id:
        are_numbers = all(re.fullmatch("-?[0-9]+([.][0-9]+)?", level) for level in levels)
        has_zeros = any(re.search("[.].*0$", level) for level in levels)  # so they were texts
        return trimmed if are_numbers and not has_zeros else plain
    spellings = encoding.spellings_of_numbers.items()
    whole = {f"{each:.0f}": level for each, level in spellings if each.is_integer()}
    return _respelled(trimmed, whole, plain) if whole else plain


def _without_zeros(column: exp.Column, dialect: SqlDialect) -> exp.Expr:
    if dialect.engine:
        return _fact("id_text", column, dialect, "decimal")
    trimmed = ":text"
    for last in "0.":
        # SQL Server trims a chosen character only from its release of 2022.
        cut = f"left({trimmed}, len({trimmed}) + 1 - patindex('%[^{last}]%', reverse({trimmed})))"
        trimmed = cut if dialect.is_sql_server else f"rtrim({trimmed}, '{last}')"
    is_decimal = ":text like '%.%' and not lower(:text) like '%e%'"
    case = parse_one(f"case when {is_decimal} then {trimmed} else :text end")
    return exp.replace_placeholders(case, text=_text(column, dialect, "other"))


def _respelled(key: exp.Expr, spellings: dict[str, str], otherwise: exp.Expr) -> exp.Expr:
    cases = [exp.If(this=text(found), true=text(level)) for found, level in spellings.items()]
    return exp.Case(this=key, ifs=cases, default=otherwise)


def _text(column: exp.Column, dialect: SqlDialect, kind: Kind | None) -> exp.Expr:
    if dialect.engine:
        return _fact("value_text", column, dialect, kind)
    if dialect.name == "tsql":
        return exp.cast(column.copy(), "nvarchar(max)", dialect="tsql")
    return exp.cast(column.copy(), "text")


def _fact(name: str, column: exp.Column, dialect: SqlDialect, kind: Kind | None = None) -> exp.Expr:
    assert dialect.engine
    return verbatim(dialect.engine.on_one_line(name, dialect.write(column, pretty=False), kind))
