"""Folds that are spans of time, and how later runs add to them.

Where a span sees only the past, the first sees nothing, and its 0 reads as an average ID. So a
first run ends that span once most IDs have been met, and the next ones grow from its size.

A span ends only after the latest row learned, so no row ever changes its span. A new one begins
when the last holds a fold's part of all rows. The number of folds is fixed, so room is made:

- where a span sees all other spans, the new one joins the emptiest fold;
- where it sees only the past, the two smallest neighbours merge, and both see what the earlier saw.
"""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

# Finite, since not every warehouse has an infinity.
EARLIEST, LATEST = -1e300, 1e300
_GROWTH = 8  # Any slower, and the last spans are long, so that what they see is stale.


class Span(BaseModel):
    start: float
    fold: int
    n_rows: float  # from a sample, an estimate


class Timeline(BaseModel):
    is_calendar: bool  # times are dates or timestamps, in seconds
    latest: float  # of all rows learned
    fold_latest: list[float]  # the same for each fold
    spans: list[Span] = []  # in order. Empty where folds are random.
    as_of: float | None = None  # under a label_delay, the latest row's time, learned or not


def folds_of(spans: Sequence[Span], times: np.ndarray) -> np.ndarray:
    return np.array([span.fold for span in spans])[_places(spans, times)]


def _places(spans: Sequence[Span], times: np.ndarray) -> np.ndarray:
    return np.searchsorted([span.start for span in spans], times, side="right") - 1


def extended(
    spans: Sequence[Span],
    latest: float,
    times: np.ndarray,
    counts: np.ndarray,
    n_folds: int,
    ids_met_by: float = LATEST,
) -> list[Span]:
    """`spans` with these distinct, sorted `times` counted in. A new span's fold is -1.

    `ids_met_by` is for a first run: the time at which its first span may end.
    """
    grown = [span.model_copy() for span in spans] or [Span(start=EARLIEST, fold=0, n_rows=0)]
    fold_size = (sum(span.n_rows for span in grown) + counts.sum()) / n_folds
    is_later = times > latest
    before = grown[-1].n_rows + counts[~is_later & (times >= grown[-1].start)].sum()
    middles = before + np.cumsum(counts[is_later]) - counts[is_later] / 2
    later, places = times[is_later], middles // fold_size
    n_later, n_first = counts[is_later].sum(), counts[is_later & (times <= ids_met_by)].sum()
    if n_first < n_later / n_folds:
        places = np.searchsorted(before + n_later * _ends(n_first / n_later, n_folds), middles)
    opens = np.diff(places, prepend=0) > 0
    earlier = np.concatenate([[latest], later[:-1]])
    for last, first in zip(earlier[opens], later[opens], strict=True):
        if last > EARLIEST:
            # Halfway, so that no engine's rounding moves a row across.
            start = max((last + first) / 2, np.nextafter(last, np.inf))
            grown.append(Span(start=start, fold=-1, n_rows=0))
    for span, count in zip(
        grown, np.bincount(_places(grown, times), counts, len(grown)), strict=True
    ):
        span.n_rows += float(count)
    return grown


def _ends(first: float, n_folds: int) -> np.ndarray:
    """As fractions of the rows, for spans that grow from the `first` until they can be equal."""
    ends, size = [0.0], max(first, n_folds**-3)  # or the next spans would see too little
    for n_left in range(n_folds, 1, -1):
        size = min(size, (1 - ends[-1]) / n_left)
        ends.append(ends[-1] + size)
        size *= _GROWTH
    return np.array(ends[1:])


def join_emptiest_folds(spans: list[Span], n_folds: int) -> None:
    """Give each new span the emptiest fold, other than its neighbour's."""
    sizes = np.zeros(n_folds)
    for place, span in enumerate(spans):
        if span.fold < 0:
            free = np.where(np.arange(n_folds) == spans[place - 1].fold, np.inf, sizes)
            span.fold = int(free.argmin())
        sizes[span.fold] += span.n_rows


def merge_into_folds(spans: list[Span], n_folds: int) -> list[list[int]]:
    """Make span `k` fold `k`, in place. Returns the earlier folds that each now holds."""
    held = [[span.fold] if span.fold >= 0 else [] for span in spans]
    while len(spans) > n_folds:
        place = min(range(1, len(spans)), key=lambda at: spans[at - 1].n_rows + spans[at].n_rows)
        spans[place - 1].n_rows += spans.pop(place).n_rows
        held[place - 1] += held.pop(place)
    for fold, span in enumerate(spans):
        span.fold = fold
    return held + [[] for _ in range(n_folds - len(spans))]


def fold_sql(spans: Sequence[Span], time: str) -> str:
    cases = [f"when {time} >= {span.start:.17e} then {span.fold}" for span in reversed(spans)]
    return f"case {' '.join(cases)} end"
