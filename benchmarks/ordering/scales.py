"""Value sets with a known order, and how a sorter's answer is scored against them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import eq
from pathlib import Path
from statistics import fmean

# A cycle has no first value, so any rotation of one counts as right.
_CYCLE_MEMBERS = (
    {"mon", "monday", "tue", "tuesday", "lundi", "lunes", "montag", "월요일", "월", "星期一"},
    {"spring", "summer", "winter"},
    {"aries", "taurus", "gemini"},
)


@dataclass(frozen=True)
class Scale:
    id: str
    values: list[str]  # least to most
    unranked: list[str] = field(default_factory=list)
    is_ordinal: bool = True
    directed: bool = True
    cyclic: bool = False
    family: str = "words"
    language: str = "en"
    source: str = ""
    column: str = ""

    def acceptable_orders(self) -> list[list[str]]:
        orders = [self.values] if self.directed else [self.values, self.values[::-1]]
        if self.cyclic:
            return [order[i:] + order[:i] for order in orders for i in range(len(order))]
        return orders

    def is_exact(self, answer: Sequence[str]) -> bool:
        return self._ranked(answer) in self.acceptable_orders()

    def ord_acc(self, answer: Sequence[str]) -> float:
        """Equation 2 of the BERT-Sort paper, against the nearest acceptable order."""
        ranked, n = self._ranked(answer), len(self.values)
        return max(
            sum(n - abs(i - ranked.index(value)) for i, value in enumerate(order)) / n**2
            for order in self.acceptable_orders()
        )

    def acc(self, answer: Sequence[str]) -> float:
        """The share of values in their own place."""
        ranked = self._ranked(answer)
        return max(fmean(map(eq, ranked, order)) for order in self.acceptable_orders())

    def _ranked(self, answer: Sequence[str]) -> list[str]:
        return [value for value in answer if value in self.values]


def read_scales(path: Path, key: str = "values") -> list[Scale]:
    """One JSON object a line. Only `key` is required."""
    scales = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            values = [str(value) for value in row[key] if value is not None]
        except (ValueError, KeyError, TypeError) as error:
            raise SystemExit(
                f'{path}, line {number}: expected an object like {{"{key}": ["low", "high"]}}.'
            ) from error
        family = row.get("family", "words")
        lowered = {value.casefold() for value in values}
        looks_cyclic = family == "calendar" and any(lowered & c for c in _CYCLE_MEMBERS)
        scales.append(
            Scale(
                id=str(row.get("id", number)),
                values=values,
                unranked=[str(value) for value in row.get("unranked", [])],
                is_ordinal=row.get("kind", "ordinal") == "ordinal",
                directed=row.get("directed", True),
                cyclic=row.get("cyclic", looks_cyclic),
                family=family,
                language=row.get("lang", "en"),
                source=row.get("source", ""),
                column=str(row.get("column") or ""),
            )
        )
    return scales
