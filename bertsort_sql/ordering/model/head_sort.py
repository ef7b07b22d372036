"""Orders a set with a model that has a trained head."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bertsort_sql.ordering.labels.clues import Clues
from bertsort_sql.ordering.model.heads.head import Calibration, Logits
from bertsort_sql.ordering.model.judgement import Judge
from bertsort_sql.ordering.model.weighing import weigh
from bertsort_sql.ordering.model.worded_ends import order_worded_ends
from bertsort_sql.ordering.result import Ordering

_READ_VALUES_SHOWN = 10
# Above CONFIDENT, so that one lucky arrangement does not make an order confident.
_PLAINLY_RIGHT = 0.93
# In this range, another arrangement would seldom change the order or make it confident.
_LIKELIEST_YET_UNSURE = 0.6, 0.85
_UNLIKELY_SCALE = 0.5


def head_sort(judge: Judge, texts: Sequence[str], clues: Clues) -> Ordering:
    shown, earlier = _worth_showing(clues), None
    for judged in judge.ever_surer([texts[i] for i in shown]):
        calibrated = _for_every_text(judged, shown, len(texts), judge.head.calibration)
        if clues.between_ends:
            ordering = order_worded_ends(calibrated, texts, clues.between_ends)
        else:
            ordering = weigh(calibrated, clues)
        if ordering and _is_settled(ordering, earlier):
            break
        earlier = ordering
    return ordering or head_sort(judge, texts, replace(clues, between_ends={}))


def _is_settled(ordering: Ordering, earlier: Ordering | None) -> bool:
    """Whether further arrangements would be most unlikely to change the answer."""
    if ordering.confidence >= _PLAINLY_RIGHT:
        return True
    if ordering.is_ordinal:
        least, most = _LIKELIEST_YET_UNSURE
        if least <= ordering.confidence < most:
            return True
    elif ordering.is_plainly_nominal or (ordering.chance_of_a_scale or 1) < _UNLIKELY_SCALE:
        return True
    verdict = ordering.ranks, ordering.is_ordinal
    return earlier is not None and (earlier.ranks, earlier.is_ordinal) == verdict


def _for_every_text(judged: Logits, shown: list[int], count: int, weights: Calibration) -> Logits:
    """Calibrated, and with zeros for the texts that were not shown."""
    before, adjacent = np.zeros((2, count, count))
    non_answer = np.zeros(count)
    before[np.ix_(shown, shown)] = weights.before * judged.before
    adjacent[np.ix_(shown, shown)] = weights.adjacent * judged.adjacent
    non_answer[shown] = judged.non_answer
    return Logits(before, adjacent, non_answer, judged.ordinal)


def _worth_showing(clues: Clues) -> list[int]:
    """No bare steps of a numbered scale, and of a long run that a rule read, only a sample."""
    everything = {*range(len(clues.words))}
    if clues.between_ends:
        return sorted(everything - clues.between_ends.keys())
    read = clues.reading.order if clues.reading else []
    spaced = np.linspace(0, len(read) - 1, min(len(read), _READ_VALUES_SHOWN)).round()
    bare = clues.numbering.bare if clues.numbering else []
    return sorted(everything - {*read, *bare} | {read[int(i)] for i in spaced})
