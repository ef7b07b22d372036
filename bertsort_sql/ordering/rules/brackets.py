"""Reads a label that has a part in brackets: "Low (0-9)", "Under $15k ($10k to $15k)"."""

import re
from dataclasses import replace

from bertsort_sql.ordering.rules import vocabulary as words
from bertsort_sql.ordering.rules.amounts import Amount, read_amount
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.notation import Notation
from bertsort_sql.ordering.rules.numerals import tokenize

_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")


def split_brackets(label: str) -> tuple[str, str]:
    """What stands outside the brackets, and what inside. A label wholly in them is left whole."""
    label = re.sub(r"(?<=\w)\((?:s|es|e|n|en)\)", "", label)
    outside = " ".join(_BRACKETED.sub(" ", label).split())
    return (outside, " ".join(_BRACKETED.findall(label))) if outside else (label, "")


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+(?:'t)?|[^\w\s]", fold(text))) - words.FILLER


def read_label(label: str, notation: Notation) -> Amount | None:
    outside, inside = split_brackets(label)
    if inside and notation.meaning(fold(inside)):  # "10 (kg)"
        outside, inside = f"{outside} {inside}", ""
    main, second = (
        read_amount(tokens, notation) if (tokens := tokenize(text, notation)) else None
        for text in (outside, inside)
    )
    if second and (not main or (main.is_spelled and main.unread)):
        return replace(second, remarks=words_of(outside), starts_with_digits=False)
    if main and second:
        looks_back = main.looks_back or second.looks_back
        return replace(main, echo=second, unread=main.unread | second.unread, looks_back=looks_back)
    return main and replace(main, remarks=words_of(inside))
