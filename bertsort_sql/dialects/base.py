"""What the package must know of a warehouse's SQL.

Each fact is a template: SQL in, SQL out. Python calls it, and `make macros` writes it as a macro,
so the two cannot differ. Stored tables depend on the texts and hashes, which may never change.

A `kind` says what a column holds, where that is known before the query runs.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from bertsort_sql.dialects.dialect import Dialect
from bertsort_sql.dictionary.time import clock
from bertsort_sql.lookup.same_value import ROUNDED_IDS
from bertsort_sql.support.sql_text import literal
from bertsort_sql.support.sql_types import Kind
from bertsort_sql.tables.formats import MOST_SEEN_ROWS

FOLD_DIGITS = 8
ROW_DIGITS = 15
ROW_JOINER = " || '|' || "
# A double holds 15 digits. No number has a leading zero, so '007' is not one.
EXACT_NUMBER = "^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$"


class Engine(Dialect, ABC):
    inherits: ClassVar[str] = "default"  # the adapter whose macros dbt tries next
    # By DuckDB's name, where this engine's differs. 'DECIMAL' stands for every precision.
    types: ClassVar[Mapping[str, str]] = {}
    other_types: ClassVar[str] = "{}"
    may_respell_booleans = False

    @property
    def asks_for_types(self) -> bool:
        return True

    def sql_type(self, name: str) -> str:
        return self.types.get(name.partition("(")[0], self.other_types.format(name))

    def on_one_line(self, fact: str, column: str, kind: Kind | None = None) -> str:
        """A fact of one column, whose own spaces are kept."""
        return re.sub(r"\s+", " ", getattr(self, fact)("\0", kind)).replace("\0", column)

    def literal(self, text: str) -> str:
        return literal(text, self.name)

    def quick_hash(self, expressions: Sequence[str]) -> str:
        """Any hash of 60 bits or more whose sum cannot overflow. It shuffles training rows."""
        texts = [self.value_text(expression) for expression in expressions]
        return f"cast({self.row_hash(texts)} as decimal(38, 0))"

    def sure_id_text(self, column: str, name: str, kind: Kind | None = None) -> str:
        """As `id_text`, but the query fails on a rounded ID. The macro `_sure_id_text` is this."""
        text, is_rounded = self.id_text(column, kind), self.is_rounded(column, kind)
        if is_rounded == "false":
            return text
        is_exact = self.refusing(is_rounded, self.literal(f"bertsort_sql: '{name}' {ROUNDED_IDS}"))
        return f"case when {is_exact} then {text} end"

    # Every engine states these. `TypedEngine` gives all but the last.

    @abstractmethod
    def value_text(self, expression: str, kind: Kind | None = None) -> str:
        """The text that DuckDB casts it to, compared byte for byte. A lookup table stores this."""

    @abstractmethod
    def id_text(self, column: str, kind: Kind | None = None) -> str:
        """As `value_text`, but numbers lose their type (2.0 is '2'), and moments are in UTC."""

    @abstractmethod
    def is_number(self, expression: str, kind: Kind | None = None) -> str:
        """Whether its type is a number's."""

    @abstractmethod
    def is_rounded(self, column: str, kind: Kind | None = None) -> str:
        """Whether it is a float so large that its neighbours round to it. Else false or NULL."""

    @abstractmethod
    def md5_number(self, text: str, digits: int) -> str:
        """The first hexadecimal digits of the text's MD5, as a whole number. NULL counts as ''."""

    # These are standard SQL. An engine overrides those that it lacks.

    def whole_query(self, sql: str) -> str:
        """A query, with whatever makes this engine read it as standard SQL."""
        return sql

    def create_table(self, name: str, query: str) -> str:
        return f"create table {name} as {query}"

    def refusing(self, condition: str, message: str) -> str:
        """True, unless the condition holds: then the query fails with the text `message`."""
        # SQL cannot raise, but a failed cast shows its text.
        return f"coalesce(cast(case when {condition} then {message} end as integer), 1) = 1"

    def regexp_part(self, text: str, pattern: str) -> str:
        """What the pattern's first bracket finds, else NULL. Any later one starts with '(?:'.

        The pattern has no quote and no backslash.
        """
        return f"nullif(regexp_extract({text}, '{pattern}', 1), '')"

    def column_as_double(self, column: str, kind: Kind | None = None) -> str:
        """A number or a boolean."""
        return f"cast({column} as {self.sql_type('DOUBLE')})"

    def variance(self, number: str) -> str:
        return f"var_pop({number})"

    def text_key(self, text: str) -> str:
        """Equal for two texts only if they are the same text."""
        return text

    def same_id(self, stored: str, text: str) -> str:
        """A join condition between two texts. NULL is an ID like any other."""
        # Few engines make a hash join of `is not distinct from`.
        return f"{self.row_part(self.text_key(stored))} = {self.row_part(self.text_key(text))}"

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        """The `value` of the one row of `rows` whose `key` is `wanted`, else NULL."""
        return f"(select max({value}) from {rows} where {key} = {wanted})"

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        """An aggregate: the values of the rows that meet `condition`. NULL or empty for none."""
        return f"array_agg({value} order by {position}) filter (where {condition})"

    def one_list(self, values: str, condition: str) -> str:
        """An aggregate: the list in the one row that meets `condition`."""
        return f"max(case when {condition} then {values} end)"

    def no_list(self) -> str:
        return "null"

    def list_item(self, values: str, position: str) -> str:
        """From a list of doubles, counted from 0. NULL if there is none."""
        return f"{values}[1 + {position}]"

    def list_length(self, values: str) -> str:
        return f"cardinality({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        """A query that turns two lists of whole numbers into rows, under the lists' names."""
        return f"""select pair.{first}, pair.{second}
            from {rows} as listed
            cross join unnest(listed.{first}, listed.{second}) as pair({first}, {second})"""

    def most_seen_rows(self) -> str:
        """How long a list of hashes may grow."""
        return str(MOST_SEEN_ROWS)

    def moment_text(self, column: str, kind: Kind | None = None) -> str:
        """ISO 8601, with an offset if the type has a zone."""
        return self.value_text(column, kind)

    def days_since_1970(self, date: str) -> str:
        return f"({date} - date '1970-01-01')"

    # These follow from the rest, and mean the same everywhere.

    def hash_bucket(self, text: str, n_buckets: int | str) -> str:
        """A row's fold, and the bucket of `hash_encode`."""
        return f"mod({self.md5_number(text, FOLD_DIGITS)}, {n_buckets})"

    def row_part(self, text: str) -> str:
        return f"coalesce('=' || {text}, '')"

    def joined_row_hash(self, parts: str) -> str:
        return self.md5_number(parts, ROW_DIGITS)

    def row_hash(self, texts: Sequence[str]) -> str:
        """What a fit's record knows a row by: the texts of its fold key and of its IDs."""
        return self.joined_row_hash(ROW_JOINER.join(map(self.row_part, texts)))

    def is_finite(self, number: str) -> str:
        # Engines disagree on how NaN compares, and on how to spell it.
        return f"{number} - {number} = 0"

    def is_infinite(self, number: str) -> str:
        return f"(not {self.is_finite(number)} and -abs({number}) < 0)"

    def time_number(self, text: str) -> str:
        return clock.time_number(self, text)

    def number_in(self, text: str) -> str:
        """The double that a text spells, else NULL."""
        return f"cast({self.regexp_part(text, EXACT_NUMBER)} as {self.sql_type('DOUBLE')})"

    def number_of(self, expression: str, kind: Kind | None = None) -> str:
        """As a double if it counts as a number, else NULL. Of texts, only a whole number does."""
        text = self.value_text(expression, kind)
        return f"""case
            when {self.is_number(expression, kind)}
                or {text} not like '%.%' and {text} not like '%e%'
            then {self.number_in(text)}
        end"""
