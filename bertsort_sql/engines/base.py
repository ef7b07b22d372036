"""What the package must know of a warehouse's SQL.

Each fact is a template: SQL in, SQL out. Python calls it, and `make macros` writes it as a macro,
so the two cannot differ. Stored tables depend on the texts and hashes, which may never change.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from bertsort_sql.support.sql_text import literal

FOLD_DIGITS = 8
ROW_DIGITS = 15
ROW_JOINER = " || '|' || "
# A double holds 15 digits. No number has a leading zero, so '007' is not one.
EXACT_NUMBER = "^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$"


class Engine(ABC):
    name: ClassVar[str]  # as dbt's adapter and sqlglot's dialect are called
    types: ClassVar[Mapping[str, str]] = {}  # by DuckDB's name, where this engine's differs

    def sql_type(self, name: str) -> str:
        return self.types.get(name, name)

    def on_one_line(self, fact: str, column: str) -> str:
        """A fact of one column, whose own spaces are kept."""
        return re.sub(r"\s+", " ", getattr(self, fact)("\0")).replace("\0", column)

    def literal(self, text: str) -> str:
        return literal(text, self.name)

    def quick_hash(self, expressions: Sequence[str]) -> str:
        """Any hash of 60 bits or more whose sum cannot overflow. It shuffles training rows."""
        texts = [self.value_text(expression) for expression in expressions]
        return f"cast({self.row_hash(texts)} as decimal(38, 0))"

    # Every engine states these.

    @abstractmethod
    def value_text(self, expression: str) -> str:
        """The text that DuckDB casts it to, compared byte for byte. A lookup table stores this."""

    @abstractmethod
    def id_text(self, column: str) -> str:
        """As `value_text`, but numbers lose their type (2.0 is '2'), and moments are in UTC."""

    @abstractmethod
    def is_number(self, expression: str) -> str:
        """Whether its type is a number's. Asked inside the query, where the type is known."""

    @abstractmethod
    def md5_number(self, text: str, digits: int | str) -> str:
        """The first hexadecimal digits of the text's MD5, as a whole number. NULL counts as ''."""

    @abstractmethod
    def fail(self, message: str, sql_type: str) -> str:
        """An expression of this type that fails the query with the text `message`."""

    # These are common SQL. An engine overrides those that it lacks.

    def regexp_part(self, text: str, pattern: str) -> str:
        """What the first group finds, else NULL. The pattern has no quote and no backslash."""
        return f"nullif(regexp_extract({text}, '{pattern}', 1), '')"

    def column_as_double(self, column: str) -> str:
        """A number or a boolean."""
        return f"cast({column} as {self.sql_type('DOUBLE')})"

    def same_id(self, stored: str, column: str) -> str:
        """A join condition between a stored ID and a column. NULL is an ID like any other."""
        return f"{stored} is not distinct from {self.id_text(column)}"

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        """The `value` of the one row of `rows` whose `key` is `wanted`, else NULL."""
        return f"(select max({value}) from {rows} where {key} = {wanted})"

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        """An aggregate: the values of the rows that meet `condition`. NULL if none does."""
        return f"array_agg({value} order by {position}) filter (where {condition})"

    def fold_value(self, values: str, key_text: str) -> str:
        """From a list with one value for each fold, the value for this fold key."""
        return f"{values}[1 + {self.hash_bucket(key_text, f'cardinality({values})')}]"

    def unnest_pair(self, first: str, second: str) -> str:
        """Select items that turn two lists of one length into rows, under their own names."""
        return f"unnest({first}) as {first}, unnest({second}) as {second}"

    def moment_text(self, column: str) -> str:
        """ISO 8601, with an offset if the type has a zone."""
        return self.value_text(column)

    def days_since_1970(self, date: str) -> str:
        return f"({date} - date '1970-01-01')"

    # These follow from the rest, and are the same everywhere.

    def hash_bucket(self, text: str, n_buckets: int | str) -> str:
        """A row's fold, and the bucket of `hash_encode`."""
        return f"{self.md5_number(text, FOLD_DIGITS)} % {n_buckets}"

    def row_part(self, text: str) -> str:
        return f"coalesce('=' || {text}, '')"

    def joined_row_hash(self, parts: str) -> str:
        return self.md5_number(parts, ROW_DIGITS)

    def row_hash(self, texts: Sequence[str]) -> str:
        """What a fit's record knows a row by: the texts of its fold key and of its IDs."""
        return self.joined_row_hash(ROW_JOINER.join(map(self.row_part, texts)))

    def number_in(self, text: str) -> str:
        """The double that a text spells, else NULL."""
        return f"cast({self.regexp_part(text, EXACT_NUMBER)} as {self.sql_type('DOUBLE')})"

    def number_of(self, expression: str) -> str:
        """As a double if it counts as a number, else NULL. Of texts, only a whole number does."""
        text = self.value_text(expression)
        return f"""case
            when {self.is_number(expression)} or {text} not like '%.%' and {text} not like '%e%'
            then {self.number_in(text)}
        end"""
