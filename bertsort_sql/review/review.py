"""One lookup table's part of the page, and the data from which its script works."""

import hashlib
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any

from bertsort_sql.lookup.summary import summarise
from bertsort_sql.review import wording
from bertsort_sql.review.cards import Card, Counts, Group, cards_of
from bertsort_sql.review.earlier import as_decided, by_column, earlier_decisions, news_in
from bertsort_sql.tables.lookup import LookupRow
from bertsort_sql.tables.overrides import COLUMN_TYPES, SEEN, OverrideRow
from bertsort_sql.tables.seed_cells import escape


@dataclass
class Lookup:
    """A lookup table, with what is known of its data and of its last review."""

    name: str
    rows: list[LookupRow]
    counts: Counts = field(default_factory=dict)
    counted_in: str = ""  # the name of the data
    overrides: list[OverrideRow] = field(default_factory=list)
    file_name: str = "overrides.csv"  # under which the page saves


class Review:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        decided = by_column(lookup.rows, lookup.overrides)
        self.earlier = earlier_decisions(lookup.rows, decided)
        rows = as_decided(lookup.rows, decided)
        self.cards = cards_of(rows, lookup.counts, news_in(rows, self.earlier, lookup.overrides))
        on_cards = {column.name for card in self.cards for column in card.columns}
        self.without_a_card = {
            column.name: wording.why_passed_over(column)
            for column in summarise(rows)
            if column.name not in on_cards
        }

    def cards_in(self, group: Group) -> list[Card]:
        return [card for card in self.cards if card.group == group]

    @property
    def n_left_out(self) -> int:
        return len(self.without_a_card) + sum(len(c.columns) for c in self.cards_in("left_out"))

    def as_data(self, source: str) -> dict[str, Any]:
        """`source` is the name of the file that the table is in."""
        lines = [*self.earlier, *self._seen()]
        others = list(dict.fromkeys(name for line in lines for name in line.others))
        # A user's own column may be called `decision` too.
        own_names = [f"own_{n}" if n.strip().lower() in COLUMN_TYPES else n for n in others]
        earlier = defaultdict(list)
        for line in lines:
            earlier[line.column_name.lower()].append(_cells(line, others))
        return {
            "fingerprint": self._fingerprint(source),
            "file_name": self.lookup.file_name,
            "header": [*COLUMN_TYPES, *own_names],
            "earlier": list(earlier.items()),
            "cards": [asdict(card) for card in self.cards],
        }

    def _seen(self) -> list[OverrideRow]:
        """A line for each scale on which nothing is decided. A new column gets none, and so stays
        new until someone decides on it."""
        shown = [c for card in self.cards if card.is_scale for c in card.columns if not c.is_new]
        lines = {column.key: OverrideRow(column.name, None, None, SEEN) for column in shown}
        given = self.lookup.overrides
        lines |= {line.column_name.lower(): line for line in given if line.decision == SEEN}
        decided = {line.column_name.lower() for line in self.earlier}
        return [lines[name] for name in sorted(lines.keys() - decided)]

    def _fingerprint(self, source: str) -> str:
        """The same for a page written again from the same ranks, whatever the row counts."""
        cards = [
            [card.group, [c.name for c in card.columns], [(v.text, v.rank) for v in card.values]]
            for card in self.cards
        ]
        return hashlib.sha256(json.dumps([source, self.lookup.name, cards]).encode()).hexdigest()


def _cells(line: OverrideRow, others: list[str]) -> list[str]:
    return [
        escape(line.column_name),
        "" if line.value is None else escape(line.value),
        "" if line.rank is None else repr(line.rank + 0.0).removesuffix(".0"),
        line.decision or "",
        *("" if line.others.get(name) is None else str(line.others[name]) for name in others),
    ]
