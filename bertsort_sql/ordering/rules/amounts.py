"""Reads how much one label stands for: "under $5k", "1-2 yr", "twice a week", "6-9pm"."""

from dataclasses import dataclass, field, replace
from statistics import fmean

from bertsort_sql.ordering.rules import vocabulary as words
from bertsort_sql.ordering.rules.numerals import Number, Token
from bertsort_sql.ordering.rules.vocabulary import Unit

# Where an open end sits beside its own number: "< 5", "≤ 5", "5", "≥ 5", "> 5".
_SIDES = {"<": -2, "≤": -1, "≥": 1, ">": 2}
_CURRENCIES = frozenset("$€£¥₹")
_CLOCK_WORDS = {"noon": 12.0, "midday": 12.0, "midnight": 0.0}
_IMPLY_ONE = frozenset({"a", "an", "last", "past", "every", "un", "une", "una", "einem", "einer"})


@dataclass(frozen=True)
class Amount:
    ends: tuple[float, ...]  # one number, or the ends of a range, in the dimension's base unit
    side: int
    dimension: str
    scale: float  # what the label's unit multiplied its numbers by
    other_words: frozenset[str]
    currencies: frozenset[str]
    is_spelled: bool
    is_ordinal: bool
    starts_with_digits: bool

    @property
    def key(self) -> tuple[float, int]:
        # A stretch of the day may run past midnight, so it goes by its start.
        place = self.ends[0] if self.dimension == "clock" else fmean(self.ends)
        return float(f"{place:.15g}"), self.side

    @property
    def is_span(self) -> bool:
        return len(self.ends) > 1 or self.side != 0


@dataclass
class _Term:
    """A number with the words that scale it."""

    number: Number
    multiplier: float | None = None
    unit: Unit | None = None
    marks: list[str] = field(default_factory=list)  # am, pm, bc


def read_amount(tokens: list[Token], m_means: Unit | float) -> Amount | None:
    """`m_means` says whether "m" is metres, minutes, months or millions in this set."""
    counted, period = _split_off_period(tokens)
    terms, rest = _read_terms(counted, m_means)
    if len(terms) > 2 or (not terms and period is None):
        return None
    ends, unit = _in_base_units(terms or [_Term(Number(1.0))])
    dimension, scale = unit
    if period is not None:
        # "Two days a week" counts occasions, like "twice a week".
        if unit == words.UNITS["day"]:
            dimension, period = "number", period * words.DAY
        ends, dimension, scale = [end / period for end in ends], f"{dimension} rate", scale / period
    signs = [_SIDES[word] for word in rest if word in _SIDES]
    return Amount(
        ends=tuple(ends),
        side=_side(signs),
        dimension=dimension,
        scale=scale,
        other_words=frozenset(w for w in rest if w.isalpha() and w not in words.FILLER),
        currencies=_CURRENCIES.intersection(rest),
        is_spelled=all(term.number.is_spelled for term in terms),
        is_ordinal=any(term.number.is_ordinal for term in terms),
        starts_with_digits=isinstance(tokens[0], Number) and not tokens[0].is_spelled,
    )


def _side(signs: list[int]) -> int:
    """Bounds on both sides make a range, which leans neither way."""
    return signs[0] if signs and min(signs) * max(signs) > 0 else 0


def _unit(token: Token | None) -> Unit | None:
    if not isinstance(token, str):
        return None
    singular = token.removesuffix("s") if len(token) > 2 else token
    return words.UNITS.get(token) or words.UNITS.get(singular)


def _split_off_period(tokens: list[Token]) -> tuple[list[Token], float | None]:
    """Parts "3 times every 2 weeks" into "3 times" and the length of two weeks."""
    for start, token in enumerate(tokens):
        before = tokens[:start]
        if isinstance(token, str) and token in words.PERIODS:
            return before + tokens[start + 1 :], words.PERIODS[token]
        numbers = [t for t in before if isinstance(t, Number)]
        # The "a" of "half a day", "1 day to a week" and "de 2 a 5 años" starts no period.
        has_count = bool(numbers) and before[-1] not in ("to", "and", "or", "of", "than", *_SIDES)
        is_fraction = has_count and before[-1] == numbers[-1] and numbers[-1].value < 1
        has_unit_next = any(map(_unit, tokens[start + 1 : start + 2]))
        opens = (
            token in ("every", "each", "per")
            or (token in words.PER and has_count and has_unit_next and not is_fraction)
            or (token in words.TIMES and has_count)
        )
        if opens and (found := _period_at(tokens[start + 1 :])):
            period, length = found
            return before + tokens[start + 1 + length :], period
    return tokens, None


