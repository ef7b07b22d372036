"""The ways in which a set's numbers may be written. What one label leaves open, others settle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from bertsort_sql.ordering.labels.patterns import LETTER
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.foreign_units import foreign_meanings
from bertsort_sql.ordering.rules.quantities.units import DAY, UNITS, Unit, find_unit

Meaning = Unit | float  # a unit, or a multiplier

_SUFFIX = re.compile(rf"(\d[\d.,]*) ?({LETTER}+)")


@dataclass(frozen=True)
class Notation:
    decimal_mark: str = "."
    counts_minutes: bool = False  # "9:58" is minutes and seconds
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    cardinals: Mapping[str, float] = field(default_factory=dict)

    def meaning(self, word: str) -> Meaning | None:
        return self.meanings.get(word) or words.MULTIPLIERS.get(word) or find_unit(word)


def notations(labels: Sequence[str]) -> list[Notation]:
    """Every notation that the labels may be in, the likeliest first."""
    text, as_written = " | ".join(map(fold, labels)), " ".join(labels)
    suffixes: dict[str, list[float]] = {}
    for number, suffix in _SUFFIX.findall(text):
        suffixes.setdefault(suffix, []).append(float(re.split("[.,]", number)[0][:30]))
    # A kilobyte may be 1,000 bytes or 1,024.
    kilobytes = [1e3, 1024.0] if _is_data(suffixes, text, as_written) else [0.0]
    letters = [_meanings_of_letters(suffixes, text, as_written, size) for size in kilobytes]
    foreign = foreign_meanings(suffixes.keys())
    cardinals = _cardinals(set(re.findall(f"{LETTER}+", text)))
    return [
        Notation(mark, counts_minutes, foreign | dict(zip(choices, chosen, strict=True)), cardinals)
        for mark, counts_minutes in product(_decimal_marks(text), _counts_minutes(text))
        for choices in letters
        for chosen in product(*choices.values())
    ]


def _decimal_marks(text: str) -> str:
    if re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", text):
        # "1,250 kg" may be a kilo and a quarter. No price is so written, nor "2,000" beside "3".
        has_one_unit = len({suffix for _, suffix in _SUFFIX.findall(text)}) < 2
        is_round = ",000" in text and has_one_unit and not re.search(r"\b0,", text)
        is_proved = is_round or re.search(r"[$£¥₹]|\d\.\d", text)
        return "." if is_proved else ".,"
    if re.search(r"\d,\d", text):
        return ","
    return ",." if re.search(r"\d\.\d{3}(?!\d)", text) else "."


def _counts_minutes(text: str) -> list[bool]:
    """Beside "1:02:30", "58:45" is minutes and seconds, and "9:58" may be either."""
    short = re.findall(r"(?<![\d:])(\d+):\d\d(?![\d:])", text)
    if not (short and re.search(r"\d:\d\d:\d\d", text)) or re.search(r"\d ?[ap]\.?m?\b", text):
        return [False]
    return [True] if max(map(int, short)) > 24 else [True, False]


def _cardinals(present: set[str]) -> Mapping[str, float]:
    def telling(numbers: Mapping[str, float]) -> int:
        return len({numbers[word] for word in (present & numbers.keys()) - words.FILLER})

    best = max(words.FOREIGN_CARDINALS, key=telling)
    beyond_english = (present & best.keys()) - words.CARDINALS.keys() - words.REPETITIONS.keys()
    counts_times = not present.isdisjoint(words.TIMES - {"time", "times", "x"})
    return best if beyond_english - words.FILLER and telling(best) + counts_times > 1 else {}


def _is_money(text: str) -> bool:
    return not words.CURRENCIES.keys().isdisjoint(re.findall(r"[a-z]+|\W", text))


def _is_data(suffixes: Mapping[str, list[float]], text: str, as_written: str) -> bool:
    """Also the sizes of files as `du` prints them."""
    dimensions = {unit.dimension for unit in map(find_unit, suffixes) if unit}
    return not _is_money(text) and bool(
        "data" in dimensions
        or ({"k", "m"} & suffixes.keys() and re.search(r"\d ?G\b", as_written))
        or ("g" in suffixes and suffixes.keys() & {"k", "t"} and "mass" not in dimensions)
    )


def _meanings_of_letters(
    suffixes: Mapping[str, list[float]], text: str, as_written: str, kilobyte: float
) -> dict[str, list[Meaning]]:
    """What "m", "b", "g" and other suffixes with several meanings may stand for here."""
    units = {unit for suffix in suffixes if (unit := find_unit(suffix))}
    dimensions = {unit.dimension for unit in units}
    times = [unit.size for unit in units if unit.dimension == "time"]
    counts_up = suffixes.keys() & {"k", "bn", "b"} or (
        not units and re.search(r"\d\d[, ]?000\b(?! ?m\b)", text)
    )

    def all_from(suffix: str, least: float) -> bool:
        return min(suffixes.get(suffix, [0])) >= least

    choices: dict[str, list[Meaning]] = {
        "m": [UNITS["meter"]],
        "g": [UNITS["gram"]],
        "t": [UNITS["ton"]],
        "in": [UNITS["inch"]],
    }
    if kilobyte:
        for power, letter in enumerate("bkmgt"):
            unit = Unit("data", kilobyte**power)
            choices |= {letter: [unit if "data" in dimensions else unit.size], f"{letter}b": [unit]}
    elif _is_money(text):
        choices |= {"m": [1e6], "mm": [1e6], "b": [1e9], "t": [1e12]}
        choices |= {"p": [UNITS["cent"]], "c": [UNITS["cent"]], "l": [1e5]}
    elif counts_up:
        choices |= {"m": [1e6], "mm": [1e6], "t": [1e12]}
        if "k" in suffixes and all_from("m", 50) and re.search(r"\d ?m\b", as_written):
            choices["m"] = [1.0, 1e6]  # races: 800m, 5k
        if suffixes.keys() & {"k", "m"}:
            may_be_bytes = "k" in suffixes and all_from("b", 10)
            choices["b"] = [1e9] if not may_be_bytes else [1.0, 1e9]
    elif times and "/" not in text:
        minute, month = UNITS["minute"], UNITS["month"]
        # Only beside hours or seconds is it surely minutes, and beside weeks or years months.
        choices["m"] = [minute] * (min(times) < DAY or max(times) <= DAY)
        choices["m"] += [month] * (min(times) >= DAY or (max(times) > DAY and "M" in as_written))
    elif "w" in suffixes and "m" in suffixes:
        choices["m"] = [UNITS["month"]]
    choices["w"] = [UNITS["watt" if "power" in dimensions else "week"]]
    if "mass" in dimensions:
        choices["st"] = [UNITS["stone"]]
    if "volume" in dimensions and "mass" not in {u.dimension for u in units - {UNITS["oz"]}}:
        choices |= {"oz": [UNITS["floz"]], "pt": [UNITS["pint"]]}
    has_millions = any(words.MULTIPLIERS.get(suffix) == 1e6 for suffix in suffixes)
    choices["mil"] = [1e3] if has_millions else [1e6] if "k" in suffixes else [1e3, 1e6]
    return {suffix: meanings for suffix, meanings in choices.items() if suffix in suffixes}
