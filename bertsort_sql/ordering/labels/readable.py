"""Rewrites labels as the plain words that a language model has seen: "vHigh" as "very high"."""

import re
from collections.abc import Sequence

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
_RATINGS = (
    "none, very poor, poor, fair, typical, typical average, average, good, very good, excellent"
).split(", ")
_FEWEST_CLIPPED_RATINGS = 3
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})"  # VeryHigh
    r"|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # VHigh
    r"|_|(?<=[^\W\d]{2})\.(?=[^\W\d])"  # very_high, very.high
)


def readable(labels: Sequence[str]) -> list[str]:
    texts = [" ".join(_WORD_BREAK.sub(" ", label).lower().split()) for label in labels]
    texts = [re.sub(r"^v[. -]+(?=[a-z]{2})", "very ", text) for text in texts]
    in_set = {word for text in texts for word in _WORD.findall(text)}
    rewritten = [_WORD.sub(lambda word: _in_full(word[0], in_set), text) for text in texts]
    rewritten = _as_ratings(rewritten) or rewritten
    # Labels that only the rewriting would merge, such as "med" and "medium", stay as they were.
    return [
        new if new and rewritten.count(new) == 1 else label.lower()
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


def _as_ratings(texts: list[str]) -> list[str] | None:
    """Po, Fa, TA, Gd and Ex in full, if each text is the start or the initials of a rating."""
    ratings = [next((r for r in _RATINGS if _is_short_for(text, r)), "") for text in texts]
    if not all(ratings) or len(texts) < _FEWEST_CLIPPED_RATINGS:
        return None
    return [rating.removeprefix("typical ") for rating in ratings]


def _is_short_for(text: str, rating: str) -> bool:
    initials = "".join(word[0] for word in rating.split())
    starts_it = " " not in rating and rating.startswith(text)
    return len(text) > 1 and (starts_it or text in (rating, initials))
