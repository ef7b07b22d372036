"""Orders a set with a model that has a trained head."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from bertsort_sql.ordering.head import Head
from bertsort_sql.ordering.judgement import Judgement, judge
from bertsort_sql.ordering.masked_model import MaskedModel
from bertsort_sql.ordering.order_search import Array, likeliest_orders, probabilities
from bertsort_sql.ordering.result import Verdict
from bertsort_sql.ordering.rules.reading import Reading
from bertsort_sql.ordering.shipped import HEADS

_CERTAIN = 1e3  # a logit that no sum of the head's can outweigh
_READ_VALUES_SHOWN = 10
# Well above a half: the head saw four scales for each unordered set, and tables hold far fewer.
_SURE_OF_A_SCALE = 0.9


def head_sort(
    model: MaskedModel, texts: Sequence[str], reading: Reading | None, hint: str | None, task: str
) -> Verdict:
    """`reading` fixes the order of the values that a rule could read; the head fits in the rest."""
    head = _head_of(model)
    read = reading.order if reading else []
    judged = _judge_enough(head, texts, read, hint, task)

    on_scale = _on_scale(judged.non_answer, read)
    before = head.calibration.before * judged.before
    if reading:
        _impose(reading, before)
    among = np.ix_(on_scale, on_scale)
    orders, scores = likeliest_orders(
        before[among], head.calibration.adjacent * judged.adjacent[among]
    )

    confidence = float(probabilities(scores)[0]) * math.prod(
        _sigmoid(-logit if i in on_scale else logit)
        for i, logit in enumerate(judged.non_answer)
        if i not in read
    )
    if reading and len(on_scale) == len(read):
        method, is_ordinal = reading.method, reading.is_ordinal
    else:
        method, is_ordinal = "model", _sigmoid(judged.ordinal) >= _SURE_OF_A_SCALE
        confidence *= _sigmoid(judged.ordinal)
    return Verdict(
        order=[on_scale[i] for i in orders[0]],
        method=method,
        confidence=confidence * (reading.confidence if reading else 1.0),
        is_ordinal=is_ordinal,
        score=float(scores[0]),
        is_plainly_nominal=judged.is_plainly_nominal,
    )


@cache
def _head_of(model: MaskedModel) -> Head:
    return Head.load(model, HEADS[model.files.name])


def _judge_enough(
    head: Head, texts: Sequence[str], read: list[int], hint: str | None, task: str
) -> Judgement:
    """Of a long run that a rule has read, the head sees only the ends and a few between."""
    spaced = np.linspace(0, len(read) - 1, min(len(read), _READ_VALUES_SHOWN)).round()
    shown = sorted({*range(len(texts))} - {*read} | {read[int(i)] for i in spaced})
    judged = judge(head, [texts[i] for i in shown], hint, task)
    before, adjacent = np.zeros((2, len(texts), len(texts)))
    non_answer = np.zeros(len(texts))
    before[np.ix_(shown, shown)] = judged.before
    adjacent[np.ix_(shown, shown)] = judged.adjacent
    non_answer[shown] = judged.non_answer
    return Judgement(before, adjacent, non_answer, judged.ordinal)


def _on_scale(non_answer: Array, read: list[int]) -> list[int]:
    """All but the non-answers, and never fewer than two."""
    likeliest_two = np.argsort(non_answer, kind="stable")[: max(0, 2 - len(read))].tolist()
    return sorted({*np.flatnonzero(non_answer <= 0).tolist(), *likeliest_two, *read})


def _impose(reading: Reading, before: Array) -> None:
    among = np.ix_(reading.order, reading.order)
    steps = np.arange(len(reading.order))
    ascending = np.sign(steps[None] - steps[:, None])
    descends = reading.may_descend and (before[among] * ascending).sum() < 0
    before[among] = ascending * (-_CERTAIN if descends else _CERTAIN)


def _sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
