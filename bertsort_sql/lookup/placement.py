"""Finds ranks for new values without moving the ranks already given."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, pairwise


class NoRoomError(ArithmeticError):
    """Two neighbouring ranks are too close for floating point to fit another between them."""


def count_pairs(fixed: Mapping[str, float], guide: Mapping[str, float]) -> tuple[int, int]:
    """How many pairs of values the two orders put the same way round, and the opposite way."""
    shared = [value for value in fixed if value in guide]
    products = [(fixed[a] - fixed[b]) * (guide[a] - guide[b]) for a, b in combinations(shared, 2)]
    return sum(p > 0 for p in products), sum(p < 0 for p in products)


def place(
    fixed: Mapping[str, float], guide: Mapping[str, float], descending: bool = False
) -> dict[str, float]:
    """Ranks for the values that `guide` orders and `fixed` lacks.

    The guide may run the other way or disagree in places. It is turned to face the fixed ranks
    (`descending` decides when they cannot), and each new value goes into the gap where it
    contradicts the guide least. Values that the guide ties share a rank.
    """
    agreeing, opposed = count_pairs(fixed, guide)
    if opposed > agreeing or (opposed == agreeing and descending):
        guide = {value: -position for value, position in guide.items()}
    newcomers = {value: position for value, position in guide.items() if value not in fixed}

    levels = sorted(set(fixed.values()))
    guided: dict[float, set[float]] = defaultdict(set)
    for value in fixed.keys() & guide.keys():
        guided[fixed[value]].add(guide[value])

    by_gap = defaultdict(list)
    for position in sorted(set(newcomers.values())):
        by_gap[_best_gap(position, [guided[level] for level in levels])].append(position)

    ranks: dict[float, float] = {}
    for gap, positions in by_gap.items():
        low = levels[gap - 1] if gap > 0 else None
        high = levels[gap] if gap < len(levels) else None
        ranks |= zip(positions, _spread(len(positions), low, high), strict=True)
    return {value: ranks[position] for value, position in newcomers.items()}


def _best_gap(position: float, levels: list[set[float]]) -> int:
    """Gap i lies just below level i. Of equally good gaps, the highest."""
    best_gap, best_cost, cost = 0, 0, 0
    for gap, passed in enumerate(levels, start=1):
        cost += sum((other > position) - (other < position) for other in passed)
        if cost <= best_cost:
            best_gap, best_cost = gap, cost
    return best_gap


def _spread(count: int, low: float | None, high: float | None) -> list[float]:
    if high is None:
        return [(-1.0 if low is None else low) + step for step in range(1, count + 1)]
    if low is None:
        return [high - step for step in range(count, 0, -1)]
    ranks = [low + (high - low) * step / (count + 1) for step in range(1, count + 1)]
    if any(a >= b for a, b in pairwise([low, *ranks, high])):
        raise NoRoomError
    return ranks
