"""One lookup table's part of the page, and the data from which its script works."""

import hashlib
import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any, Self

from bertsort_sql.lookup.summary import summarise
from bertsort_sql.review import wording
from bertsort_sql.review.cards import Card, Counts, Group, cards_of
from bertsort_sql.review.earlier import as_decided, by_column, earlier_decisions, news_in
from bertsort_sql.tables.lookup import LookupRow
from bertsort_sql.tables.overrides import COLUMN_TYPES, SEEN, OverrideRow
from bertsort_sql.tables.seed_cells import escape


@dataclass(frozen=True)
class Review:
    table: str
    cards: list[Card]
    left_out: dict[str, str]  # the columns that have no card, each with the reason
    earlier: list[OverrideRow]
    seen: list[OverrideRow]  # a line for each scale on which nothing is decided
    file_name: str
    counted_in: str | None

    @classmethod
    def of(
        cls,
        table: str,
        rows: list[LookupRow],
        counted: tuple[str, Counts] | None,
        overrides: list[OverrideRow],
        file_name: str,
    ) -> Self:
        """`counted` is the name of the data, and its counts."""
        decided = by_column(rows, overrides)
        earlier = earlier_decisions(rows, decided)
        rows = as_decided(rows, decided)
        counted_in, counts = counted or (None, {})
        cards = cards_of(rows, counts, news_in(rows, earlier, overrides))
        on_cards = {column.name for card in cards for column in card.columns}
        left_out = {
            column.name: wording.why_passed_over(column)
            for column in summarise(rows)
            if column.name not in on_cards
        }
        seen = _seen(cards, overrides, earlier)
        return cls(table, cards, left_out, earlier, seen, file_name, counted_in)

    def count(self, group: Group) -> int:
        return sum(card.group == group for card in self.cards)

    def count_columns(self, group: Group) -> int:
        return sum(len(card.columns) for card in self.cards if card.group == group)

    def as_data(self, source: str) -> dict[str, Any]:
        """`source` is the name of the file that the table is in."""
        lines = [*self.earlier, *self.seen]
        others = list(dict.fromkeys(name for line in lines for name in line.others))
        earlier = defaultdict(list)
        for line in lines:
            earlier[line.column_name.lower()].append(_cells(line, others))
        return {
            "fingerprint": self._fingerprint(source),
            "file_name": self.file_name,
            # An older file may have a column `decision` that is the user's own.
            "header": [*COLUMN_TYPES, *(f"own_{n}" if _is_ours(n) else n for n in others)],
            "earlier": [{"column": name, "lines": own} for name, own in earlier.items()],
            "cards": [asdict(card) for card in self.cards],
        }

    def _fingerprint(self, source: str) -> str:
        """The same for a page written again from the same ranks, whatever the row counts."""
        cards = [
            [card.group, [c.name for c in card.columns], [(v.text, v.rank) for v in card.values]]
            for card in self.cards
        ]
        return hashlib.sha256(json.dumps([source, self.table, cards]).encode()).hexdigest()


def _seen(
    cards: list[Card], given: list[OverrideRow], earlier: list[OverrideRow]
) -> list[OverrideRow]:
    """A new column gets no line, and so stays new until someone decides on it."""
    shown = [c.name for card in cards if card.is_scale for c in card.columns if not c.is_new]
    lines = {name.lower(): OverrideRow(name, None, None, SEEN) for name in shown}
    lines |= {line.column_name.lower(): line for line in given if line.decision == SEEN}
    decided = {line.column_name.lower() for line in earlier}
    return [lines[name] for name in sorted(lines.keys() - decided)]


def _is_ours(name: str) -> bool:
    return name.strip().lower() in COLUMN_TYPES


def _cells(line: OverrideRow, others: list[str]) -> list[str]:
    return [
        escape(line.column_name),
        "" if line.value is None else escape(line.value),
        "" if line.rank is None else repr(line.rank + 0.0).removesuffix(".0"),
        line.decision or "",
        *("" if line.others.get(name) is None else str(line.others[name]) for name in others),
    ]
