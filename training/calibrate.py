"""Fits how far a head's outputs can be trusted, on sets that it was not trained on."""

import math
import random
from collections.abc import Sequence
from itertools import product
from statistics import fmean

import torch
from sklearn.linear_model import LogisticRegression

from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS, Calibration, Head, Logits
from bertsort_sql.ordering.model.heads.torch_head import (
    NON_ANSWER_OUTPUT,
    ORDINAL_OUTPUT,
    TorchHead,
)
from bertsort_sql.ordering.model.judgement import Judge
from bertsort_sql.ordering.model.order_search import likeliest_orders, probabilities
from training.corpus import ValueSet
from training.examples import NON_ANSWER, ExampleMaker

_BEFORE_WEIGHTS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2)
_ADJACENT_WEIGHTS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_SCALES, _LISTS = 250, 1000  # each enough to fit two numbers
_FLOOR = 1e-3  # a wrong label should not decide the fit


def straighten_odds(head: TorchHead, held_out: Sequence[ValueSet]) -> None:
    """Refits the slope and the offset of "is a scale" and of "is a non-answer".

    The round over the worst sets shows few plain lists, and so leaves a head too fond of scales.
    """
    chosen = random.Random(0).sample(held_out, min(len(held_out), _LISTS))
    examples = list(map(ExampleMaker(0).messy, chosen))
    read = [(head.read(example.texts, example.hint), example) for example in examples]
    answers = {
        ORDINAL_OUTPUT: [(logits.ordinal, example.is_ordinal) for logits, example in read],
        NON_ANSWER_OUTPUT: [
            (odds, place == NON_ANSWER)
            for logits, example in read
            for odds, place in zip(logits.non_answer, example.places, strict=True)
            if example.is_ordinal
        ],
    }
    for output, pairs in answers.items():
        odds, truths = zip(*pairs, strict=True)
        line = LogisticRegression().fit([[each] for each in odds], truths)
        slope, offset = line.coef_.item(), line.intercept_.item()
        print(f"output {output}: slope {slope:.2f}, offset {offset:.2f}")
        with torch.no_grad():
            head.value_outputs.weight[output] *= slope
            head.value_outputs.bias[output].mul_(slope).add_(offset)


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
