"""What training needs from wherever the rows are. sources/ has one source for each place."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from bertsort_sql.dictionary.rows.batches import Rows
from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.time.clock import ClockSql
from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup.same_value import Swaps
from bertsort_sql.support.scratch import Scratch


class RowSql(ClockSql, Protocol):
    """The facts of an engine that training uses. dialects/base.py describes them."""

    def id_text(self, column: str) -> str: ...
    def sure_id_text(self, column: str, name: str) -> str: ...
    def text_key(self, text: str) -> str: ...
    def moment_text(self, column: str) -> str: ...
    def hash_bucket(self, text: str, n_buckets: int) -> str: ...
    def row_hash(self, texts: Sequence[str]) -> str: ...
    def quick_hash(self, expressions: Sequence[str]) -> str: ...
    def literal(self, text: str) -> str: ...


class LeftBehind(Protocol):
    """Rows with a target that are not past the watermark, which a source has left out."""

    n_rows: int

    def counts(self, one_in: int, swaps: Mapping[int, Swaps]) -> dict[int, int]:
        """Those rows by their hash, for multiples of `one_in` alone. The ID columns at the
        positions in `swaps` count as their twins."""


class RowSource(Protocol):
    engine: RowSql
    columns: Columns
    table: str  # how a query names all the rows
    left_behind: LeftBehind | None
    most_seen_rows: int  # in the record of rows, where the weights table will be stored

    def chosen(self, select: str, where: str | None) -> str:
        """A view of the `select` items for the rows that meet the user's condition."""

    def ask(self, query: str) -> list[tuple[Any, ...]]: ...

    def to_scratch(self, query: str) -> str:
        """The query's rows, as a view in the scratch space."""

    def from_scratch(self, table: str) -> str:
        """A scratch table's `text` and `code`, as a view beside the rows."""

    def rows(self, query: str, largest_sample: int) -> AbstractContextManager[Rows]:
        """The rows of a query for `Chunk.of`, ordered by `shuffled`, `target` and `row_weight`."""


# Called only if the rows are needed, with the stored watermark if the run builds on one.
OpenSource = Callable[[Scratch, str | None], RowSource]


def bad_condition(where: str | None, reason: str) -> SettingsError:
    return SettingsError(f"'where' ({where}) is not a condition on the training table: {reason}")
