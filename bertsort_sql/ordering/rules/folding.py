"""The plain form of a label, in which the rules' word lists are written."""

import re
import unicodedata
from functools import lru_cache

from bertsort_sql.ordering.labels.patterns import DASH

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_POWER_OF_TEN = re.compile(
    r"(?:(\d[\d.]*) ?[x×*·] ?|(?<![\d.,]))10(?:\^(-?\d\d?)|(⁻?[⁰¹²³⁴-⁹]{1,2}))"
)


def with_exponents(label: str) -> str:
    """Writes "2×10³" as "2e+3", which `fold` would make "2×103"."""
    return _POWER_OF_TEN.sub(
        lambda found: f"{found[1] or 1}e{int((found[2] or found[3]).translate(_RAISED)):+}", label
    )


@lru_cache(2**16)  # every rule folds the same labels, so a whole set must fit
def fold(label: str) -> str:
    """Lower case, with no accents on Latin letters, and plain digits and dashes."""
    if label.isascii():
        return label.lower()
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", label)
    text = unicodedata.normalize("NFKD", text).casefold().replace("⁄", "/")
    text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", text)
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return unicodedata.normalize("NFC", re.sub(DASH, "-", text))
