"""Names, texts and numbers as one SQL dialect needs them written."""

import hashlib
import math
import re
from functools import reduce

from sqlglot import dialects, exp
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.generator import Generator

from bertsort_sql.dialects import KNOWN_DIALECTS, Dialect, Engine
from bertsort_sql.dialects.export_only import SqlServer
from bertsort_sql.errors import DataError, SettingsError, did_you_mean

# sqlglot also knows query languages that are not SQL.
_NOT_SQL = {"", "dax", "prql", "tableau", "solr"}
DIALECTS = sorted({dialect.value for dialect in dialects.Dialects} - _NOT_SQL)
_WITH_STAR_REPLACE = ("bigquery", "clickhouse", "duckdb", "snowflake")

# Spark replaces ${x} before it parses, a Databricks notebook drops $x, and Jinja acts on {{ if the
# query is put in a dbt model. Editors and git rewrite line breaks, and a NUL would end the query.
# So a text is cut at these, and joined again in SQL.
_CUTS = re.compile(r"(?<=\$)(?=[\w{])|(?<=\{)(?=[{%#])|([\r\n\0])")
JINJA = re.compile(r"\{[{%#]")


class SqlDialect:
    def __init__(self, name: str) -> None:
        self.name = {"postgresql": "postgres"}.get(name.lower(), name.lower())
        if self.name not in DIALECTS:
            fix = did_you_mean(self.name, DIALECTS) or f" Use one of: {', '.join(DIALECTS)}."
            raise SettingsError(f"'{name}' is not a dialect.{fix}")
        self.facts = KNOWN_DIALECTS.get(self.name, Dialect())
        self.engine = self.facts if isinstance(self.facts, Engine) else None
        self.is_sql_server = isinstance(self.facts, SqlServer)
        self.has_star_replace = self.name in _WITH_STAR_REPLACE
        self._dialect = dialects.Dialect.get_or_raise(self.name)

    def identifier(self, name: str) -> exp.Identifier:
        """Quoted. A plain lower-case name is in capitals where the dialect stores it so."""
        if self.facts.variables and (variable := re.search(self.facts.variables, name)):
            raise DataError(
                f"{self.name} cannot name a column '{name}', since it takes {variable[0]} for a "
                "variable. Rename the column or the class upstream, and fit again."
            )
        if re.fullmatch(r"[a-z_][a-z0-9_]*", name):
            name = self._dialect.normalize_identifier(exp.to_identifier(name)).name
        # These two changes are the ones that the macros make.
        if (plain := self.facts.allowed_name(name).replace("\0", "_")) != name:
            name = f"{plain}_{_digest(name)}"
        if len(name.encode()) > (most := self.facts.name_bytes):
            name = f"{name.encode()[: int(most) - 7].decode(errors='ignore')}_{_digest(name)}"
        return exp.to_identifier(name, quoted=True)

    def table(self, name: str) -> exp.Table:
        if JINJA.match(name):
            return exp.Table(this=verbatim(name))
        try:
            return exp.to_table(name, dialect=self._dialect)
        except SqlglotError:
            raise SettingsError(
                f"'{name}' is not a table's name in {self.name}. Write it as a query would."
            ) from None

    def write(self, query: exp.Expr, pretty: bool = True) -> str:
        if self.is_sql_server:
            query = query.transform(
                lambda node: exp.National(this=node.name) if node.is_string else node
            )
        if self.facts.reads_exponents_as_decimals:  # which overflow where small and large ones meet
            query = query.transform(_as_double)
        try:
            return query.sql(self._dialect, pretty=pretty, unsupported_level=ErrorLevel.RAISE)
        except SqlglotError as error:
            raise SettingsError(
                f"sqlglot cannot write this for {self.name}: {error}. Choose a related dialect."
            ) from None


def _as_double(node: exp.Expr) -> exp.Expr:
    is_code = isinstance(node, exp.Literal) and not node.is_string and "e" in node.name
    return exp.cast(exp.Literal.string(node.name), "double") if is_code else node


def _digest(name: str) -> str:
    return hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()[:6]


def verbatim(sql: str) -> exp.Expr:
    # Otherwise a line break inside a name or a text would be indented.
    return exp.Var(this=sql.replace("\n", Generator.SENTINEL_LINE_BREAK))


def text(value: str) -> exp.Expr:
    pieces: list[exp.Expr] = [
        exp.Chr(expressions=[exp.Literal.number(ord(piece))])
        if piece in ("\r", "\n", "\0")
        else exp.Literal.string(piece)
        for piece in _CUTS.split(value)
        if piece is not None
    ]
    return reduce(lambda left, right: exp.DPipe(this=left, expression=right), pieces)


def number(value: float | None) -> exp.Expr:
    """With an exponent, which most engines read as a double."""
    if value is None:
        return exp.cast(exp.null(), "double")
    digits = repr(finite(value))
    return exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)


def finite(value: float) -> float:
    if not math.isfinite(value):
        raise DataError(f"A code is {value}, which SQL cannot write. Give finite numbers.")
    return float(value)
