"""BERT-Sort as published: Bahrami, Chen, Liu and Prasad (AutoML 2022), Algorithm 1."""

import math
import random
from collections.abc import Sequence
from itertools import permutations
from statistics import fmean

from bertsort_sql.ordering.model.masked_model import MaskedModel, Tokens
from bertsort_sql.ordering.paper.word_groups import group_by_shared_words
from bertsort_sql.ordering.result import Ordering, ranked
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.support.progress import Progress

Order = tuple[str, ...]
# A masked sentence: the values before the mask, and those after it.
Gap = tuple[Order, Order]

# The ζ start tries every order of every ζ values. Twelve months would take 5,280 sentences at
# ζ = 4 and 59,400 at ζ = 5, so the start draws on as many values as this budget allows.
_START_SENTENCES = 1_000

# The test for ordinality, from the paper's section 4.1.
_DETECTED_SIZES = range(3, 21)
_DETECTION_SHUFFLES = 3
_DETECTION_THRESHOLD = 1e-4


class PaperSort:
    """Sorts one set of labels."""

    def __init__(
        self, labels: Sequence[str], model: MaskedModel, settings: SortSettings, task: str
    ) -> None:
        self._labels = list(labels)
        self._model = model
        self._settings = settings
        self._progress = Progress(f"{task}, sentences")
        self._groups = (
            group_by_shared_words(labels) if settings.grouping else {v: [v] for v in labels}
        )
        self._tokens = {word: model.tokens_spelling(word) for word in {*labels, *self._groups}}
        self._filled: dict[Gap, dict[str, float]] = {}
        self._confidence = 1.0

    def run(self) -> Ordering:
        leaders = self._compose_sort(list(self._groups))
        order = tuple(v for leader in leaders for v in self._compose_sort(self._groups[leader]))
        return Ordering(
            ranks=ranked([self._labels.index(label) for label in order]),
            method="paper",
            confidence=self._confidence,
            is_ordinal=self._is_ordinal(),
            score=self.scores([order])[0],
        )

    def scores(self, orders: Sequence[Order]) -> list[float]:
        """Θ of equation 1: the mean probability of each value, masked in its place."""
        blanks = [
            [(value, (order[:i], order[i + 1 :])) for i, value in enumerate(order)]
            for order in orders
        ]
        # A value of several tokens is never among the predictions, so its sentence is not run.
        needed = {gap for row in blanks for value, gap in row if self._tokens[value]}
        self._fill(sorted(needed - self._filled.keys()))
        return [
            fmean(self._filled[gap][value] if self._tokens[value] else 0.0 for value, gap in row)
            for row in blanks
        ]

    def _compose_sort(self, values: Sequence[str]) -> Order:
        if len(values) == 1:
            return tuple(values)
        size = min(self._settings.zeta, len(values))
        order = self._best(list(permutations(self._start_pool(values, size), size)))
        for value in sorted(set(values) - set(order)):
            order = self._best([(*order[:i], value, *order[i:]) for i in range(len(order) + 1)])
        return order

    def _start_pool(self, values: Sequence[str], size: int) -> list[str]:
        count = len(values)
        while count > size and size * math.perm(count, size - 1) > _START_SENTENCES:
            count -= 1
        scorable_first = sorted(values, key=lambda value: (not self._tokens[value], value))
        return sorted(scorable_first[:count])

    def _best(self, orders: Sequence[Order]) -> Order:
        scores = self.scores(orders)
        best = max(scores)
        # The paper has no confidence. Ours is the winner's share of the scores at each choice.
        self._confidence *= best / sum(scores) if best else 0.0
        return orders[scores.index(best)]

    def _fill(self, gaps: Sequence[Gap]) -> None:
        sentences = [self._sentence(gap) for gap in gaps]
        for index, predicted in self._model.predict_masks(sentences, self._progress):
            probabilities = predicted[0].exp()
            eta = min(self._settings.eta, len(probabilities))
            least_kept = probabilities.topk(eta, sorted=False).values.min()
            probabilities[probabilities < least_kept] = 0.0
            self._filled[gaps[index]] = {
                word: probabilities[tokens].max().item()
                for word, tokens in self._tokens.items()
                if tokens
            }

    def _sentence(self, gap: Gap) -> Tokens:
        before, after = gap
        separator = self._settings.separator
        # The mask swallows the space before it, as the token that it hides would.
        left = "".join(value + separator for value in before).rstrip()
        right = "".join(separator + value for value in after) + self._settings.ending
        return (*self._model.tokenize(left), self._model.mask, *self._model.tokenize(right))

    def _is_ordinal(self) -> bool:
        words = sorted(label for label in self._labels if not _is_number(label))
        if len(words) not in _DETECTED_SIZES:
            return False
        shuffler = random.Random(0)
        shuffles = [tuple(shuffler.sample(words, len(words))) for _ in range(_DETECTION_SHUFFLES)]
        return fmean(self.scores(shuffles)) > _DETECTION_THRESHOLD


def _is_number(label: str) -> bool:
    try:
        return math.isfinite(float(label))
    except ValueError:
        return False
