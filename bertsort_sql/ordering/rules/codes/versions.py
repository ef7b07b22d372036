"""Orders versions, and other numbers in several parts: "v1.10.2", "T1a", "rack2-14", "3 x 5"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from packaging.version import InvalidVersion, Version

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.frames import codes_and_frame, in_frame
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


def read_versions(labels: Sequence[str]) -> Reading | None:
    codes, frame = codes_and_frame(labels)
    if any(re.search(r"\d \d", label) for label in labels):
        return None
    reading = _read_releases(codes) or _read_numbered(codes, frame)
    if reading and all(map(_ADDRESS.fullmatch, codes)):
        return replace(reading.at_most(AMBIGUOUS), is_ordinal=False)
    is_dotted = any("." in code for code in codes)
    return reading if is_dotted or not reading else in_frame(reading, frame)


def _read_releases(codes: list[str]) -> Reading | None:
    """Versions with suffixes, where "1.0-rc.1" comes before "1.0"."""
    if not any(map(_PRERELEASE.search, codes)):
        return None
    try:
        keys = {i: Version(_in_pythons_terms(code)) for i, code in enumerate(codes)}
    except InvalidVersion:
        return None
    # Python and semantic versioning disagree on where "dev" and a bare "-1" go.
    stages = [v.is_devrelease for v in keys.values() if v.is_prerelease]
    is_disputed = len(set(stages)) > 1 or any(re.search(r"\d-\d", code) for code in codes)
    return by_keys(keys, "code", LIKELY if is_disputed else CLEAR)


def _in_pythons_terms(code: str) -> str:
    return re.sub(r"[-.]m(?=\d)", "b", code.replace("snapshot", "dev"))


def _read_numbered(codes: list[str], frame: set[str]) -> Reading | None:
    parts = [found for code in codes if (found := _NUMBERED.fullmatch(code))]
    if len(parts) < len(codes) or any(code[0] == "-" for code in codes):
        return None
    stems = sorted({part["stem"] for part in parts})
    keys = {
        i: (part["stem"], tuple(map(int, part["numbers"].split("."))), *_suffix(part["suffix"]))
        for i, part in enumerate(parts)
    }
    letters = {letter for _, _, letter, _ in keys.values()} - {""}
    # Other letters are units: "7d", "20c", "5k".
    is_long = any(len(key[1]) > 2 for key in keys.values())
    if letters and not (is_long or (max(letters) <= "f" and ("a" in letters or stems != [""]))):
        return None
    if len(stems) > 1:
        # A1, A2, B1 is a graded series. E11, I10, J45 are names.
        is_series = "" not in stems and ord(stems[-1]) - ord(stems[0]) < len(stems) < len(codes)
        if not is_series or any(key[1][0] > 24 or len(key[1]) > 1 for key in keys.values()):
            return None
        return by_keys(keys, "code", AMBIGUOUS)
    if "." not in "".join(codes):
        is_signed = len({"-" in code[:2] for code in codes}) > 1
        if is_signed or not (stems[0] or letters):
            return None
        confidence = LIKELY if codes[0][1:2] == "-" else CLEAR  # "T-2" may count down
        return in_frame(by_keys(keys, "code", confidence), stems if not frame else [])
    as_versions = _as_versions(codes, keys, {*frame, *stems} - {""})
    return by_keys(keys, "code", as_versions) if as_versions else None


def _suffix(suffix: str) -> tuple[str, int]:
    letter = suffix.removesuffix(".x").rstrip("+-")
    return letter, suffix.count("+") - suffix.count("-")


def _as_versions(
    codes: list[str], keys: dict[int, tuple[str, tuple[int, ...], str, int]], names: set[str]
) -> float | None:
    """How sure it is that 5.10 comes after 5.9. None where these are more likely decimals."""
    if any(re.search(r"\.\d\d?\.|\.x", code) for code in codes) or names & _SAYS_VERSION:
        return CLEAR
    numbers = [key[1] for key in keys.values()]
    if any(len(n) > 2 or n[-1] > 99 for n in numbers) or any(".0" in c[:-1] for c in codes):
        return None
    decimals = {i: float(".".join(map(str, key[1]))) for i, key in keys.items()}
    if any(key[2] for key in keys.values()):
        return LIKELY
    if in_key_order(decimals) == in_key_order(keys) and len(set(decimals.values())) == len(keys):
        return None
    minors = sorted(n[1] for n in numbers if len(n) > 1)
    has_lone_padding = any(m in (10, 20) for m in minors) and any(0 < m < 10 for m in minors)
    crosses_ten = any(a < 10 <= b < a + 5 for a, b in pairwise(minors)) and min(numbers)[0] > 0
    is_named = names and all(m < 25 and m != 15 for m in minors)
    return AMBIGUOUS if minors and (has_lone_padding or crosses_ten or is_named) else None


def read_compound_numbers(labels: Sequence[str]) -> Reading | None:
    """Labels that are alike but for two or more whole numbers."""
    split = [re.split(r"(\d+)", fold(label)) for label in labels]
    shapes = {tuple(part.rstrip("s") for part in found[::2]) for found in split}
    if len(shapes) > 1 or len(split[0]) < 5:
        return None
    lead, *joints, _ = shapes.pop()
    keys = {i: tuple(map(int, found[1::2])) for i, found in enumerate(split)}
    ascending = sorted(keys.values())
    all_rise = all(
        min(b - a for a, b in zip(*pair, strict=True)) >= 0 for pair in pairwise(ascending)
    )
    is_nested = lead.strip(" -_").isalpha() and set(joints) <= set("-._")
    is_measured = any(re.search(r"[^\W\d]|×", joint) for joint in joints)
    if not (is_nested or is_measured):
        # Telephone and account numbers are long, and map references spaced: "TQ 30 80".
        are_names = joints[1:] or joints == [" "] or any(len(n) > 3 for n in split[0][1::2])
        return replace(by_keys(keys, "code", AMBIGUOUS), is_ordinal=not are_names)
    # An unknown word between two numbers may divide them: "1 de cada 10".
    are_sides = {joint.strip() for joint in joints} <= {"x", "×"}
    confidence = CLEAR if is_nested or (all_rise and are_sides) else LIKELY
    reading = by_keys(keys, "code", confidence if is_nested or all_rise else AMBIGUOUS)
    return in_frame(reading, [lead])
