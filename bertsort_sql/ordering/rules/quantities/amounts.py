"""Reads how much one label stands for: "under $5k", "1-2 yr", "twice a week", "6-9pm".

Every token is either used, or listed in `Amount.unread`.
"""

from dataclasses import dataclass, field, replace
from statistics import fmean

from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.notation import Notation
from bertsort_sql.ordering.rules.quantities.number_words import Number, Token
from bertsort_sql.ordering.rules.quantities.periods import split_off_period
from bertsort_sql.ordering.rules.quantities.units import DAY, UNITS, Unit

# Where an open end sits beside its own number: "< 5", "≤ 5", "5", "≥ 5", "> 5".
SIDES = {"<": -2, "≤": -1, "≥": 1, ">": 2}
_CLOCK_WORDS = {"noon": 12.0, "midday": 12.0, "midnight": 0.0}
_TIME_SUFFIXES = frozenset({"am", "pm", "bc", "bce"})
_COMMON_ERA = frozenset({"ad", "ce"})
_IMPLY_ONE = frozenset({"a", "an", "last", "past", "every", *SIDES})
_JOINERS = words.RANGE_WORDS - {"~", "〜"}
_IN_A_RANGE = words.RANGE_WORDS | {*SIDES}
_NUMBER = Unit("number", 1.0)
_CLOCK = Unit("clock", 1.0)


@dataclass(frozen=True)
class Amount:
    ends: tuple[float, ...]  # one number, or the ends of a range, in the dimension's base unit
    side: int = 0
    dimension: str = "number"
    unit_size: float = 1.0  # what the label's unit multiplied its numbers by
    step: float = 1.0  # the size of a 1 in its last number
    unread: frozenset[str] = frozenset()
    leading: frozenset[str] = frozenset()  # those of `unread` that come before the number
    currencies: frozenset[str] = frozenset()
    is_spelled: bool = False
    is_ordinal: bool = False
    looks_back: bool = False  # "2 days ago", "in the last year"
    is_loose: bool = False  # two numbers that nothing joins into a range
    starts_with_digits: bool = False
    borrows_its_unit: bool = False  # from the other labels

    @property
    def key(self) -> tuple[float, int]:
        # A stretch of the day may run past midnight, so it goes by its start.
        place = self.ends[0] if self.dimension == "clock" else fmean(self.ends)
        return _rounded(place), self.side

    @property
    def low(self) -> float:
        return _rounded(min(self.ends))

    @property
    def high(self) -> float:
        return _rounded(max(self.ends))

    @property
    def is_span(self) -> bool:
        return len(self.ends) > 1 or self.side != 0

    @property
    def is_zero(self) -> bool:
        return self.ends == (0.0,)

    def times(self, factor: float) -> "Amount":
        ends = tuple(end * factor for end in self.ends)
        if factor < 0:
            return replace(self, ends=ends[::-1], side=-self.side)
        return replace(self, ends=ends, step=self.step * factor, unit_size=self.unit_size * factor)


def _rounded(number: float) -> float:
    return float(f"{number:.15g}")


@dataclass
class _Term:
    """A number with the words that say its size."""

    number: Number
    multiplier: float | None = None
    unit: Unit | None = None
    suffixes: list[str] = field(default_factory=list)  # am, pm, noon, bc
    before: list[str] = field(default_factory=list)  # the words since the last term


def read_amount(tokens: list[Token], notation: Notation) -> Amount | None:
    counted, period = split_off_period(tokens, notation)
    terms, after = _read_terms(counted, notation)
    if len(terms) > 2 or (not terms and period is None):
        return None
    is_spelled = all(term.number.is_spelled for term in terms)
    terms = terms or [_Term(Number(1.0))]
    ends, unit = _in_base_units(terms)
    rest = [word for term in terms for word in term.before] + after
    signs = [word for word in rest if word in SIDES]
    unread = {word for word in rest if word not in words.FILLER} - words.CURRENCIES.keys()
    unread -= {*SIDES, *_COMMON_ERA} | ({"for", "per"} if period else set())
    if len(terms) == 1:
        unread |= set(signs[1:])
        unread |= {"-"}.intersection(terms[0].before[-1:])  # "level-1" may hold a minus
    # What joins nothing is no joiner: the dash of "500-" may be a minus, the "a" of "5a" a unit.
    unread |= _JOINERS.intersection(after[-1:])
    backwards = (unread & words.AGO) | words.LAST.intersection(terms[0].before)
    backwards = backwards if unit.dimension == "time" and period is None else set()
    unread -= backwards
    is_hidden_rate = terms[0].before.count("a") > 1  # "a book a week"
    is_joined = not _IN_A_RANGE.isdisjoint(terms[-1].before)
    is_range = is_joined and len({term.unit.dimension for term in terms if term.unit}) < 2
    amount = Amount(
        ends=tuple(ends),
        side=SIDES[signs[0]] if signs and len(terms) == 1 else 0,
        dimension=unit.dimension,
        unit_size=unit.size,
        step=unit.size * (terms[-1].multiplier or 1.0),
        unread=frozenset(unread),
        leading=frozenset(unread.intersection(terms[0].before)),
        currencies=frozenset(words.CURRENCIES[w] for w in rest if w in words.CURRENCIES),
        is_spelled=is_spelled,
        is_ordinal=any(term.number.is_ordinal for term in terms),
        looks_back=bool(backwards),
        is_loose=not is_range if len(terms) == 2 else is_hidden_rate,
        starts_with_digits=isinstance(tokens[0], Number) and not tokens[0].is_spelled,
    )
    if period is None:
        return amount
    if unit == UNITS["day"]:  # "two days a week" counts occasions, like "twice a week"
        amount = replace(amount.times(1 / DAY), dimension="number")
    return replace(amount.times(1 / period), dimension=f"{amount.dimension} rate")


