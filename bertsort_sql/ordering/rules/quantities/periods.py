"""Finds the period of a rate: the "every 2 weeks" of "3 times every 2 weeks"."""

from statistics import fmean

from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.notation import Notation
from bertsort_sql.ordering.rules.quantities.number_words import Number, Token
from bertsort_sql.ordering.rules.quantities.units import PERIODS, Unit

_GOES_ON = frozenset("to and or of than de - < ≤ ≥ >".split())


def split_off_period(tokens: list[Token], notation: Notation) -> tuple[list[Token], float | None]:
    """The other tokens, and the period's length in seconds."""
    for start, token in enumerate(tokens):
        before, after = tokens[:start], tokens[start + 1 :]
        if isinstance(token, str) and token in PERIODS:
            return before + after, PERIODS[token]
        numbers = [t for t in before if isinstance(t, Number)]
        # The "a" of "half a day", "1 day to a week" and "de 2 a 5 años" starts no period.
        has_count = bool(numbers) and (before[-1] not in _GOES_ON or before[-1] in ("≥", "≤"))
        is_fraction = has_count and before[-1] == numbers[-1] and numbers[-1].value < 1
        has_number_next = any(isinstance(t, Number) for t in after[:1])
        opens = (
            token in words.EVERY
            or (token in words.PER and has_count and not (has_number_next or is_fraction))
            or (token in words.TIMES and has_count and token != "x")
            or (token == "x" and has_count and not has_number_next)
        )
        if opens and (found := _period_at(after, notation)):
            period, length = found
            return before + after[length:], period
    return tokens, None


def _period_at(tokens: list[Token], notation: Notation) -> tuple[float, int] | None:
    """The length of time that the tokens start with, and how many tokens say so."""
    counts: list[float] = []
    for i, token in enumerate(tokens):
        if isinstance(token, Number):
            counts.append(token.value)
            continue
        unit = notation.meaning(token)
        if isinstance(unit, Unit) and unit.dimension == "time":
            period = fmean(counts or [1.0]) * unit.size
            return (period, i + 1) if period > 0 else None
        if token == "other":
            counts.append(2.0)
        elif token in ("or", "-", "ou", "o", "bis"):
            if not counts:  # "every two or three days", but not "once or twice"
                break
        elif token not in words.PER and token not in words.ARTICLES:
            break
    return None
