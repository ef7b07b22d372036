"""Orders versions, and codes that are numbered like them: "v1.10.2", "1.0-rc.1", "T1a"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from bertsort_sql.ordering.rules.common_wording import codes_and_wording
from bertsort_sql.ordering.rules.numbered_names import judged_by_wording
from bertsort_sql.ordering.rules.reading import (
    AMBIGUOUS,
    CLEAR,
    LIKELY,
    Reading,
    by_keys,
    in_key_order,
)

_SAYS_VERSION = frozenset({"v", "ver", "version", "release"})
_PRERELEASE = re.compile(r"alpha|beta|rc|dev|pre|post|snapshot|\.\d+(?:[ab]|-m)\d|\.\d+\.\d+-\d")
_NUMBERED = re.compile(r"(?P<stem>[a-z]?)-?(?P<numbers>\d+(?:\.\d+)*)(?P<suffix>[a-z]?[-+]?|\.x)")
_ADDRESS = re.compile(r"(?:10|127|172|192|[12]\d\d)(?:\.[12]?\d?\d){3}")


class _Parts(NamedTuple):
    stem: str
    numbers: tuple[int, ...]
    letter: str
    sign: int


def read_versions(labels: Sequence[str]) -> Reading | None:
    codes, wording = codes_and_wording(labels)
    if any(re.search(r"\d \d", label) for label in labels):
        return None
    reading = _read_releases(codes) or _read_numbered(codes, wording)
    if reading and all(map(_ADDRESS.fullmatch, codes)):
        return replace(reading.at_most(AMBIGUOUS), is_ordinal=False)
    is_dotted = any("." in code for code in codes)
    return reading if is_dotted or not reading else judged_by_wording(reading, wording)


def _read_releases(codes: list[str]) -> Reading | None:
    """Versions with suffixes, where "1.0-rc.1" comes before "1.0"."""
    if not any(map(_PRERELEASE.search, codes)):
        return None
    as_in_python = [re.sub(r"[-.]m(?=\d)", "b", code.replace("snapshot", "dev")) for code in codes]
    try:
        keys = dict(enumerate(map(Version, as_in_python)))
    except InvalidVersion:
        return None
    # Python and semantic versioning disagree on where "dev" and a bare "-1" go.
    stages = [v.is_devrelease for v in keys.values() if v.is_prerelease]
    is_disputed = len(set(stages)) > 1 or any(re.search(r"\d-\d", code) for code in codes)
    return by_keys(keys, "code", LIKELY if is_disputed else CLEAR)


def _read_numbered(codes: list[str], wording: set[str]) -> Reading | None:
    keys = {}
    for i, code in enumerate(codes):
        if not (found := _NUMBERED.fullmatch(code)) or code[0] == "-":
            return None
        numbers = tuple(map(int, found["numbers"].split(".")))
        letter = found["suffix"].removesuffix(".x").rstrip("+-")
        sign = code.endswith("+") - code.endswith("-")
        keys[i] = _Parts(found["stem"], numbers, letter, sign)
    stems = sorted({key.stem for key in keys.values()})
    letters = {key.letter for key in keys.values()} - {""}
    # Other letters are units: "7d", "20c", "5k".
    is_long = any(len(key.numbers) > 2 for key in keys.values())
    if letters and not (is_long or (max(letters) <= "f" and ("a" in letters or stems != [""]))):
        return None
    if len(stems) > 1:
        # A1, A2, B1 is a graded series. E11, I10, J45 are names.
        is_series = "" not in stems and ord(stems[-1]) - ord(stems[0]) < len(stems) < len(codes)
        if not is_series or any(k.numbers[0] > 24 or k.numbers[1:] for k in keys.values()):
            return None
        return by_keys(keys, "code", AMBIGUOUS)
    if "." not in "".join(codes):
        is_signed = len({"-" in code[:2] for code in codes}) > 1
        if is_signed or not (stems[0] or letters):
            return None
        confidence = LIKELY if codes[0][1:2] == "-" else CLEAR  # "T-2" may count down
        return judged_by_wording(by_keys(keys, "code", confidence), stems if not wording else [])
    as_versions = _as_versions(codes, keys, {*wording, *stems} - {""})
    return by_keys(keys, "code", as_versions) if as_versions else None


def _as_versions(codes: list[str], keys: dict[int, _Parts], names: set[str]) -> float | None:
    """The confidence that 5.10 comes after 5.9. None where these are more likely decimals."""
    if any(re.search(r"\.\d\d?\.|\.x", code) for code in codes) or names & _SAYS_VERSION:
        return CLEAR
    numbers = [key.numbers for key in keys.values()]
    if any(len(n) > 2 or n[-1] > 99 for n in numbers) or any(".0" in c[:-1] for c in codes):
        return None
    decimals = {i: float(".".join(map(str, key.numbers))) for i, key in keys.items()}
    if any(key.letter for key in keys.values()):
        return LIKELY
    if in_key_order(decimals) == in_key_order(keys) and len(set(decimals.values())) == len(keys):
        return None
    minors = sorted(n[1] for n in numbers if len(n) > 1)
    has_lone_padding = any(m in (10, 20) for m in minors) and any(0 < m < 10 for m in minors)
    crosses_ten = any(a < 10 <= b < a + 5 for a, b in pairwise(minors)) and min(numbers)[0] > 0
    is_named = names and all(m < 25 and m != 15 for m in minors)
    return AMBIGUOUS if minors and (has_lone_padding or crosses_ten or is_named) else None
