"""Weighs a head's judgement of a set together with what the rules and the numbers showed."""

import math
import re
from dataclasses import replace

import numpy as np

from bertsort_sql.ordering.labels.clues import Clues
from bertsort_sql.ordering.labels.numbering import Numbering
from bertsort_sql.ordering.model.heads.head import Logits
from bertsort_sql.ordering.model.numbered_search import Found, search_numbered
from bertsort_sql.ordering.model.order_search import (
    CERTAIN,
    Array,
    ascending_signs,
    likeliest_orders,
    probabilities,
    sigmoid,
)
from bertsort_sql.ordering.result import Ordering, ranked
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities.zeros import may_be_a_zero, starts_as_a_zero
from bertsort_sql.ordering.rules.reading import DOUBTFUL, LIKELY, Reading

# The head saw several scales for each unordered set, and tables hold far fewer. It is also fond of
# long lists whose labels are alike.
_SURE_OF_A_SCALE = 0.995
# A lower chance will do where one order stands out, as none does among mere categories.
_MAYBE_A_SCALE, _STANDS_OUT = 0.75, 0.3
# What a clue adds to the head's log odds.
_SOME, _MUCH = 2.0, 4.0


def weigh(judged: Logits, clues: Clues) -> Ordering:
    reading, numbering = clues.reading, clues.numbering
    read = reading.order if reading else []
    fixed = [*read, *(numbering.bare if numbering else [])]
    sure_of_reading = 1.0
    if reading:
        judged, sure_of_reading = _with_reading(judged, reading)
    if numbering:
        judged = _with_numbering(judged, numbering)

    on_scale = _on_scale(judged.non_answer, fixed)
    found = _search(judged, on_scale, numbering)
    confidence = (found.chance * sure_of_reading) * math.prod(
        sigmoid(-logit if i in on_scale else logit)
        for i, logit in enumerate(judged.non_answer)
        if i not in fixed
    )
    if _is_beyond_the_head(clues, on_scale):
        confidence = min(confidence, LIKELY)
    is_by_rule = reading and reading.confidence > DOUBTFUL and len(on_scale) == len(read)
    chance_of_a_scale = None
    if reading and is_by_rule and not reading.has_unread_words:
        is_ordinal = reading.is_ordinal
    else:
        chance_of_a_scale = sigmoid(judged.ordinal + found.evidence_of_a_scale * (not reading))
        is_ordinal = chance_of_a_scale >= (
            _MAYBE_A_SCALE if found.chance >= _STANDS_OUT else _SURE_OF_A_SCALE
        )
        confidence *= chance_of_a_scale
    return Ordering(
        ranks=ranked([on_scale[i] for i in found.order]),
        method=reading.method if reading and is_by_rule else "model",
        confidence=confidence,
        is_ordinal=is_ordinal,
        score=found.score,
        is_plainly_nominal=judged.is_plainly_nominal,
        chance_of_a_scale=chance_of_a_scale,
    )


def _is_beyond_the_head(clues: Clues, on_scale: list[int]) -> bool:
    """A head is sure of itself on words. It does no sums, and may drop a zero put in words."""
    read = clues.reading.order if clues.reading else []
    unread_numbers = sum(
        re.search(r"\d", clues.words[i]) is not None for i in {*on_scale} - {*read}
    )
    if clues.reading and len(on_scale) < len(clues.words):
        return True
    if read and any(_may_lie_at_either_end(clues, i) for i in {*on_scale} - {*read}):
        return True
    return not clues.numbering and unread_numbers >= (1 if read else len(on_scale) / 2)


def _may_lie_at_either_end(clues: Clues, position: int) -> bool:
    """Negated, but no zero: "no limit"."""
    text = fold(clues.words[position])
    return starts_as_a_zero(text) and not may_be_a_zero(text)


def _with_reading(judged: Logits, reading: Reading) -> tuple[Logits, float]:
    """The judgement with the rule's order laid over it, and the chance that this order holds."""
    before, adjacent, non_answer = map(np.copy, (judged.before, judged.adjacent, judged.non_answer))
    order, among = reading.order, np.ix_(reading.order, reading.order)
    ascending = ascending_signs(len(order))
    seen = before[among] != 0
    agreement = float((before[among] * ascending).sum() / max(seen.sum(), 1))
    chance = reading.confidence
    if reading.confidence <= DOUBTFUL:
        before[among] += ascending * _SOME
        return replace(judged, before=before), LIKELY

    may_descend = reading.may_descend or (reading.has_unread_words and agreement < -_SOME)
    descends = may_descend and agreement < 0
    before[among] = ascending * (-CERTAIN if descends else CERTAIN)
    if descends:
        chance = min(chance, LIKELY)
    if reading.has_unread_words:  # the words may run against the numbers
        chance *= sigmoid(_SOME * (-agreement if descends else agreement))
    if reading.is_gapless:
        adjacent[order[:-1], order[1:]] += _SOME
        adjacent[order[1:], order[:-1]] += _SOME
    for i in reading.likely_lowest:
        before[i, order] += _SOME / 2
        before[order, i] -= _SOME / 2
        non_answer[i] -= _MUCH
    evidence = _MUCH if reading.is_gapless else _SOME * (len(order) > 2 and chance > LIKELY)
    evidence = evidence if reading.is_ordinal else -_SOME
    if any(judged.non_answer[i] > 0 for i in reading.likely_lowest):
        chance = min(chance, LIKELY)  # the head took it for a non-answer
    return Logits(before, adjacent, non_answer, judged.ordinal + evidence), chance


def _with_numbering(judged: Logits, numbering: Numbering) -> Logits:
    """A non-answer's code is 0, one of the last, or one apart. Bare numbers make a scale."""
    non_answer = judged.non_answer.copy()
    non_answer[[i for i in numbering.sequence[:-2] if numbering.codes[i]]] -= _SOME
    non_answer[numbering.apart] += _MUCH
    evidence = 2 * _MUCH * bool(numbering.bare)
    return replace(judged, non_answer=non_answer, ordinal=judged.ordinal + evidence)


def _on_scale(non_answer: Array, fixed: list[int]) -> list[int]:
    """All but the non-answers, and never fewer than two."""
    likeliest = [i for i in np.argsort(non_answer, kind="stable").tolist() if i not in fixed]
    steps = np.flatnonzero(non_answer <= 0).tolist()
    return sorted({*steps, *likeliest[: max(0, 2 - len(fixed))], *fixed})


def _search(judged: Logits, on_scale: list[int], numbering: Numbering | None) -> Found:
    """The best order of the steps, as places in `on_scale`."""
    among = np.ix_(on_scale, on_scale)
    before, adjacent = judged.before[among], judged.adjacent[among]
    sequence = [on_scale.index(i) for i in numbering.sequence if i in on_scale] if numbering else []
    if numbering and len(sequence) > 1:
        upwards = _SOME * numbering.counts_upwards
        return search_numbered(before, adjacent, sequence, upwards, bool(numbering.bare))
    orders, scores = likeliest_orders(before, adjacent)
    return Found(orders[0], float(probabilities(scores)[0]), float(scores[0]), 0.0)
