"""Every identifier and literal that Python writes into SQL goes through here."""

from sqlglot import exp


def identifier(name: str, dialect: str = "duckdb") -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect)


def literal(value: str | float | bool | None, dialect: str = "duckdb") -> str:
    return exp.convert(value).sql(dialect)
