"""When two texts in one column are the same value.

A fit goes by `value_key`. An encoding takes a value's exact text first, and else a key that
the swaps below make of it. They are plain replacements, which Python and every SQL engine do alike.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from itertools import product
from string import digits
from typing import NamedTuple

from bertsort_sql.ordering import spelling_key
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS, kind_of

_NUMBER = re.compile(r"-?(?:(?:0|[1-9][0-9]*)(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,3})?")
_WHOLE_NUMBER = re.compile(r"^(-?(?:0|[1-9][0-9]*))[.]0+$")

# From these on, neighbouring whole numbers are one float. No ID is as long as the last.
EXACT_SINGLE, EXACT_DOUBLE, LONGEST_ID = 2**24, 2**53, 1e38
ROUNDED_IDS = (
    "holds floats too large to tell neighbouring IDs apart, as when one missing value makes "
    "floats of whole numbers. Read the column from its source as text or as whole numbers."
)
EDGE = "|"  # stands at both ends of a key, so that a swap can ask for an end
Swaps = tuple[tuple[str, str], ...]


class Respelling(NamedTuple):
    """Swaps for a column in which some level holds one pattern, and none holds the other."""

    wanted_by: str
    barred_by: str | None
    swaps: Swaps


_DECIMALS = (".00", ".0")
_FLAGS = {"1": ("true", "True", "TRUE", "1.0"), "0": ("false", "False", "FALSE", "0.0")}
_MIDNIGHT = ((" 00:00:00", "T00:00:00"), (".000000", ".000"), ("+00:00", "+00"))
# What a change of type does to a text.
RETYPINGS = (
    Respelling(
        "^(-?[0-9]+)([.]00?)?$",
        "[0-9]{16}",  # whose '.0' would come from a float that has rounded it
        tuple((f"{ending}|", "|") for ending in _DECIMALS),
    ),
    Respelling(
        "(?i)^(true|false|[01]([.]0)?)$",
        "[2-9]|[0-9]{2}",
        tuple((f"|{word}|", f"|{flag}|") for flag, words in _FLAGS.items() for word in words),
    ),
    Respelling(
        "^[0-9]{4}-[0-9]{2}-[0-9]{2}",
        None,
        tuple((f"{ending}|", "|") for part in reversed(_MIDNIGHT) for ending in part),
    ),
)
# The way back from a key: the endings that a number or a day may have had, and a flag's texts.
KEY_FORMS = {
    "number": ("", *_DECIMALS),
    "day": tuple(map("".join, product(*(("", *part) for part in _MIDNIGHT)))),
    **{flag: (flag, f"{flag}.00", *words) for flag, words in _FLAGS.items()},
}
# Beside such a level, a value keeps its case: "5 MW" is not "5 mW", nor "8 Mb" "8 MB".
CASE_MATTERS = r"[0-9] ?([mM](Wh?|Hz|Pa|[AJNV])\b|[mM]Ω|[KMGT][bB]\b)|^[0-9]+[mM]$"
# For the values of a scale, which are trimmed and as a rule in lower case by then.
# An ID has one spelling.
SPELLINGS = (
    *(
        each._replace(swaps=tuple({old.lower(): new for old, new in each.swaps}.items()))
        for each in RETYPINGS
    ),
    Respelling("", None, (("_", " "), ("\u00a0", " "))),
    Respelling("['’]", None, (("’", "'"),)),
    Respelling("[0-9].*([-–]| to ).*[0-9]", None, (("–", "-"), (" to ", "-"), ("- ", "-"))),
    Respelling("[<>]", None, (("< ", "<"), ("> ", ">"), ("= ", "="))),
    # A hyphen between words goes, and a minus sign stays.
    Respelling(
        "[^ _-]{3}[ _-][^ _-]",
        "[0-9+/]",
        (("--", "~~"), ("-|", "~|"), ("|-", "|~"), ("-", "")),
    ),
    # A gap before a digit stays: '1 1/2' is not '11/2'.
    Respelling("[0-9]", None, tuple((f" {digit}", f"_{digit}") for digit in digits)),
    Respelling("", None, ((" ", ""),)),
)


def typed_key(sql_type: str) -> Callable[[str], str] | None:
    """What the value is whatever its type, for the types whose text can change under a cast."""
    if kind_of(sql_type) in NUMBER_KINDS:
        return _number_key
    return _moment_key if kind_of(sql_type) in TIME_KINDS else None


def value_key(sql_type: str, spelling: Callable[[str], str] = spelling_key) -> Callable[[str], str]:
    """As text, '2.0' is the whole number 2. '1.10' may be a version, so it is not '1.1'."""
    return typed_key(sql_type) or (lambda value: spelling(_WHOLE_NUMBER.sub(r"\1", value)))


def _number_key(value: str) -> str:
    return str(Decimal(value).as_integer_ratio()) if _NUMBER.fullmatch(value) else value


def _moment_key(value: str) -> str:
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return value
    return str(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)
