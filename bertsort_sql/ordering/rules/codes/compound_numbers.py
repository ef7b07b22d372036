"""Orders labels that are alike but for two or more whole numbers: "rack2-14", "3 x 5"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.numbered_names import judged_by_wording
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, LIKELY, Reading, by_keys


def read_compound_numbers(labels: Sequence[str]) -> Reading | None:
    split = [re.split(r"(\d+)", fold(label)) for label in labels]
    shapes = {tuple(part.rstrip("s") for part in found[::2]) for found in split}
    if len(shapes) > 1 or len(split[0]) < 5:
        return None
    lead, *joints, _ = shapes.pop()
    keys = {i: tuple(map(int, found[1::2])) for i, found in enumerate(split)}
    columns = zip(*sorted(keys.values()), strict=True)
    all_rise = all(a <= b for column in columns for a, b in pairwise(column))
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
    return judged_by_wording(reading, [lead])
