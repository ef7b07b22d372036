"""What a cell's text looks like. No cell is converted, so no date or number has to be guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

# Any thousands and decimal marks: 1,234.5 and 1.234,5 and 1 234,5. But '1 2' is not a number.
_NUMBER = re.compile(
    r"[-+−]?(?:(?:\d{1,3}(?:[ ,.']\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?", re.IGNORECASE
)
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    r"|\d\d?[ -][^\W\d]{3,9}\.?[ -](?:\d\d){1,2}|[^\W\d]{3,9}\.? \d\d?, \d{4})"
    r"(?:[ T]\d\d?:\d\d.*)?"
)
# What programs, spreadsheets and people write in place of a number.
_GAP = re.compile(r"|[?.-]|n/?a|nan|null|none|[+-]?inf(?:inity)?|#.+[!?]|#n/a", re.IGNORECASE)


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell.strip()))


def is_sum(total: str, cells: Counter[str]) -> bool:
    """To the total's last digit, with either decimal mark. `cells` counts each text."""
    counts = {text: n for text, n in cells.items() if not is_gap(text)}
    for marks in (str.maketrans("", "", ", '\xa0"), str.maketrans(",", ".", ". '\xa0")):
        with suppress(ArithmeticError):
            wanted = Decimal(total.translate(marks))
            found = sum(Decimal(text.translate(marks)) * n for text, n in counts.items())
            slack = Decimal(5).scaleb(int(wanted.as_tuple().exponent) - 1) + abs(wanted) / 10**12
            if sum(counts.values()) > 1 and abs(found - wanted) <= slack:
                return True
    return False


def kind_of(cells: Iterable[str]) -> str | None:
    """'numbers' or 'dates' if every filled cell is one; None for text."""
    filled = [unicodedata.normalize("NFKC", cell).strip() for cell in cells if not is_gap(cell)]
    for kind, pattern in (("numbers", _NUMBER), ("dates", _DATE)):
        if filled and all(map(pattern.fullmatch, filled)):
            return kind
    return None
