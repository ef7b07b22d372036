"""Names, texts and numbers as one SQL dialect needs them written."""

import hashlib
import math
import re
from functools import reduce

from sqlglot import exp
from sqlglot.dialects import Dialect, Dialects
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.generator import Generator

from bertsort_sql.engines import ENGINES
from bertsort_sql.errors import DataError, SettingsError, did_you_mean

# sqlglot also knows query languages that are not SQL.
_NOT_SQL = {"", "dax", "prql", "tableau", "solr"}
DIALECTS = sorted({dialect.value for dialect in Dialects} - _NOT_SQL)

# Spark replaces ${x} before it parses, and Jinja acts on {{ if the query is put in a dbt model.
# Editors and git rewrite line breaks. So a text is cut at these, and joined again in SQL.
_CUTS = re.compile(r"(?<=\$)(?=\{)|(?<=\{)(?=[{%#])|([\r\n])")
_POSTGRES_NAME_BYTES = 63


class SqlDialect:
    def __init__(self, name: str) -> None:
        self.name = {"postgresql": "postgres"}.get(name.lower(), name.lower())
        if self.name not in DIALECTS:
            fix = did_you_mean(self.name, DIALECTS) or f" Use one of: {', '.join(DIALECTS)}."
            raise SettingsError(f"'{name}' is not a dialect.{fix}")
        self.is_exact = self.name in ENGINES
        self._dialect = Dialect.get_or_raise(self.name)

    def identifier(self, name: str) -> exp.Identifier:
        """Quoted. A plain lower-case name is in capitals where the dialect stores it so."""
        if self.name in ("spark", "spark2", "databricks", "hive") and re.search(r"\$\{\S+\}", name):
            raise DataError(
                f"{self.name} cannot name a column '{name}', since it takes ${{...}} for a "
                "variable. Rename the column or the class upstream, and fit again."
            )
        if re.fullmatch(r"[a-z_][a-z0-9_]*", name):
            name = self._dialect.normalize_identifier(exp.to_identifier(name)).name
        if self.name == "postgres" and len(name.encode()) > _POSTGRES_NAME_BYTES:
            digest = hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()
            name = f"{name.encode()[:56].decode(errors='ignore')}_{digest[:6]}"  # as the macros do
        return exp.to_identifier(name, quoted=True)

    def table(self, name: str) -> exp.Table:
        try:
            return exp.to_table(name, dialect=self._dialect)
        except SqlglotError:
            raise SettingsError(
                f"'{name}' is not a table's name in {self.name}. Write it as a query would."
            ) from None

    def key_of(self, column: exp.Column, is_id: bool) -> exp.Expr:
        if not self.is_exact:
            return exp.cast(column.copy(), "text")
        return self._fact("id_text" if is_id else "value_text", column)

    def number_of(self, column: exp.Column) -> exp.Expr:
        return self._fact("number_of", column)

    def _fact(self, name: str, column: exp.Column) -> exp.Expr:
        sql = ENGINES[self.name].on_one_line(name, column.sql(self._dialect))
        # Otherwise a line break inside a column's name would be indented.
        return exp.Var(this=sql.replace("\n", Generator.SENTINEL_LINE_BREAK))

    def write(self, query: exp.Expr) -> str:
        try:
            return query.sql(self._dialect, pretty=True, unsupported_level=ErrorLevel.RAISE)
        except SqlglotError as error:
            raise SettingsError(
                f"sqlglot cannot write this for {self.name}: {error}. Choose a related dialect."
            ) from None


def text(value: str) -> exp.Expr:
    pieces: list[exp.Expr] = [
        exp.Chr(expressions=[exp.Literal.number(ord(piece))])
        if piece in ("\r", "\n")
        else exp.Literal.string(piece)
        for piece in _CUTS.split(value)
        if piece is not None
    ]
    return reduce(lambda left, right: exp.DPipe(this=left, expression=right), pieces)


def number(value: float | None) -> exp.Expr:
    """With an exponent, so that no engine reads it as a decimal and rounds it."""
    if value is None:
        return exp.cast(exp.null(), "double")
    if not math.isfinite(value):
        raise DataError(f"A code is {value}, which SQL cannot write. Give finite numbers.")
    digits = repr(float(value))
    return exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
