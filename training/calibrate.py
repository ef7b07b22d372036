"""Fits how far a head's outputs can be trusted, on sets that it was not trained on."""

import math
import random
from collections.abc import Sequence
from itertools import product
from statistics import fmean

from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS, Calibration, Head, Logits
from bertsort_sql.ordering.model.judgement import Judge
from bertsort_sql.ordering.model.order_search import likeliest_orders, probabilities
from training.corpus import ValueSet

_BEFORE_WEIGHTS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2)
_ADJACENT_WEIGHTS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_SCALES = 250  # enough to fit two numbers
_FLOOR = 1e-3  # a wrong label should not decide the fit


def calibrate(head: Head, held_out: Sequence[ValueSet]) -> Calibration:
    """The weights under which the true orders are likeliest."""
    scales = [s for s in held_out if s.is_ordinal and len(s.values) <= MAX_VALUES_A_PASS]
    scales = random.Random(0).sample(scales, min(len(scales), _SCALES))
    judgements = [_fullest_judgement(head, scale) for scale in scales]
    best = max(
        (Calibration(*weights) for weights in product(_BEFORE_WEIGHTS, _ADJACENT_WEIGHTS)),
        key=lambda c: sum(math.log(_outcome(j, c)[0] + _FLOOR) for j in judgements),
    )
    outcomes = [_outcome(judgement, best) for judgement in judgements]
    print(
        f"{best} on {len(scales)} held-out scales: "
        f"{fmean(truth == top for truth, top in outcomes):.1%} exact, "
        f"mean confidence {fmean(top for _, top in outcomes):.1%}"
    )
    return best


def _fullest_judgement(head: Head, scale: ValueSet) -> Logits:
    judge = Judge(head, scale.hint if scale.needs_hint else None)
    return list(judge.ever_surer(readable(scale.values)))[-1]


def _outcome(judgement: Logits, calibration: Calibration) -> tuple[float, float]:
    """The probability of the true order, which is 0, 1, 2, ..., and that of the best one."""
    orders, scores = likeliest_orders(
        calibration.before * judgement.before, calibration.adjacent * judgement.adjacent
    )
    chances = probabilities(scores)
    truth = sorted(orders[0])
    return (chances[orders.index(truth)] if truth in orders else 0.0), chances[0]
