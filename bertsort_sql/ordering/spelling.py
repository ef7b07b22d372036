"""Which differences between two values are only spelling."""

import unicodedata

# Zero-width space, word joiner, byte-order mark, soft hyphen and direction marks.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))
_APOSTROPHES = dict.fromkeys(map(ord, "\u2018\u2019"), "'")


def tidy(value: str) -> str:
    """The value with plain single spaces and composed accents. Case and signs stay."""
    visible = value.translate(_INVISIBLE).translate(_APOSTROPHES)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def spelling_key(value: str) -> str:
    """Equal for "High" and "high ", but not for "A" and "A+"."""
    return unicodedata.normalize("NFC", tidy(value).casefold())
