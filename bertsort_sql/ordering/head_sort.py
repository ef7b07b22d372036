"""Orders a set with a model that has a trained head."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from bertsort_sql.ordering.clues import Clues
from bertsort_sql.ordering.head import Head
from bertsort_sql.ordering.judgement import MeanLogits, judge
from bertsort_sql.ordering.masked_model import MaskedModel
from bertsort_sql.ordering.result import Ordering
from bertsort_sql.ordering.shipped import HEADS
from bertsort_sql.ordering.weighing import weigh
from bertsort_sql.ordering.worded_ends import order_worded_ends

_READ_VALUES_SHOWN = 10


def head_sort(
    model: MaskedModel, texts: Sequence[str], clues: Clues, hint: str | None, task: str
) -> Ordering:
    head = _head_of(model)
    shown = _worth_showing(clues)
    judged = judge(head, [texts[i] for i in shown], hint, task)

    before, adjacent = np.zeros((2, len(texts), len(texts)))
    non_answer = np.zeros(len(texts))
    before[np.ix_(shown, shown)] = head.calibration.before * judged.before
    adjacent[np.ix_(shown, shown)] = head.calibration.adjacent * judged.adjacent
    non_answer[shown] = judged.non_answer
    calibrated = MeanLogits(before, adjacent, non_answer, judged.ordinal)
    if not clues.between_ends:
        return weigh(calibrated, clues)
    ordering = order_worded_ends(calibrated, texts, clues.between_ends)
    return ordering or head_sort(model, texts, replace(clues, between_ends={}), hint, task)


@cache
def _head_of(model: MaskedModel) -> Head:
    return Head.load(model, HEADS[model.files.name])


def _worth_showing(clues: Clues) -> list[int]:
    """No bare steps of a numbered scale, and of a long run that a rule read, only a sample."""
    everything = {*range(len(clues.words))}
    if clues.between_ends:
        return sorted(everything - clues.between_ends.keys())
    read = clues.reading.order if clues.reading else []
    spaced = np.linspace(0, len(read) - 1, min(len(read), _READ_VALUES_SHOWN)).round()
    bare = clues.numbering.bare if clues.numbering else []
    return sorted(everything - {*read, *bare} | {read[int(i)] for i in spaced})
