"""Which differences between two values are only spelling."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from bertsort_sql.errors import DataError
from bertsort_sql.ordering.labels.patterns import CURRENCY_SIGNS, DASH, LETTER, MILLI

# Zero-width space, word joiner, byte-order mark, soft hyphen and direction marks.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))
_APOSTROPHES = dict.fromkeys(map(ord, "\u2018\u2019"), "'")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

# No word starts with one of these by chance, so "VeryHigh" can come apart whatever its case.
_DEGREES = "very|strongly|somewhat|slightly|extremely|moderately|fairly|mostly|completely"
# Here case is meaning: "5 mW" and "5 MW", "10 Mb" and "10 MB", the month "1M" and the minute "1m".
_TELLING_CASE = re.compile(rf"{MILLI}|(?<=\d) ?[KMGT]b\b|^\d+M$")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (DASH, "-"),
        (r"≤", "<="),
        (r"≥", ">="),
        # Between digits, "_" may stand for a point, a dash or nothing.
        (rf"(?<={LETTER})_+(?=[^\s_])|(?<=\d)_+(?={LETTER})", " "),
        (rf"(?<={LETTER}{{3}}) ?- ?(?={LETTER})|(?<={LETTER})-(?={LETTER}{{3}})", " "),
        (rf"\b({_DEGREES})(?={LETTER}{{3}})", r"\1 "),
        (rf"(?<=\d)(?={LETTER})|(?<={LETTER})(?=\d)", " "),
        (rf"(?<=[\d%]) ?(?:-|[~〜]| to ) ?(?=[{CURRENCY_SIGNS}]? ?\d)", "-"),
        (rf"(?<=\d k) ?(?:-| to ) ?(?=[{CURRENCY_SIGNS}]? ?\d)", "-"),
        (rf"(?<=[<>={CURRENCY_SIGNS}]) (?=[\d{CURRENCY_SIGNS}])|(?<=\d) (?=[%°$€£]|\+$)", ""),
        (rf"(?<={LETTER}) ?/ ?(?={LETTER})", "/"),
        (r" & ", " and "),
        (rf"(?<={LETTER}{{3}})\.$", ""),
    )
]


@contextmanager
def refusing_surrogates() -> Iterator[None]:
    """Python's text may hold half a character, which no model, table or file can."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise DataError(
            f"{error.object[:60]!r} is not valid text: it has the lone surrogate "
            f"{error.object[error.start]!r}. Read the data again in its own encoding, or take "
            "that character out."
        ) from None


def tidy(value: str) -> str:
    """The value with plain single spaces and composed accents. Case and signs stay."""
    visible = value.translate(_INVISIBLE).translate(_APOSTROPHES)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def caseless_key(value: str) -> str:
    """Equal for "High" and "high ". The method 'paper' merges no more than this."""
    return unicodedata.normalize("NFC", tidy(value).casefold())


def spelling_key(value: str) -> str:
    """Equal for "18-29" and "18 – 29", or "very_high" and "Very High"; not for "A" and "A-"."""
    key = caseless_key(_TELLING_CASE.sub(r"\g<0>^", tidy(value).translate(_FULL_WIDTH)))
    for pattern, replacement in _RESPELLINGS:
        key = pattern.sub(replacement, key)
    return key