def _period_at(tokens: list[Token]) -> tuple[float, int] | None:
    """The length of time that the tokens start with, and how many tokens say so."""
    counts: list[float] = []
    for i, token in enumerate(tokens):
        if (unit := _unit(token)) and unit.dimension == "time":
            period = fmean(counts or [1.0]) * unit.size
            return (period, i + 1) if period > 0 else None
        if isinstance(token, Number):
            counts.append(token.value)
        elif token == "other":
            counts.append(2.0)
        elif token == "or" and counts:  # "every two or three days", but not "once or twice"
            continue
        elif token not in words.PER and token not in ("in", "the", "la", "of", "im", "to"):
            break
    return None


def _read_terms(tokens: list[Token], m_means: Unit | float) -> tuple[list[_Term], list[str]]:
    terms: list[_Term] = []
    rest: list[str] = []
    open_term: _Term | None = None  # the one that the next word may still scale
    previous: Token | None = None
    for token in tokens:
        meaning = m_means if token == "m" else words.MULTIPLIERS.get(str(token)) or _unit(token)
        if isinstance(token, Number):
            terms.append(open_term := _Term(token))
        elif token in _CLOCK_WORDS:
            terms.append(_Term(Number(_CLOCK_WORDS[token]), marks=["clock"]))
        elif token in ("am", "pm", "bc", "bce") and terms:
            terms[-1].marks.append(token)
        elif meaning and (open_term or (len(token) > 2 and previous in (*_IMPLY_ONE, *_SIDES))):
            if open_term is None:
                terms.append(open_term := _Term(Number(1.0, is_spelled=True)))
            if not isinstance(meaning, Unit):
                open_term.multiplier = (open_term.multiplier or 1.0) * meaning
            elif open_term.number.is_ordinal:  # "2nd year" is a place, not a length of time
                rest.append(token)
            else:
                open_term.unit, open_term = meaning, None
                _join_compound(terms)
        else:
            rest.append(token)
            if token not in (*_SIDES, "a", "an", "of"):  # "5+ years", "half an hour"
                open_term = None
        previous = token
    return terms, rest


def _join_compound(terms: list[_Term]) -> None:
    """Makes "1 hr 30 min" one amount: a range would not end below its start."""
    if len(terms) < 2:
        return
    first, second = terms[-2:]
    if not (first.unit and second.unit and first.unit.dimension == second.unit.dimension):
        return
    remainder = second.number.value * second.unit.size / first.unit.size
    if remainder < 1 and second.unit.size < first.unit.size:
        first.number = replace(first.number, value=first.number.value + remainder)
        terms.pop()


def _in_base_units(terms: list[_Term]) -> tuple[list[float], Unit]:
    """The ends in base units. The first end borrows what only the last one states."""
    first, last = terms[0], terms[-1]
    if any(mark in ("am", "pm", "clock") for term in terms for mark in term.marks):
        return _hours(terms), Unit("clock", 1.0)
    if first.multiplier is None and first.number.value < last.number.value:
        first.multiplier = last.multiplier
    first.unit = first.unit or last.unit
    last.unit = last.unit or first.unit
    ends = [
        term.number.value
        * (term.multiplier or 1.0)
        * (term.unit.size if term.unit else 1.0)
        * (-1.0 if term.marks or last.marks else 1.0)
        for term in terms
    ]
    # "1990-94" ends in 1994.
    if len(ends) == 2 and 1000 <= ends[0] < 2200 and ends[1] < 100:
        ends[1] = ends[0] + (ends[1] - ends[0]) % 100
    return ends, last.unit or Unit("number", 1.0)


def _hours(terms: list[_Term]) -> list[float]:
    hours = []
    for term in terms:
        marks = term.marks or terms[-1].marks
        hour = term.number.value
        hours.append(hour if "clock" in marks else hour % 12 + (12 if "pm" in marks else 0))
    if not terms[0].marks and hours[0] > hours[-1] >= 12:  # "9-12pm" starts in the morning
        hours[0] -= 12
    return hours
