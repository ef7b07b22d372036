"""An ID whose type has changed since the fit goes on learning under its twin: the stored text with
the same key. macros/internal/encoders/twins.sql finds the same twins for an encoding."""

from typing import NamedTuple

from bertsort_sql.dictionary.rows.source import RowSql
from bertsort_sql.lookup.same_value import EDGE, Swaps


class Twins(NamedTuple):
    """SQL for the twins of one ID column. No two stored IDs have one key under its `swaps`."""

    engine: RowSql
    position: int
    swaps: Swaps

    def join(self, stored: str, text: str) -> str:
        """`stored` is a query of the distinct stored IDs, as `twin`."""
        name = self._name
        return f"""left join (
            select {self._key("twin")} as {name}_key, twin as {name} from ({stored}) as stored_ids
        ) as {name}s on {name}_key = {self._key(text)}"""

    def as_stored(self, text: str) -> str:
        return f"coalesce({self._name}, {text})"

    @property
    def _name(self) -> str:
        return f"bertsort_twin_{self.position}"

    def _key(self, text: str) -> str:
        key = f"'{EDGE}' || {text} || '{EDGE}'"
        for old, new in self.swaps:
            key = f"replace({key}, '{old}', '{new}')"
        return self.engine.text_key(key)
