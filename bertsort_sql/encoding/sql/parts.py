"""The parts of a cell as SQL: a number, the calendar's parts, and ticked boxes."""

from sqlglot import exp, parse_one

from bertsort_sql.dialects import ENGINES
from bertsort_sql.encoding.cell_parts import UTC_TIME_TEXT
from bertsort_sql.encoding.cells import Boxes, Moments, Part
from bertsort_sql.encoding.sql.dialect import SqlDialect, text, verbatim
from bertsort_sql.encoding.sql.matching import cell_key, refusing, utc_text

# A time goes by its text, so that neither the column's type nor the session's zone counts.
_CALENDAR = {
    "year": "substring(:text, 1, 4)",
    "month": "substring(:text, 6, 2)",
    "day": "substring(:text, 9, 2)",
    "hour": "substring(:text || ' 00', 12, 2)",
    "weekday": "(:days % 7 + 10) % 7 + 1",
}
# For a dialect whose patterns we do not know. The last test is for "09:30 PM" and "09:30 EST".
_IS_NO_TIME = """not (:text like '____-__-__' or :text like '____-__-_____:__%')
    or not substring(:text, 6, 5) between '01-01' and '12-31'
    or substring(:text || ' 00', 12, 2) > '23'
    or :text like '%:%-%' or (:text like '%+%' and not :text like '%+00%')
    or not substring(replace(:text, 'Z', '0'), length(:text), 1) between '0' and '9'"""
_NO_TIME = (
    "holds something that is no time, or text with an offset such as +02:00. Cast it to a date or "
    "a timestamp, with a zone if it has an offset."
)


def part_sql(part: Part, column: exp.Column, dialect: SqlDialect) -> exp.Expr:
    """The caller casts it to a double."""
    if isinstance(part.cells, Moments):
        return _calendar_part(part.name, part.cells, column, dialect)
    if isinstance(part.cells, Boxes):
        key = cell_key(column, part.cells.key, dialect)
        place = exp.StrPosition(this=key, substr=text(part.name))
        return _filled("case when :place > 0 then 1 else 0 end", place=place)
    return column


def _calendar_part(name: str, cells: Moments, column: exp.Column, dialect: SqlDialect) -> exp.Expr:
    moment = _filled("nullif(:text, '')", text=utc_text(column, bool(cells.zone), dialect))
    day = _filled("substring(:text, 1, 10)", text=moment)
    is_no_time = _is_no_time(moment, dialect)
    if name == "weekday" and dialect.facts.may_move_dates:
        is_no_time = exp.or_(is_no_time, exp.cast(_date(day, dialect), "text").neq(day))
    fault = f"bertsort_sql: '{cells.column}' {_NO_TIME}"
    is_time = refusing(is_no_time, fault, dialect)
    part = _filled(_CALENDAR[name], text=moment, days=_days_since_1970(day, dialect))
    return exp.Case(ifs=[exp.If(this=is_time, true=part)])


def _is_no_time(moment: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    if not (engine := ENGINES.get(dialect.name)):
        return _filled(_IS_NO_TIME, text=moment)
    read = engine.regexp_part(dialect.write(moment, pretty=False), UTC_TIME_TEXT)
    return _filled("not :text is null and :read is null", text=moment, read=verbatim(read))


def _date(day: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    if engine := ENGINES.get(dialect.name):
        return verbatim(f"cast({dialect.write(day, pretty=False)} as {engine.sql_type('DATE')})")
    return exp.cast(day, "date")


def _days_since_1970(day: exp.Expr, dialect: SqlDialect) -> exp.Expr:
    date = _date(day, dialect)
    if engine := ENGINES.get(dialect.name):
        return verbatim(engine.days_since_1970(dialect.write(date, pretty=False)))
    first = exp.cast(text("1970-01-01"), "date")
    return exp.DateDiff(this=date, expression=first, unit=exp.var("DAY"))


def _filled(template: str, **parts: exp.Expr) -> exp.Expr:
    return exp.replace_placeholders(parse_one(template), **parts)
