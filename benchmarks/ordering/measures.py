"""The figures that the quality benchmark reports. Each gives None where it has nothing to count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from statistics import fmean

from benchmarks.ordering.answers import Answer
from benchmarks.ordering.scales import Scale
from bertsort_sql.ordering.rules.codes.rule import read_standard_codes
from training.overlap import corpus_wordings, overlap

Measure = Callable[[Sequence[Answer]], str | None]

_corpus = cache(corpus_wordings)
_overlap = cache(lambda values: overlap(values, _corpus()))
_CONFIDENCE_BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0))


def group_of(scale: Scale) -> str:
    if not scale.is_ordinal:
        return "nominal"
    return scale.family if scale.language == "en" else "other languages"


def headline_measures() -> Iterator[tuple[str, Measure]]:
    yield "ordinal sets wholly right", _wholly_right(lambda _: True)
    yield "wholly right among the confident", _wholly_right(lambda a: a.ordering.is_confident)
    yield "ordinal sets called confident", _confident
    yield "nominal sets called ordinal", _false_alarms


def measures(scales: Sequence[Scale]) -> Iterator[tuple[str, Measure]]:
    yield from headline_measures()
    yield "wholly right, of those not in English", _wholly_right(lambda a: a.scale.language != "en")
    yield (
        "wholly right, of the sets not in the training corpus",
        _wholly_right(lambda a: not _is_in_corpus(a.scale)),
    )
    for group in sorted({group_of(scale) for scale in scales} - {"nominal"}):
        yield f"{group}: exact, Ord_Acc", _order(lambda s, group=group: group_of(s) == group)
    yield "words, not in the training corpus", _order(_is_new_wording)
    yield "all ordinal sets", _order(lambda scale: scale.is_ordinal)
    yield "of those, outside the catalogue of codes", _order(_is_uncatalogued)
    yield "non-answers: F1", _non_answer_f1
    yield "ordinal or nominal: F1", _detection_f1
    yield "exact among the confident", _exact_if_confident
    for decider, by_rules in (("rules alone", True), ("with a model", False)):
        for low, high in _CONFIDENCE_BANDS:
            name = f"{decider}, confidence {low} to {high}: mean, wholly right"
            yield name, _calibration(low, high, by_rules)


def _order(wanted: Callable[[Scale], bool]) -> Measure:
    def measure(answers: Sequence[Answer]) -> str | None:
        chosen = [answer for answer in answers if wanted(answer.scale)]
        if not chosen:
            return None
        exact, ord_acc = fmean(a.is_exact for a in chosen), fmean(a.ord_acc for a in chosen)
        return f"{exact:.1%}, {ord_acc:.3f} ({len(chosen)})"

    return measure


def _is_new_wording(scale: Scale) -> bool:
    return group_of(scale) == "words" and not _is_in_corpus(scale)


def _is_uncatalogued(scale: Scale) -> bool:
    return scale.is_ordinal and read_standard_codes(scale.values) is None


def _is_in_corpus(scale: Scale) -> bool:
    """Some training set holds all of this set's values."""
    return _overlap(tuple(scale.values)) is not None


def _non_answer_f1(answers: Sequence[Answer]) -> str | None:
    """Each distinct string counts once, so that a survey's "don't know" cannot carry the score."""
    true, called = set(), set()
    for answer in _ordinal(answers):
        true |= set(answer.scale.unranked)
        called |= {value for value, rank in answer.ordering.ranks.items() if rank is None}
    return f"{_f1(true, called):.3f} ({len(true)})" if true else None


def _detection_f1(answers: Sequence[Answer]) -> str | None:
    true = {i for i, answer in enumerate(answers) if answer.scale.is_ordinal}
    called = {i for i, answer in enumerate(answers) if answer.ordering.is_ordinal}
    return f"{_f1(true, called):.3f} ({len(answers)})" if len(true) < len(answers) else None


def _false_alarms(answers: Sequence[Answer]) -> str | None:
    return _fraction(a.ordering.is_ordinal for a in answers if not a.scale.is_ordinal)


def _confident(answers: Sequence[Answer]) -> str | None:
    return _fraction(answer.ordering.is_confident for answer in _ordinal(answers))


def _wholly_right(wanted: Callable[[Answer], bool]) -> Measure:
    return lambda answers: _fraction(a.is_wholly_right for a in _ordinal(answers) if wanted(a))


def _exact_if_confident(answers: Sequence[Answer]) -> str | None:
    return _fraction(
        answer.is_exact for answer in _ordinal(answers) if answer.ordering.is_confident
    )


def _calibration(low: float, high: float, by_rules: bool) -> Measure:
    """A nominal set that is called ordinal counts against the confidence that it was given."""

    def measure(answers: Sequence[Answer]) -> str | None:
        band = [
            answer
            for answer in answers
            if (answer.scale.is_ordinal or answer.ordering.is_ordinal)
            and low < answer.ordering.confidence <= high
            and (answer.ordering.model is None) == by_rules
        ]
        if not band:
            return None
        mean = fmean(answer.ordering.confidence for answer in band)
        return f"{mean:.1%}, {_fraction(a.scale.is_ordinal and a.is_wholly_right for a in band)}"

    return measure


def _ordinal(answers: Sequence[Answer]) -> list[Answer]:
    return [answer for answer in answers if answer.scale.is_ordinal]


def _fraction(flags: Iterable[bool]) -> str | None:
    counted = list(flags)
    return f"{fmean(counted):.1%} ({len(counted)})" if counted else None


def _f1(true: set, called: set) -> float:
    return 2 * len(true & called) / (len(true) + len(called))
