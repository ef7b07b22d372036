"""Numbered series that have named steps, or another series, at an end: "K", "1", "2"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bertsort_sql.ordering.labels.patterns import NTH
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, by_keys


class _Ladder(NamedTuple):
    # Lowest first. Within one, labels go by their numbers, downwards for a group named "down".
    stretches: tuple[str, ...]
    telling: str  # one label must hold this, or the match may be chance


_Place = tuple[int, tuple[float, ...], int]  # a stretch, the numbers, and a plus or a minus

_N = r"(\d\d?(?:\.5)?)"
_SPAN = rf"{_N}(?: ?(?:-|to) ?{_N})?"
_NTH = f"(?:{NTH})?"
_GRADE = r"(?:(?:grades?|gr\.?|g|year|class) ?)?"
_LADDERS = {
    "school years": _Ladder(
        (
            r"(?:nursery(?: school)?|pre-? ?school|day ?care)(?:[,/] ?pre-?school)?",
            rf"{_GRADE}(?:pre-? ?k(?:indergarten)?|pk|jk)[ -]?(\d)?",
            r"tk|transitional kindergarten",
            rf"{_GRADE}(?:k|kg|sk|kindergarten|kinder|reception)(?: ?- ?{_N})?",
            rf"{_GRADE}(1[0-3]|0?[1-9]){_NTH}(?: ?(?:-|to) ?{_N}{_NTH})?(?: grade)?",
        ),
        r"kinder|pre|pk|grade|reception|^0?1(?:st)?$|k ?-",
    ),
    "children's clothes": _Ladder(
        (r"preemie|premature", r"new ?born|nb", rf"{_SPAN} ?(?:m|mos?|months?)", r"([2-6])t"),
        r"born|nb|mo|\d-\d",
    ),
    "children's shoes": _Ladder((rf"c ?{_N}|{_N} ?c", r"([1-7](?:\.5)?) ?y?"), r"\dy"),
    "floors": _Ladder(
        (
            r"(?:b|basement) ?(?P<down>\d)|basement",
            r"lg|lower ground(?: floor)?",
            r"g|gf|ground(?: floor)?|lobby",
            r"mezzanine",
            rf"(?:floor |level |[lf])?{_N}{_NTH}(?: floor|f)?",
            r"ph|penthouse|roof(?:top)?",
        ),
        r"ground|basement|floor",
    ),
    "flats": _Ladder((r"studio|bedsit", rf"{_N}\+?[ -]?(?:br|bd|bhk|bed(?:room)?s?)\+?"), "studio"),
    "chromosomes": _Ladder(tuple(rf"(?:chr)?{c}" for c in (_N, "x", "y", "mt?")), r"chr|^2[12]$"),
    "boulders": _Ladder((r"vb", rf"v{_N}[-+]?"), "vb"),
    "belts": _Ladder((rf"(?P<down>\d\d?){_NTH} ?(?:kyu|gup)", rf"{_N}{_NTH} ?dan"), "dan"),
    "pay grades": _Ladder((rf"e-?{_N}", rf"c?wo?-?{_N}", rf"o-?{_N}"), "^o"),
    "alarms, as in ITU X.733": _Ladder(tuple("info warning minor major critical".split()), "warn"),
    "video": _Ladder((r"(\d{3}|1[0-4]\d\d)[pi]", r"([4-8]|16) ?k ?(?:uhd)?"), r"(?:72|108|48)0"),
}


def read_ladders(texts: Sequence[str]) -> Iterator[Reading]:
    """A reading for each ladder on which the folded labels stand in more than one stretch."""
    for patterns, telling in _LADDERS.values():
        stretches = [re.compile(pattern) for pattern in patterns]
        keys = {i: key for i, text in enumerate(texts) if (key := _place(text, stretches))}
        is_telling = any(re.search(telling, texts[i]) for i in keys)
        is_whole = len(keys) == len(texts) and not all(map(str.isalpha, texts))
        if len({key[0] for key in keys.values()}) > 1 and (is_telling or is_whole):
            yield by_keys(keys, "code", CLEAR if is_telling else AMBIGUOUS)


def _place(text: str, stretches: list[re.Pattern[str]]) -> _Place | None:
    for stretch, pattern in enumerate(stretches):
        if found := pattern.fullmatch(text.replace("_", " ")):
            sign = -1 if found.groupdict().get("down") else 1
            numbers = tuple(sign * float(number) for number in found.groups() if number)
            return stretch, numbers, text.endswith("+") - text.endswith("-")
    return None
