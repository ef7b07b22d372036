"""How an exported query finds a column's value among the levels, without knowing its type."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp, parse_one

from bertsort_sql.encoding.description import Code
from bertsort_sql.encoding.levels import NAN_TEXTS, Levels
from bertsort_sql.encoding.sql.dialect import SqlDialect, number, text, verbatim
from bertsort_sql.encoding.sql.joined import Joined, by_key, by_text
from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import EDGE, ROUNDED_IDS
from bertsort_sql.support.sql_types import Kind

_FLAGS = {"1": "true", "t": "true", "TRUE": "true", "0": "false", "f": "false", "FALSE": "false"}


class Way(NamedTuple):
    """A value has the level whose `stored` equals `wanted`."""

    table: Joined
    stored: Callable[[exp.Expr], exp.Expr]  # of a `level_text`
    wanted: exp.Expr


def ways_to_a_level(
    column: exp.Column,
    levels: Levels,
    codes: list[Code],
    dialect: SqlDialect,
    is_inline: bool = True,
) -> list[Way]:
    """In order. No two IDs have one key, so for them a single way does."""
    if not levels.texts:
        return []
    as_it_is, value = partial(comparable, dialect=dialect), _text_of(column, levels, dialect)

    def key_of(value: exp.Expr) -> exp.Expr:
        return as_it_is(_key_of(value, levels.key, dialect))

    if levels.is_id and levels.key.swaps:
        if is_inline:
            return [Way(by_key(levels, codes), as_it_is, key_of(value))]
        return [Way(by_text(levels, codes), key_of, key_of(value))]
    ways = [Way(by_text(levels, codes), as_it_is, as_it_is(value))]
    if not levels.is_id and levels.rows_by_key:
        spelling = _plain_text_of(column, levels, dialect)
        ways.append(Way(by_key(levels, codes), as_it_is, key_of(spelling)))
    return ways


def is_nan(column: exp.Column, levels: Levels, dialect: SqlDialect) -> exp.Expr | None:
    """When a value is missing though it is not NULL. None where it never is."""
    has_no_text = _are_flags(levels) and not dialect.facts.casts_booleans_to_text
    if has_no_text or levels.keeps_nan_apart or not levels.may_be_floats:
        return None
    spells_it = exp.Lower(this=_text(column, dialect, "other")).isin(*map(text, NAN_TEXTS))
    if dialect.facts.asks_for_types:
        return exp.and_(_fact("is_number", column, dialect), spells_it)
    return spells_it


def _text_of(column: exp.Column, levels: Levels, dialect: SqlDialect) -> exp.Expr:
    """The column's value as a fit would have stored it."""
    if _are_flags(levels) and not dialect.facts.casts_booleans_to_text:
        key = _text(column, dialect, "boolean")
    elif dialect.facts.asks_for_types:
        key = _by_type(column, levels, dialect)
    else:
        key = _by_levels(column, levels, dialect)
    if _are_flags(levels) and dialect.facts.may_respell_booleans:
        key = _respelled(key, _FLAGS, key.copy())
    return _collated(key, dialect)


def _plain_text_of(column: exp.Column, levels: Levels, dialect: SqlDialect) -> exp.Expr:
    """For the value of a scale that `_text_of` has not found."""
    is_flag = _are_flags(levels) and not dialect.facts.casts_booleans_to_text
    kind: Kind | None = "boolean" if is_flag else None if dialect.facts.asks_for_types else "other"
    return _collated(_text(column, dialect, kind), dialect)


def cell_key(column: exp.Column, key: LevelKey, dialect: SqlDialect) -> exp.Expr:
    return _key_of(_collated(_text(column, dialect, "text"), dialect), key, dialect)


def utc_text(column: exp.Column, had_zone: bool, dialect: SqlDialect) -> exp.Expr:
    """Of a time. Where a query cannot ask for the column's type, it is taken to be the fit's."""
    if short := dialect.facts.time_text(dialect.write(column, pretty=False)):
        return verbatim(short)
    if dialect.facts.asks_for_types:
        return _fact("id_text", column, dialect)
    if dialect.engine and had_zone:
        return _fact("id_text", column, dialect, "zoned")
    return _text(column, dialect, "other")


def _key_of(value: exp.Expr, key: LevelKey, dialect: SqlDialect) -> exp.Expr:
    """As `key.of` does in Python."""
    plain: exp.Expr = exp.paren(value) if key.is_id else exp.Trim(this=value)
    plain = plain if key.keeps_case else exp.Lower(this=plain)
    found: exp.Expr = exp.DPipe(
        this=exp.DPipe(this=text(EDGE), expression=plain), expression=text(EDGE)
    )
    replace = dialect.facts.replace_function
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


def may_merge(texts: pa.ChunkedArray, dialect: SqlDialect) -> bool:
    """Whether a column's collation, which this dialect cannot shed, may equate two levels."""
    if dialect.engine or dialect.facts.exact_collation:
        return False
    folded = pc.utf8_normalize(pc.utf8_lower(texts), "NFKD")
    return len(pc.unique(pc.replace_substring_regex(folded, r"\pM| +$", ""))) < len(texts)


def refusing(condition: exp.Expr, message: str, dialect: SqlDialect) -> exp.Expr:
    """True, unless the condition holds: then the query fails. MySQL and SQLite give false."""
    if dialect.engine:
        parts = (dialect.write(each, pretty=False) for each in (condition, text(message)))
        return verbatim(dialect.engine.refusing(*parts))
    failing = parse_one("coalesce(cast(case when :condition then :message end as int), 1) = 1")
    return exp.replace_placeholders(failing, condition=condition, message=text(message))


def _are_flags(levels: Levels) -> bool:
    return all(each in ("true", "false") for each in levels.texts)


def _collated(value: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    collation = dialect.facts.exact_collation
    return exp.Collate(this=exp.paren(value), expression=exp.var(collation)) if collation else value


def _by_type(column: exp.Column, levels: Levels, dialect: SqlDialect) -> exp.Expr:
    key = _fact("id_text" if levels.is_id else "value_text", column, dialect)
    if levels.has_long_ids:
        message = f"bertsort_sql: '{column.name}' {ROUNDED_IDS}"
        is_exact = refusing(_fact("is_rounded", column, dialect), message, dialect)
        return exp.Case(ifs=[exp.If(this=is_exact, true=key)])
    if not levels.rows_by_number:
        return key
    by_number = [
        exp.If(this=number(each), true=text(levels.texts[row]))
        for each, row in levels.rows_by_number.items()
    ]
    respelled = exp.Case(this=_fact("number_of", column, dialect), ifs=by_number)
    return exp.Coalesce(this=respelled, expressions=[key])


def _by_levels(column: exp.Column, levels: Levels, dialect: SqlDialect) -> exp.Expr:
    plain = _text(column, dialect, "other")
    trimmed = _without_zeros(column, dialect)
    if levels.is_id:
        are_numbers = all(re.fullmatch("-?[0-9]+([.][0-9]+)?", each) for each in levels.texts)
        has_zeros = any(re.search("[.].*0$", each) for each in levels.texts)  # so they were texts
        return trimmed if are_numbers and not has_zeros else plain
    numbers = levels.rows_by_number.items()
    whole = {f"{each:.0f}": levels.texts[row] for each, row in numbers if each.is_integer()}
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
    return exp.cast(column.copy(), dialect.facts.text_type)


def _fact(name: str, column: exp.Column, dialect: SqlDialect, kind: Kind | None = None) -> exp.Expr:
    assert dialect.engine
    return verbatim(dialect.engine.on_one_line(name, dialect.write(column, pretty=False), kind))
