"""A sheet's number as its user sees it. Unlike a spreadsheet, this never rounds."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

from bertsort_sql.files.readers.arrays import Formatted, plain

_TOKEN = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].|.')
# Money, scaling, fractions, exponents and other conditions leave the number as it is.
_PLAIN = re.compile(r"^#*0$|[$€£¥₹]|[#0],|[?@]|[Ee][+-]|\[[<>=]")
_BY_SIZE = re.compile(r"\[<=(\d+)]([^;]+);([^;]+)")  # as for zip codes and phone numbers


def showing(number_format: str, epoch: datetime) -> Callable[[float], Any] | None:
    """What turns a number of this format into a cell, if anything must."""
    if is_date_format(number_format):
        return partial(_moment, epoch, is_timedelta_format(number_format))
    if found := _BY_SIZE.fullmatch(number_format):
        small, large = (showing(part, epoch) or plain for part in found.group(2, 3))
        return lambda number: (small if number <= int(found[1]) else large)(number)
    digits = number_format.partition(";")[0].replace("General", "0").replace("#,#", "##")
    tokens = _TOKEN.findall(digits)
    if _PLAIN.search("".join(tokens)) or {"0", "#"}.isdisjoint(tokens):
        return None
    return lru_cache(partial(_shown, number_format, [it for it in tokens if it[0] not in "[_*"]))


def _moment(epoch: datetime, is_duration: bool, number: float) -> Any:
    with suppress(OverflowError, ValueError):
        moment = from_excel(number, epoch, is_duration)
        return moment.date() if type(moment) is datetime and moment.time() == time() else moment
    return number


def _shown(number_format: str, tokens: list[str], number: float) -> Formatted | str | float:
    exact = Decimal(f"{abs(number):.15g}" if "%" in tokens else repr(abs(number)))
    whole, _, fraction = f"{exact.scaleb(2 * tokens.count('%')):f}".partition(".")
    point = tokens.index(".") if "." in tokens else len(tokens)
    n_zeros, fraction = tokens[:point].count("0"), fraction.ljust(tokens[point:].count("0"), "0")
    places = [at for at in range(point) if tokens[at] in ("0", "#")] or [point]
    texts = ["" if token in ("0", "#", ".") else token.strip('"\\') for token in tokens]
    whole = whole.zfill(n_zeros)
    texts[places[-1]] = f".{fraction}" if fraction else ""
    for at in reversed(places[1:]):  # 000-00-0000 is filled from the right
        whole, texts[at] = whole[:-1], whole[-1:] + texts[at]
    texts[places[0]] = whole + texts[places[0]]
    text = "".join(texts).strip()
    text = f"-{text.removeprefix('+')}" if number < 0 else text
    if n_zeros > 1 and not fraction:  # a code, such as 02134
        return text
    return number if text == str(number) else Formatted(number, number_format, text)
