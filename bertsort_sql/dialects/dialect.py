"""What an exported query must allow for in a dialect. sqlglot knows the rest of its syntax."""

import math
from typing import ClassVar

Rows = list[list[str | float | None]]


class Dialect:
    """These defaults serve every dialect that has no class of its own. No macro reads them."""

    name: ClassVar[str]  # as sqlglot's dialect and dbt's adapter are called

    # Limits, as the engine is set up by default.
    name_bytes: ClassVar[float] = math.inf
    query_bytes: ClassVar[float] = math.inf
    most_joins: ClassVar[float] = math.inf
    variables: ClassVar[str | None] = None  # a pattern for what it replaces before it parses

    # Texts and numbers.
    text_type = "text"
    exact_collation: ClassVar[str | None] = None
    replace_function = "replace"
    casts_booleans_to_text = True
    may_respell_booleans = True  # as 1, t or TRUE
    reads_exponents_as_decimals = False
    may_move_dates = False  # a cast turns 30 February, or a day out of its range, into another day

    # A table inside a query.
    values_need_row = False  # as in VALUES ROW(1, 2)
    values_take_names = True  # from their alias
    inline_text_type: ClassVar[str | None] = None  # where a bare text has none
    inline_code_type: ClassVar[str | None] = None  # where bare codes would be added as decimals
    nullable_function: ClassVar[str | None] = None  # where a join with no match gives 0 otherwise

    @property
    def asks_for_types(self) -> bool:
        """Whether a query can tell a column's type. Elsewhere the levels have to suggest it."""
        return False

    def allowed_name(self, name: str) -> str:
        """With '_' for each character that a column's name may not hold."""
        return name

    def time_text(self, column: str) -> str | None:
        """Of a time of any type, in UTC, where that takes much less SQL than `id_text` does.

        A query has it many times for each such column.
        """
        return None

    def packed_rows(self, rows: Rows, are_texts: dict[str, bool]) -> str | None:
        """A query for these rows, where VALUES is slow to plan. Its columns are texts or doubles.

        It holds nothing that Jinja could act on.
        """
        return None
