"""Orders Roman numerals, and stages that add a letter to one: "IIa"."""

import re
from itertools import pairwise

from bertsort_sql.ordering.rules.numbered_names import judged_by_wording
from bertsort_sql.ordering.rules.reading import Reading, by_keys

_STAGE = re.compile(r"(?P<numeral>0|x{0,3}(?:ix|iv|v?i{0,3})) ?(?P<letter>(?:[a-c]\d?)?)")
_DIGITS = {"0": 0, "i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_NUMERAL = re.compile(r"(?=.)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")


def read_roman(codes: list[str], wording: set[str]) -> Reading | None:
    # Without a small numeral among them, "MD" and "DC" are states, and "XL" and "L" sizes.
    if all(map(_NUMERAL.fullmatch, codes)) and {"ii", "iii", "iv", "ix"} & {*codes}:
        return judged_by_wording(by_keys(dict(enumerate(map(roman_value, codes))), "code"), wording)
    keys = {}
    for i, code in enumerate(codes):
        if (found := _STAGE.fullmatch(code)) and found["numeral"]:
            keys[i] = (roman_value(found["numeral"]), found["letter"])
    return judged_by_wording(by_keys(keys, "code"), wording) if len(keys) > 1 else None


def roman_value(numeral: str) -> int:
    digits = [_DIGITS[digit] for digit in numeral]
    return sum(-digit if digit < after else digit for digit, after in pairwise([*digits, 0]))
