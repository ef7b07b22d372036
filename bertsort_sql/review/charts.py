"""The geometry of the report's charts. The page's template draws it as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

WIDTH, HEIGHT = 440, 200
LEFT, RIGHT, TOP, BOTTOM = 58, WIDTH - 14, 10, HEIGHT - 38
GAIN_WIDTH, _GAIN_MARGIN = 280, 18


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # where `low` is drawn
    end: float
    is_whole: bool = False

    def at(self, value: float) -> float:
        fraction = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + fraction * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """Up to six round values, each with its position."""
        if self.high <= self.low:
            return [(self.at(self.low), f"{self.low:.4g}")]
        rough = max((self.high - self.low) / 5, 1 if self.is_whole else 0)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.at(n * step), f"{n * step:,.6g}") for n in multiples]


@dataclass(frozen=True)
class Histogram:
    x: Axis
    y: Axis
    bars: list[tuple[float, float, int]]  # from, to, count

    @classmethod
    def of(cls, low: float, high: float, counts: list[int]) -> Self:
        """`counts` are of equal bins from `low` to `high`."""
        width = (high - low) / len(counts)
        bars = [(low + i * width, low + (i + 1) * width, n) for i, n in enumerate(counts) if n]
        return cls(Axis(low, high, LEFT, RIGHT), Axis(0, max(counts), BOTTOM, TOP, True), bars)


@dataclass(frozen=True)
class Curves:
    x: Axis
    y: Axis
    lines: dict[str, list[tuple[int, float]]]

    @classmethod
    def of(cls, lines: dict[str, list[tuple[int, float]]]) -> Self:
        steps, losses = zip(*(point for line in lines.values() for point in line), strict=True)
        margin = (max(losses) - min(losses)) / 20
        x = Axis(min(steps), max(steps), LEFT, RIGHT, True)
        return cls(x, Axis(min(losses) - margin, max(losses) + margin, BOTTOM, TOP), lines)


def axis_of_gains(rows: Sequence[Any]) -> Axis:
    """In percent, with room for 0 and for each row's `gain` and `noise`, up to the whole loss."""
    low = max(min(0, *(row.gain - row.noise for row in rows)), -1)
    high = min(max(0.01, *(row.gain + row.noise for row in rows)), 1)
    return Axis(100 * low, 100 * high, _GAIN_MARGIN, GAIN_WIDTH - _GAIN_MARGIN)
