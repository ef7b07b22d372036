"""Orders a numbered scale whose ends, and perhaps its middle, are words."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from bertsort_sql.ordering.model.degree_words import lowness
from bertsort_sql.ordering.model.heads.head import Logits
from bertsort_sql.ordering.model.order_search import likeliest_orders, probabilities, sigmoid
from bertsort_sql.ordering.result import Ordering, ranked
from bertsort_sql.ordering.rules.reading import CLEAR, LIKELY

_FILLS_A_PLACE = 4.0  # log odds that a word is a step, given that the numbers leave it a place
_NEGATED_END = 4.0  # log odds that the end with "not" or "bad" in it is the low one


def order_worded_ends(
    judged: Logits, texts: Sequence[str], numbers: Mapping[int, int]
) -> Ordering | None:
    """`judged` covers the words alone, since a model reads them better without the numbers.

    None if fewer than two of the words are steps.
    """
    steps = sorted(numbers.values())
    gaps = sorted({*range(steps[0], steps[-1])} - {*steps})
    worded = sorted({*range(len(texts))} - numbers.keys(), key=judged.non_answer.__getitem__)
    if judged.non_answer[worded[1]] > _FILLS_A_PLACE:
        return None
    placed = worded[:2] + [i for i in worded[2 : 2 + len(gaps)] if judged.non_answer[i] <= 0]
    sure_of_steps = math.prod(
        sigmoid(_FILLS_A_PLACE - judged.non_answer[i] if i in placed else judged.non_answer[i])
        for i in worded
    )

    among = np.ix_(placed, placed)
    orders, scores = likeliest_orders(judged.before[among], judged.adjacent[among])
    candidates = [[placed[i] for i in order] for order in orders]
    cues = np.array([_cue(texts[order[0]], texts[order[-1]]) for order in candidates])
    chances = probabilities(scores + cues * _NEGATED_END / 2)
    best = int(chances.argmax())
    low, *middles, high = candidates[best]

    centre = (steps[0] + steps[-1]) / 2
    central = sorted(sorted(gaps, key=lambda gap: abs(gap - centre))[: len(middles)])
    places = {**numbers, **dict(zip(middles, central, strict=True))}
    # Nothing says which end the numbers start from. From 0, or up to 10, they start at "none" or
    # "bad", but from 1 to 5 or 7 they as often start at "strongly agree".
    is_provable = (
        (steps[0] != 2 or steps[-1] >= 9) and cues[best] > 0 and best == 0 and len(steps) > 2
    )
    return Ordering(
        ranks=ranked([low, *sorted(places, key=places.__getitem__), high]),
        method="model",
        confidence=float(chances[best]) * sure_of_steps * (CLEAR if is_provable else LIKELY),
        is_ordinal=True,
        score=float(scores[best]),
    )


def _cue(first: str, last: str) -> int:
    return int(np.sign(lowness(first, last) - lowness(last, first)))
