"""A small table written out inside a query, in the form that each engine plans quickly."""

import pyarrow as pa
from sqlglot import exp

from bertsort_sql.encoding.sql.dialect import SqlDialect, finite, number, text, verbatim


def inline_table(table: pa.Table, dialect: SqlDialect, alias: str) -> exp.Expr:
    """A FROM item for at least one row of texts, none of them NULL, and doubles."""
    rows = [list(row.values()) for row in table.to_pylist()]
    are_texts = {field.name: not pa.types.is_floating(field.type) for field in table.schema}
    checked = [[finite(c) if isinstance(c, float) else c for c in row] for row in rows]
    if packed := dialect.facts.packed_rows(checked, are_texts):
        return exp.Table(this=verbatim(f"({packed})"), alias=alias)
    cells = [[text(c) if isinstance(c, str) else number(c) for c in row] for row in rows]
    if dialect.facts.values_need_row:  # sqlglot would write a union, which overflows MySQL's stack
        listed = (dialect.write(exp.Anonymous(this="ROW", expressions=row), False) for row in cells)
        return _named(exp.Table(this=verbatim(f"(VALUES {', '.join(listed)})")), alias, table)
    for place, is_text in enumerate(are_texts.values()):
        if own := dialect.facts.inline_text_type if is_text else dialect.facts.inline_code_type:
            cells[0][place] = exp.cast(cells[0][place], own)
    values = exp.Values(expressions=[exp.Tuple(expressions=row) for row in cells])
    if not dialect.facts.values_take_names:
        renamed = [exp.column(f"column{n}").as_(name) for n, name in enumerate(are_texts, 1)]
        return exp.select(*renamed).from_(values).subquery(alias)
    return _named(values, alias, table)


def _named(rows: exp.Expr, alias: str, table: pa.Table) -> exp.Expr:
    names = [exp.to_identifier(name) for name in table.column_names]
    rows.set("alias", exp.TableAlias(this=exp.to_identifier(alias), columns=names))
    return rows
