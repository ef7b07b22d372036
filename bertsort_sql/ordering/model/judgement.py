"""Shows a set to a head in several arrangements, and averages what it says."""

import math
import random
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations

import numpy as np

from bertsort_sql.ordering.interruption import holding
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS, Head, Logits
from bertsort_sql.ordering.model.order_search import Array
from bertsort_sql.ordering.parallel import in_parallel
from bertsort_sql.support.progress import Progress

# Up to this size, every two values meet, which takes ten passes at most.
_MOST_VALUES_IN_ALL_PAIRS = 30
_LISTS_TO_KNOW_A_NOMINAL_SET = 2
_FEWEST_ROUNDS = 3
_FITTING_STEPS, _LONGEST_STEP = 12, 4.0  # of Newton's method

# However many threads are sorting, no more passes run at once than there are cores for them.
_cores = cache(threading.Semaphore)


@dataclass(frozen=True)
class Judge:
    head: Head
    hint: str | None
    cores: int = 1
    progress: Progress = field(default_factory=lambda: Progress("sorting, passes"))

    def ever_surer(self, texts: Sequence[str]) -> Iterator[Logits]:
        """Judgements that rest on more and more passes. A caller who is sure need take no more."""
        tally, shuffler = _Tally(self, texts), random.Random(0)
        # Arrangements start from the texts' own order, so that case and spacing cannot change them.
        positions = sorted(range(len(texts)), key=texts.__getitem__)
        if len(texts) <= MAX_VALUES_A_PASS:
            one, other = (shuffler.sample(positions, len(texts)) for _ in range(2))
            # Reading a list backwards too cancels a taste for the order shown.
            for lists in ([one], [one[::-1]], [other, other[::-1]]):
                yield tally.add(lists)
            return
        shuffler.shuffle(positions)
        is_long = len(texts) > _MOST_VALUES_IN_ALL_PAIRS
        yield (_in_rounds if is_long else _all_pairs)(tally, positions, shuffler)

    def read(self, texts: Sequence[str]) -> Logits:
        with holding(_cores(self.cores)):
            return self.head.read(texts, self.hint)


class _Tally:
    def __init__(self, judge: Judge, texts: Sequence[str]) -> None:
        self._judge, self._texts = judge, texts
        self._before, self._adjacent, self.meetings = np.zeros((3, len(texts), len(texts)))
        self._non_answer = np.zeros(len(texts))
        self._ordinal: list[float] = []
        self._said: dict[tuple[int, ...], Logits] = {}

    def add(self, lists: list[list[int]]) -> Logits:
        """The mean of all passes so far, with zeros for what none has seen."""
        judge = self._judge
        # Two values have only two arrangements, and each is read once.
        new = sorted({*map(tuple, lists)} - self._said.keys())
        passes = in_parallel(judge.read, [[self._texts[i] for i in s] for s in new], judge.cores)
        for arrangement, logits in zip(new, passes, strict=True):
            self._said[arrangement] = logits
            judge.progress.advance()
        for shown in lists:
            logits, pairs = self._said[tuple(shown)], np.ix_(shown, shown)
            self._before[pairs] += logits.before
            self._adjacent[pairs] += logits.adjacent
            self.meetings[pairs] += 1
            self._non_answer[shown] += logits.non_answer
            self._ordinal.append(logits.ordinal)
        seen = np.maximum(self.meetings, 1)
        return Logits(
            before=self._before / seen,
            adjacent=self._adjacent / seen,
            non_answer=self._non_answer / seen.diagonal(),
            ordinal=float(np.mean(self._ordinal)),
        )


def _all_pairs(tally: _Tally, positions: list[int], shuffler: random.Random) -> Logits:
    """Every two blocks meet once, so every two values do."""
    count = math.ceil(len(positions) / (MAX_VALUES_A_PASS // 2))
    blocks = [positions[i::count] for i in range(count)]
    first_round = [(i, i + 1) for i in range(0, count - 1, 2)] + [(0, count - 1)] * (count % 2)
    second_round = [pair for pair in combinations(range(count), 2) if pair not in first_round]
    for pairs in (first_round, second_round):
        lists = [blocks[a] + blocks[b] for a, b in pairs]
        judged = tally.add([shuffler.sample(members, len(members)) for members in lists])
        if judged.is_plainly_nominal:
            break
    return judged


def _in_rounds(tally: _Tally, positions: list[int], shuffler: random.Random) -> Logits:
    """Each value is shown about log n times, and gets a height from the values that it met."""
    count = math.ceil(len(positions) / MAX_VALUES_A_PASS)
    lists = [positions[i::count] for i in range(count)]
    judged = tally.add(lists[:_LISTS_TO_KNOW_A_NOMINAL_SET])
    if judged.is_plainly_nominal:  # two hundred cities have no order worth the work
        return judged
    judged = tally.add(lists[_LISTS_TO_KNOW_A_NOMINAL_SET:])
    heights = _heights(judged.before, tally.meetings)
    for _ in range(max(_FEWEST_ROUNDS, math.ceil(math.log2(count))) - 1):
        # Each list spans the whole scale. Among bad words alone, a head would put the worst last.
        standing = np.argsort(heights, kind="stable").tolist()
        levels = [standing[i : i + count] for i in range(0, len(standing), count)]
        dealt = [value for level in levels for value in shuffler.sample(level, len(level))]
        lists = [dealt[i::count] for i in range(count)]
        judged = tally.add([shuffler.sample(members, len(members)) for members in lists])
        heights = _heights(judged.before, tally.meetings)
    before = heights[None] - heights[:, None]
    return replace(judged, before=before, adjacent=np.zeros_like(before))


def _heights(before: Array, meetings: Array) -> Array:
    """A height for each value, whose differences best explain the meetings (Bradley and Terry)."""
    wins, heights = 1 / (1 + np.exp(before)), np.zeros(len(before))
    pull_to_zero = 0.01  # keeps a value that wins every meeting finite
    for _ in range(_FITTING_STEPS):
        expected = 1 / (1 + np.exp(heights[None] - heights[:, None]))
        slope = (meetings * (wins - expected)).sum(1) - pull_to_zero * heights
        ties = meetings * expected * (1 - expected)
        step = np.linalg.solve(np.diag(ties.sum(1) + pull_to_zero) - ties, slope)
        heights += step / max(1, np.abs(step).max() / _LONGEST_STEP)
    return heights.round(6)  # the last digits may depend on the number of cores
