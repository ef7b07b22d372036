"""A small table written out inside a query, in the form that each engine plans quickly."""

import json
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from sqlglot import exp

from bertsort_sql.encoding.sql.dialect import SqlDialect, finite, number, text, verbatim

Rows = list[list[Any]]


def inline_table(table: pa.Table, dialect: SqlDialect, alias: str) -> exp.Expr:
    """A FROM item for at least one row of texts, none of them NULL, and doubles."""
    rows = [list(row.values()) for row in table.to_pylist()]
    are_texts = {field.name: not pa.types.is_floating(field.type) for field in table.schema}
    if pack := _PACKED.get(dialect.name):
        checked = [[finite(c) if isinstance(c, float) else c for c in row] for row in rows]
        return exp.Table(this=verbatim(f"({pack(checked, are_texts)})"), alias=alias)
    cells = [[text(c) if isinstance(c, str) else number(c) for c in row] for row in rows]
    if dialect.name == "mysql":  # sqlglot would write a union, which overflows MySQL's stack
        listed = (dialect.write(exp.Anonymous(this="ROW", expressions=row), False) for row in cells)
        return _named(exp.Table(this=verbatim(f"(VALUES {', '.join(listed)})")), alias, table)
    if dialect.name == "redshift":  # where a bare text in a select has no type
        cells[0] = [
            exp.cast(cell, "varchar(65535)") if is_text else cell
            for cell, is_text in zip(cells[0], are_texts.values(), strict=True)
        ]
    values = exp.Values(expressions=[exp.Tuple(expressions=row) for row in cells])
    if dialect.name == "sqlite":  # where an alias cannot name the columns of VALUES
        renamed = [exp.column(f"column{n}").as_(name) for n, name in enumerate(are_texts, 1)]
        return exp.select(*renamed).from_(values).subquery(alias)
    return _named(values, alias, table)


def _named(rows: exp.Expr, alias: str, table: pa.Table) -> exp.Expr:
    names = [exp.to_identifier(name) for name in table.column_names]
    rows.set("alias", exp.TableAlias(this=exp.to_identifier(alias), columns=names))
    return rows


def _as_json(rows: Rows) -> str:
    """With nothing in it that SQL or Jinja could act on."""
    packed = json.dumps(rows, separators=(",", ":"), ensure_ascii=False)
    return re.sub("['{]", lambda found: f"\\u{ord(found[0]):04x}", packed)


def _for_trino(rows: Rows, are_texts: dict[str, bool]) -> str:
    fields = ", ".join(
        f"{n} {'varchar' if is_text else 'double'}" for n, is_text in are_texts.items()
    )
    return f"SELECT * FROM UNNEST(CAST(json_parse('{_as_json(rows)}') AS array(row({fields}))))"


def _for_clickhouse(rows: Rows, are_texts: dict[str, bool]) -> str:
    def cell(content: Any) -> str:
        if not isinstance(content, str):
            return "NULL" if content is None else repr(content)
        escaped = re.sub(r"[\x00-\x1f\\'{]", lambda found: f"\\x{ord(found[0]):02x}", content)
        return f"'{escaped}'"

    # A column that holds no NULL would give 0 for a row that the join does not match.
    columns = ", ".join(
        f"CAST(level.{place} AS Nullable({'String' if is_text else 'Float64'})) AS {name}"
        for place, (name, is_text) in enumerate(are_texts.items(), 1)
    )
    tuples = ",".join(f"({','.join(map(cell, row))})" for row in rows)
    return f"SELECT {columns} FROM (SELECT arrayJoin([{tuples}]) AS level)"


_PACKED: dict[str, Callable[[Rows, dict[str, bool]], str]] = {
    "clickhouse": _for_clickhouse,
    "trino": _for_trino,
}
