"""What codebooks and data files do to labels. Each function keeps the labels' number and order.

Case, underscores and numbering are not added: the sorter removes them before a model reads.
"""

import random
import re
import unicodedata

_REMARKS = (
    "(volunteered)|(see card)|(go to next section)|(self-reported)|(as recorded)|(default)|"
    "(includes imputed cases)|(specify)|(read out)|(all waves)|(new code)|(skip to end)|"
    "(as defined in the manual)|(web only)|- confirmed|- legacy|(or equivalent)"
).split("|")


def clipped(labels: list[str], draw: random.Random) -> list[str]:
    """Long words cut short: "satisfied" as "satis"."""

    def clip(word: re.Match[str]) -> str:
        return word[0][: draw.randint(4, 6) if draw.random() < 0.6 else None]

    return [re.sub(r"[a-z]{7,}", clip, label) for label in labels]


def without_vowels(labels: list[str], draw: random.Random) -> list[str]:
    def squeeze(word: re.Match[str]) -> str:
        if draw.random() < 0.5:
            return word[0]
        return word[0][0] + re.sub("[aeiou]", "", word[0][1:])

    return [re.sub(r"[a-z]{5,}", squeeze, label) for label in labels]


def truncated(labels: list[str], draw: random.Random) -> list[str]:
    """Cut at a field's width."""
    width = max(12, round(max(map(len, labels)) * draw.uniform(0.7, 0.9)))
    return [label[:width] for label in labels]


def with_remarks(labels: list[str], draw: random.Random) -> list[str]:
    return [
        f"{label} {draw.choice(_REMARKS)}" if draw.random() < 0.35 else label for label in labels
    ]


def without_accents(labels: list[str], _draw: random.Random) -> list[str]:
    def plain(letter: re.Match[str]) -> str:
        return unicodedata.normalize("NFD", letter[0])[0]

    return [re.sub("[\u00c0-\u024f]", plain, label) for label in labels]
