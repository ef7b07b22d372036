"""Scales whose words were cut to fit a narrow field: "Nvr", "Rar", "Smt", "Oft".

A model reads little in such stumps. The guess at their words may be wrong, so it is never sure.
"""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, Reading, by_keys, has_ties

# Least first. A slash joins the words for one step, and a dash the parts of a phrase.
_LADDERS = [
    [step.split("/") for step in ladder.split()]
    for ladder in (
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
_FEWEST_STEPS = 3
_CLIPPED = re.compile(r"(?P<words>[a-z]+(?: [a-z]+)?)\.?")


def read_clipped_words(labels: Sequence[str]) -> Reading | None:
    """Every label must stand for a step of one ladder, and no two for the same."""
    texts = readable(labels)
    parts = [found for text in texts if (found := _CLIPPED.fullmatch(text))]
    # Two capitals are more often a state or a country.
    are_initials = all(label.isupper() and len(label) < 3 for label in labels)
    if len(parts) < len(labels) or are_initials:
        return None
    for ladder in _LADDERS:
        places = [_place(part["words"], ladder) for part in parts]
        keys = {i: at for i, at in enumerate(places) if at is not None}
        whole = {phrase.split("-")[-1] for step in ladder for phrase in step}
        n_clipped = sum(part["words"].split()[-1] not in whole for part in parts)
        is_telling = n_clipped > 1 and len(set(places)) >= _FEWEST_STEPS
        if len(keys) == len(labels) and is_telling and not has_ties(keys):
            return by_keys(keys, "code", AMBIGUOUS)
    return None


def _place(text: str, ladder: list[list[str]]) -> float | None:
    """A word's start counts before its consonants: "min" is minimal, and not medium."""
    stumps = text.split()
    phrases = [(at, phrase.split("-")) for at, step in enumerate(ladder) for phrase in step]
    for is_short_for in (str.startswith, _has_the_consonants) if len(text) > 1 else ():
        for place, words in phrases:
            if len(words) == len(stumps) and all(map(is_short_for, words, stumps)):
                return place
    if len(stumps) < 2 or (bare := _place(stumps[1], ladder)) is None:
        return None
    # "Very" and "extra" lead away from the middle. Most others lead to it: fairly, semi, partly.
    outwards = 1 if bare > (len(ladder) - 1) / 2 else -1
    return bare + outwards * (0.25 if stumps[0][0] in "vxe" else -0.25)


def _has_the_consonants(word: str, stump: str) -> bool:
    """The word's first letter, and then some of its consonants in their order."""
    consonants = iter(re.sub("[aeiou]", "", word[1:]))
    return word[0] == stump[0] and all(letter in consonants for letter in stump[1:])