def _read_terms(tokens: list[Token], notation: Notation) -> tuple[list[_Term], list[str]]:
    """The terms, and the words after the last."""
    terms: list[_Term] = []
    rest: list[str] = []
    open_term: _Term | None = None  # the one that the next word may still belong to

    def start_term(number: Number) -> _Term:
        terms.append(_Term(number, before=rest.copy()))
        rest.clear()
        return terms[-1]

    for at, token in enumerate(tokens):
        if isinstance(token, Number):
            open_term = start_term(token)
            if token.is_clock and len(terms) == 2 and terms[0].unit == UNITS["day"]:
                open_term.unit = UNITS["hour"]  # "1 day, 2:03:04"
                _join_compound(terms)
            continue
        meaning = notation.meaning(token)
        if token == "in" and set(tokens[at + 1 : at + 2]) - _IN_A_RANGE - {"."}:
            meaning = None  # inches end a label, or its first half: "3 in total" goes on
        implies_one = at > 0 and len(token) > 2 and tokens[at - 1] in _IMPLY_ONE
        if implies_one and terms and tokens[at - 1] in words.LAST:  # "5 hours last week"
            implies_one = False
        if token in _CLOCK_WORDS:
            if open_term and open_term.number.value == 12:  # "12 noon"
                rest += terms.pop().before
            start_term(Number(_CLOCK_WORDS[token])).suffixes.append(token)
        elif token in _TIME_SUFFIXES and terms:
            terms[-1].suffixes.append(token)
        elif meaning and (open_term or implies_one):
            open_term = open_term or start_term(Number(1.0, is_spelled=True))
            if not isinstance(meaning, Unit):
                open_term.multiplier = (open_term.multiplier or 1.0) * meaning
            elif open_term.number.is_ordinal:  # "2nd year" is a place, not a length of time
                rest.append(token)
            else:
                open_term.unit, open_term = meaning, None
                _join_compound(terms)
        else:
            rest.append(token)
            if token not in (*SIDES, "a", "an", "of", "de", "-", "("):  # "5+ years", "10 (kg)"
                open_term = None
    if len(terms) > 1 and terms[-2].unit == UNITS["foot"] and not terms[-1].unit:
        terms[-1].unit = None if terms[-1].before else UNITS["inch"]  # 5'11
        _join_compound(terms)
    return terms, rest


def _join_compound(terms: list[_Term]) -> None:
    """Makes "1 hr 30 min" one amount: a range would not end below its start."""
    if len(terms) < 2:
        return
    first, second = terms[-2:]
    if not (first.unit and second.unit and first.unit.dimension == second.unit.dimension):
        return
    remainder = second.number.value * second.unit.size / first.unit.size
    is_joined = set(second.before) <= {"and", ",", "-", "y", "e", "et", "und"}
    if is_joined and remainder < 1 and second.unit.size < first.unit.size:
        whole = first.number.value
        first.number = replace(
            first.number, value=whole + (remainder if whole >= 0 else -remainder)
        )
        terms.pop()


def _in_base_units(terms: list[_Term]) -> tuple[list[float], Unit]:
    """The ends in base units. The first end borrows what only the last one states."""
    first, last = terms[0], terms[-1]
    suffixes = {suffix for term in terms for suffix in term.suffixes}
    if suffixes - {"bc", "bce"} or (first.number.is_clock and not last.unit):
        return _hours(terms), _CLOCK
    stands_alone = first.unit or "units" in last.before
    if first.multiplier is None and not stands_alone and first.number.value < last.number.value:
        first.multiplier = last.multiplier
    first.unit = first.unit or last.unit
    last.unit = last.unit or first.unit
    ends = []
    for term in terms:
        _, size, offset = term.unit or _NUMBER
        end = term.number.value * (term.multiplier or 1.0) * size + offset
        ends.append(-end if term.suffixes or last.suffixes else end)
    # "1990-94" ends in 1994.
    if len(ends) == 2 and 1000 <= ends[0] < 2200 and 0 <= ends[1] < 100:
        ends[1] = ends[0] + (ends[1] - ends[0]) % 100
    return ends, last.unit or _NUMBER


def _hours(terms: list[_Term]) -> list[float]:
    hours = []
    for term in terms:
        suffixes = {"am", "pm"}.intersection(term.suffixes or terms[-1].suffixes)
        hour = term.number.value
        hours.append(hour % 12 + 12 * ("pm" in suffixes) if suffixes else hour)
    if not terms[0].suffixes and terms[-1].suffixes and hours[0] > hours[-1]:
        hours[0] += -12 if hours[0] >= 12 else 12  # "9-12pm" starts in the morning
    if hours[-1] < hours[0]:
        hours[-1] += 24
    return hours
