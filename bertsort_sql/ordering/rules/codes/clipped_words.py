"""Scales whose words were cut to fit a narrow field: "Nvr", "Rar", "Smt", "Oft".

A model reads little in such stumps. Their words are a guess, so the order is always unsure.
"""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, Reading, by_keys, has_ties
from bertsort_sql.ordering.rules.word_lists import places

# Least first. A slash joins the words for one step, and a dash the parts of a phrase.
_SCALES = [
    places(scale)
    for scale in (
        "none/absent/normal negligible/trace minimal slight/light mild/minor "
        "moderate/medium marked/major/heavy/strong severe/serious extreme/critical fatal",
        "none/no minimum very-low low medium/average/normal high very-high maximum",
        "never rarely/seldom occasionally sometimes often/frequently usually always",
        "hourly daily weekly biweekly monthly quarterly yearly/annually",
        "not-started/incomplete started partial/in-progress finished/complete/done/full",
        "novice beginner elementary/basic intermediate proficient advanced expert/fluent",
        "intern junior middle senior lead principal manager director executive",
        "strongly-disagree disagree neutral/undecided agree strongly-agree",
        "very-dissatisfied dissatisfied/unsatisfied neutral satisfied very-satisfied",
        "very-negative negative neutral/mixed positive very-positive",
        "terrible very-poor poor/bad fair average good very-good excellent/outstanding",
        "tiny small/short/narrow medium/regular large/long/tall/wide huge/jumbo",
        "bronze silver gold platinum diamond",
        "primary/elementary secondary/high-school associate bachelor master doctorate",
    )
]
# Each step may also have a stronger and a weaker form.
_STEPS = range(3, 3 * max(map(len, _SCALES)) + 1)
_CLIPPED = re.compile(r"(?P<words>[a-z]+(?: [a-z]+)?)\.?")


def read_clipped_words(labels: Sequence[str]) -> Reading | None:
    """Every label must stand for a step of one scale, and no two for the same."""
    texts = readable(labels)
    parts = [found for text in texts if (found := _CLIPPED.fullmatch(text))]
    # Two capitals are more often a state or a country.
    are_initials = all(label.isupper() and len(label) < 3 for label in labels)
    if len(parts) < len(labels) or are_initials or len(labels) not in _STEPS:
        return None
    for scale in _SCALES:
        placed = [_place(part["words"], scale) for part in parts]
        keys = {i: place for i, place in enumerate(placed) if place is not None}
        whole = {phrase.split("-")[-1] for phrase in scale}
        n_clipped = sum(part["words"].split()[-1] not in whole for part in parts)
        if len(keys) == len(labels) and n_clipped > 1 and not has_ties(keys):
            return by_keys(keys, "code", AMBIGUOUS)
    return None


def _place(text: str, scale: dict[str, int]) -> float | None:
    """A word's start counts before its consonants: "min" is minimal, and not medium."""
    stumps = text.split()
    for is_short_for in (str.startswith, _has_the_consonants) if len(text) > 1 else ():
        for phrase, place in scale.items():
            words = phrase.split("-")
            if len(words) == len(stumps) and all(map(is_short_for, words, stumps)):
                return place
    if len(stumps) < 2 or (bare := _place(stumps[1], scale)) is None:
        return None
    # "Very" and "extra" lead away from the middle. Most others lead to it: fairly, semi, partly.
    outwards = 1 if bare > max(scale.values()) / 2 else -1
    return bare + outwards * (0.25 if stumps[0][0] in "vxe" else -0.25)


def _has_the_consonants(word: str, stump: str) -> bool:
    """The word's first letter, and then some of its consonants in their order."""
    consonants = iter(re.sub("[aeiou]", "", word[1:]))
    return word[0] == stump[0] and all(letter in consonants for letter in stump[1:])
