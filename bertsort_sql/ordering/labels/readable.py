"""Rewrites labels as the plain words that a language model has seen: "vHigh" as "very high"."""

import re
from collections import Counter
from collections.abc import Sequence

from bertsort_sql.ordering.labels.patterns import CAMEL_BREAK, LETTER

_ABBREVIATIONS = {
    "abt": "about",
    "abv": "above",
    "avg": "average",
    "blw": "below",
    "exc": "excellent",
    "gd": "good",
    "hi": "high",
    "hs": "high school",
    "lg": "large",
    "lo": "low",
    "lrg": "large",
    "lt": "less than",
    "gt": "more than",
    "med": "medium",
    "mod": "moderate",
    "sm": "small",
    "sml": "small",
    "smwht": "somewhat",
    "vry": "very",
}
# What files glue to the front of a word that also stands alone in the set.
_GLUED = {"v": "very", "x": "extra", "xx": "extra extra", "non": "not"} | {
    word: word for word in ("very", "not", "less", "more", "most", "least", "slightly", "somewhat")
}
# Two letters could mean anything, so these count only where a whole set is made of them.
_RATINGS = {
    word[:length]: word
    for word in "none poor fair typical average good excellent".split()
    for length in range(2, len(word) + 1)
}
_RATINGS |= {"vp": "very poor", "vg": "very good", "ta": "average", "typical average": "average"}
_RATINGS |= {phrase: phrase for phrase in ("very poor", "very good")}
_WORD = re.compile(rf"{LETTER}+(?:'[a-z]+)?")
_WORD_BREAK = re.compile(
    rf"{CAMEL_BREAK}|(?<=[a-z])(?=[A-Z]{{2}})"  # VeryHigh, veryHIGH
    r"|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # VHigh
    r"|_|(?<=[^\W\d]{2})\.(?=[^\W\d])"  # very_high, very.high
)


def readable(labels: Sequence[str]) -> list[str]:
    texts = [" ".join(_WORD_BREAK.sub(" ", label).lower().split()) for label in labels]
    texts = [re.sub(r"^v[. -]+(?=[a-z]{2})", "very ", text) for text in texts]
    in_set = {word for text in texts for word in _WORD.findall(text)}
    rewritten = [_WORD.sub(lambda word: _in_full(word[0], in_set), text) for text in texts]
    if len(rewritten) > 2 and all(text in _RATINGS for text in rewritten):
        rewritten = [_RATINGS[text] for text in rewritten]
    # Labels that only the rewriting would merge, such as "med" and "medium", stay as they were.
    uses = Counter(rewritten)
    return [
        new if new and uses[new] == 1 else label.lower()
        for new, label in zip(rewritten, labels, strict=True)
    ]


def without_kebab_case(labels: Sequence[str]) -> list[str]:
    """Where no label has a space, the hyphens between words stand for spaces."""
    spaced = [re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d])", " ", label) for label in labels]
    is_kebab = not any(" " in label for label in labels) and len({*spaced}) == len(labels)
    return spaced if is_kebab else list(labels)


def _in_full(word: str, in_set: set[str]) -> str:
    for prefix, meaning in _GLUED.items():
        stem = word.removeprefix(prefix)
        if stem != word and len(stem) > 1 and stem in in_set:
            return f"{meaning} {_ABBREVIATIONS.get(stem, stem)}"
    return _ABBREVIATIONS.get(word, word)
