"""Respells what only the whole set shows: metric prefixes, signs in words, times of day."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from bertsort_sql.ordering.rules.common_wording import shared_start
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities.units import find_unit
from bertsort_sql.ordering.rules.quantities.vocabulary import CARDINALS

_PREFIXES = {"p": "pico", "n": "nano", "m": "milli", "": "", "M": "million", "G": "billion"}
_PREFIXES |= {"T": "trillion"} | dict.fromkeys("uμµ", "micro") | dict.fromkeys("kK", "thousand")
_INTERVAL = re.compile(r"[(\[\]] *([-+\w.]+) *[,;] *([-+\w.]+) *[)\]\[]")
_SYMBOL = re.compile(r"(?<=\d) ?([^\W\d_]{1,5})\b")
# Units that fold to one may be two: "Mb" and "MB", "mg" and "Mg".
_TELLING_CASES = (r"\d ?[KMGT]([bB])", r"\d ?([mM])[glm]\b")

_DOWN = "down|decreased?|loss|lost|drop|dropped|fell|fall|declined?|reduced|reduction|cut|deficit"
_UP = "up(?! ?to)|increased?|gain|gained|rise|rose|grew|growth|raised|profit|surplus"
# In front of its number, each of these would be a bound: "below 5".
_BEFORE = "below|under|less|lower|fewer|before|earlier|early|ago|prior|behind|shorter|left|west"
_AFTER = "above|over|more|higher|after|later|late|ahead|from now|longer|right|east"
_POLES = [
    re.compile(
        rf"[{arrows}]|\b(?:{anywhere})\b(?: by| of)?"
        rf"|(?<=[\w%]) (?<! or )(?<! and )(?:{after})\b(?!.*\d)",
        re.IGNORECASE,
    )
    for arrows, anywhere, after in (("▼↓", _DOWN, _BEFORE), ("▲↑", rf"{_UP}|^in(?= \d)", _AFTER))
]
_NO_CHANGE = re.compile(
    r"no change|unchanged|flat|on time|(?:break[- ]?)?even|today|now|"
    r"(?:stay(?:ed)? |remain(?:ed)? )?(?:about )?(?:the )?same(?: day)?",
    re.IGNORECASE,
)
_PERIOD = r"(day|week|month|quarter|year)"
_RELATIVE = {
    rf"yesterday|(?:last|previous|prior) {_PERIOD}": "1 {} ago",
    rf"today|(?:this|current) {_PERIOD}": "now",
    rf"tomorrow|next {_PERIOD}": "in 1 {}",
}
_NUMBER = re.compile(rf"[1-9]|^(?:in )?(?:{'|'.join(CARDINALS.keys() - {'zero'})}) ", re.IGNORECASE)


class Rewritten(NamedTuple):
    labels: list[str]
    negated: frozenset[int] = frozenset()  # the labels whose words gave them a minus
    is_ambiguous: bool = False


def rewrite(labels: Sequence[str]) -> Rewritten:
    texts = _with_offsets(_with_times_of_day(_with_months(_as_ranges(labels))))
    prefixed = _with_metric_prefixes(texts)
    signed = _around_today(prefixed.labels) or _with_signs_in_words(prefixed.labels)
    cases = [set(re.findall(pattern, " ".join(labels))) for pattern in _TELLING_CASES]
    is_ambiguous = signed.is_ambiguous or prefixed.is_ambiguous or max(map(len, cases)) > 1
    return signed._replace(is_ambiguous=is_ambiguous)


def _as_ranges(labels: Sequence[str]) -> list[str]:
    """Intervals as R and pandas print them. Among round brackets only, "(1,000)" is a loss."""

    def as_range(label: str) -> str:
        if not (interval := _INTERVAL.fullmatch(fold(label))):
            return label
        low, high = interval.groups()
        return f"<{high}" if "inf" in low else f">{low}" if "inf" in high else f"{low} to {high}"

    has_intervals = any(re.search(r"[\[\]]|, ", label) for label in labels)
    return [as_range(label) if has_intervals else label for label in labels]


def _with_times_of_day(labels: list[str]) -> list[str]:
    """Where both occur, "9a" and "5p" are hours."""
    hour = re.compile(r"\b((?:1[0-2]|0?[1-9]) ?)([ap])\b(?! ?\d|\.m)", re.IGNORECASE)
    halves = {half.lower() for label in labels for _, half in hour.findall(label)}
    return [hour.sub(r"\1\2m", label) for label in labels] if len(halves) == 2 else labels


def _with_months(labels: list[str]) -> list[str]:
    """Beside "15m" and "4h", "1M" is a month."""
    letters = {letter for label in labels for letter in re.findall(r"\d([a-zM])\b", label)}
    is_a_month = "m" in letters and not letters.isdisjoint("shdw")
    return [re.sub(r"(?<=\d)M\b", "mo", label) if is_a_month else label for label in labels]


def _with_offsets(labels: list[str]) -> list[str]:
    """The dash of "T-5" is a minus beside "T" or "T+1", and that of "UTC-5" always."""
    has_plus = any(re.search(r"[^\W\d]\+\d", label) for label in labels)
    has_origin = any(len(x) == 1 and x.isalpha() and f"{x}-1" in labels for x in labels)
    has_zone = any(re.search(r"(?:utc|gmt) ?-", fold(label)) for label in labels)
    if not (has_plus or has_origin or has_zone):
        return labels
    spaced = [re.sub(r"(?<=[^\W\d]) ?([-+−]) ?(?=\d)", r" \1", label, count=1) for label in labels]
    stems = {found[1] for label in spaced if (found := re.match(r"(\D+) [-+−]\d", label))}
    return [f"{label} +0" if label in stems else label for label in spaced]


def _with_metric_prefixes(labels: list[str]) -> Rewritten:
    """Reads "500 mV", "5 V", "1 kV" without knowing what a volt is."""
    symbols = {symbol for label in labels for symbol in _SYMBOL.findall(label)}
    symbols -= {"to", "or", "and"}
    if len(symbols) < 2 or all(find_unit(fold(s)) or s in ("m", "g") for s in symbols):
        return Rewritten(labels)
    base = "".join(shared_start(symbol[::-1] for symbol in symbols))[::-1]
    prefixes = {symbol.removesuffix(base) for symbol in symbols}
    # "MM" is millions, "pm" the afternoon, and a lone "B" is read with "KB".
    is_taken = base.lower() in ("", "m", "b") and not prefixes & {"n", "u", "μ", "µ"}
    if is_taken or not prefixes <= _PREFIXES.keys():
        return Rewritten(labels)

    def in_words(found: re.Match[str]) -> str:
        is_symbol = found[1] in symbols
        return f" {_PREFIXES[found[1].removesuffix(base)]} units" if is_symbol else found[0]

    # Where case was lost, milli and mega look alike.
    has_lost_case = (
        ("m" in prefixes and "k" in prefixes and base.islower())
        or ("M" in prefixes and base.isupper() and not prefixes & {"k", "m"})
        or ("M" in prefixes and prefixes & {"u", "n"})
    )
    looks_back = base == "a"  # "ka" and "Ma" are years ago
    is_ambiguous = bool(has_lost_case) or looks_back
    return Rewritten([_SYMBOL.sub(in_words, x) for x in labels], is_ambiguous=is_ambiguous)


def _around_today(labels: list[str]) -> Rewritten | None:
    """Reads "last week", "this week" and "next week", if the set has a past and a future."""
    texts, periods = list(labels), set()
    for (i, label), (pattern, meaning) in product(enumerate(labels), _RELATIVE.items()):
        if found := re.fullmatch(pattern, fold(label).replace("_", " ")):
            texts[i] = meaning.format(period := found[1] or "day")
            periods.add(period)
    if not periods:
        return None
    signed = _with_signs_in_words(texts)
    # "This month" holds both yesterday and tomorrow.
    return signed._replace(is_ambiguous=len(periods) > 1) if signed.negated else None


def _with_signs_in_words(labels: list[str]) -> Rewritten:
    """Reads "down 5%", "up 2%" and "3 days early", "1 day late", if every number has a side."""
    down, up = ({i for i, x in enumerate(labels) if pole.search(x)} for pole in _POLES)
    numbered = {i for i, label in enumerate(labels) if _NUMBER.search(label)}
    down, up = down & numbered, up & numbered
    if not down or down & up:
        return Rewritten(labels)
    if not up or numbered != down | up:
        # Is the greater loss the lesser value? Times "ago" are doubted elsewhere.
        losses = [i for i in down if not re.search(r"\bago\b", fold(labels[i]))]
        return Rewritten(labels, is_ambiguous=len(losses) > 1)
    texts = [_POLES[0].sub("", _POLES[1].sub("", label)).strip() for label in labels]
    return Rewritten(["0" if _NO_CHANGE.fullmatch(x) else x for x in texts], frozenset(down))
