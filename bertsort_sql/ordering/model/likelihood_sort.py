"""Orders a set with any masked model, by how likely it finds each value in its place.

Unlike the paper's recipe, this masks and scores a value whole, however many tokens it has.
"""

import random
from collections.abc import Sequence
from itertools import permutations
from statistics import fmean

import numpy as np

from bertsort_sql.ordering.model.degree_words import HIGH_WORDS, LOW_WORDS
from bertsort_sql.ordering.model.masked_model import MaskedModel, Tokens
from bertsort_sql.ordering.model.order_search import probabilities
from bertsort_sql.ordering.result import Ordering, ranked
from bertsort_sql.ordering.rules.reading import Reading
from bertsort_sql.support.progress import Progress

Order = tuple[int, ...]
# A value with its neighbours, and its place among them.
Window = tuple[Order, int]

_TRY_ALL_UP_TO = 4
_REACH = 3  # neighbours on each side; a fixed reach keeps the work quadratic
_VALUE_TOKENS = 36
# Nothing has measured how often this model is right, so its orders always go to review.
_MOST_CONFIDENCE = 0.5
_ORDINAL_GAIN = 0.8  # nats a value over shuffled orders


class LikelihoodSort:
    """Sorts one set of texts."""

    def __init__(self, model: MaskedModel, texts: Sequence[str], hint: str | None, task: str):
        self._model, self._texts = model, texts
        self._progress = Progress(f"{task}, sentences")
        self._values = [model.tokenize(" " + text)[:_VALUE_TOKENS] for text in texts]
        self._lead = model.tokenize(f"{hint or 'Scale'}:")[-_VALUE_TOKENS:]
        self._comma, self._stop = model.tokenize("a,")[-1:], model.tokenize("a.")[-1:]
        self._scored: dict[Window, float] = {}
        self._confidence = _MOST_CONFIDENCE

    def run(self, reading: Reading | None) -> Ordering:
        waiting = sorted(range(len(self._texts)), key=self._texts.__getitem__)
        if reading:
            order = tuple(reading.order)
        else:
            order = self._best(list(permutations(waiting[:_TRY_ALL_UP_TO])))
        for value in (value for value in waiting if value not in order):
            order = self._best([(*order[:i], value, *order[i:]) for i in range(len(order) + 1)])
        if (reading is None or reading.may_descend) and self._rise(order) < 0:
            order = order[::-1]

        shuffler = random.Random(0)
        shuffles = [tuple(shuffler.sample(waiting, len(waiting))) for _ in range(3)]
        score, reverse, *shuffled = self._scores([order, order[::-1], *shuffles])
        gain = (max(score, reverse) - fmean(shuffled)) / len(order)
        is_ordinal = (
            reading.is_ordinal if reading else gain > _ORDINAL_GAIN or self._rise(order) > 0
        )
        return Ordering(ranked(order), "likelihood", self._confidence, is_ordinal, score)

    def _rise(self, order: Order) -> float:
        """Above zero when low words come early. A likelihood can hardly tell up from down."""
        rise = 0.0
        for place, value in enumerate(order):
            words = set(self._texts[value].split())
            height = -1 if words & LOW_WORDS else 1 if words & HIGH_WORDS else 0
            rise += height * (place - (len(order) - 1) / 2)
        return rise

    def _best(self, orders: list[Order]) -> Order:
        scores = np.array(self._scores(orders))
        self._confidence *= float(probabilities(scores).max())
        return orders[int(scores.argmax())]

    def _scores(self, orders: list[Order]) -> list[float]:
        windows = [
            [
                (order[max(0, i - _REACH) : i + _REACH + 1], min(i, _REACH))
                for i in range(len(order))
            ]
            for order in orders
        ]
        new = sorted({window for row in windows for window in row} - self._scored.keys())
        sentences = [self._sentence(window) for window in new]
        for index, predicted in self._model.predict_masks(sentences, self._progress):
            values, place = new[index]
            hidden = self._values[values[place]]
            self._scored[new[index]] = predicted[range(len(hidden)), hidden].sum().item()
        return [sum(self._scored[window] for window in row) for row in windows]

    def _sentence(self, window: Window) -> Tokens:
        values, place = window
        tokens = self._lead
        for i, value in enumerate(values):
            own = self._values[value]
            tokens += (self._model.mask,) * len(own) if i == place else own
            tokens += self._comma if i < len(values) - 1 else self._stop
        return tokens
