"""Tells numbers that measure from numbers that only name, by their wording and their digits."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from math import gcd

from bertsort_sql.ordering.labels.patterns import LETTER
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, LIKELY, Reading

# "Store 12" names a store, and is not more than "Store 3".
IDENTIFIERS = frozenset(
    "id store shop site branch region district ward area zone group team user customer client "
    "product item sku supplier vendor account dept department route line room machine sensor "
    "subject patient plot block cluster segment type category cat model treatment option "
    "variant campaign channel station warehouse school code precinct county tract sector unit "
    "plant facility office building gate terminal dock server host node device agent employee "
    "player participant respondent interviewer rater sample arm form booklet topic project order "
    "invoice ticket case bus flight hospital clinic center centre company brand factor territory "
    "tipo grupo zona tienda loja distrito categoria codigo groupe magasin secteur typ gruppe "
    "filiale bezirk kategorie gruppo port".split()
)
LEVELS = frozenset(
    "level lvl lv grade stage step phase band size year yr age day week month quarter term "
    "semester wave round period visit cycle floor decile quintile quartile percentile score "
    "rating version v release gen generation lesson season episode part sprint attempt "
    "trial dose nivel niveau livello stufe klasse grado grau etapa fase stade stadium fy utc gmt "
    "eu uk us l q t w h".split()
)
# The first of these may be the highest or the lowest.
RANKINGS = frozenset(
    "priority prio p tier rank sev severity class division league place choice preference top "
    "defcon seed prioridad prioridade priorite prioritat".split()
)
_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[1-4]|[0-5]\d|[01]\d[0-3]\d)?")
_PORTS = frozenset(
    "21 22 23 25 53 80 110 123 135 139 143 161 389 443 445 465 587 636 993 995 1433 1521 2049 "
    "3306 3389 5432 5672 5900 6379 8080 8443 9092 9200 11211 27017".split()
)


def judged_by_wording(
    reading: Reading, leading: Collection[str], trailing: Collection[str] = ()
) -> Reading:
    """The reading of whole numbers, given the words before and after them."""
    before = set(re.findall(f"{LETTER}+", " ".join(leading)))
    if RANKINGS & {*before, *trailing}:
        return reading.at_most(AMBIGUOUS)
    if not before or before & LEVELS:
        return reading
    # No word proves it: "Category 3" is a name in a shop, and a step among storms.
    is_ordinal = reading.is_ordinal and before.isdisjoint(IDENTIFIERS)
    return replace(reading.at_most(LIKELY), is_ordinal=is_ordinal)


def judged_by_digits(reading: Reading, texts: list[str], is_labelled: bool = False) -> Reading:
    """Steps are round or evenly spaced. Ports, dialling codes and "TQ3181" are neither."""
    if _look_like_names(texts):
        return replace(reading.at_most(LIKELY), is_ordinal=len(texts[0]) < 4 and not is_labelled)
    if not all(re.fullmatch(r"\+?[1-9]\d{0,4}", text) for text in texts):
        return reading
    whole = sorted(map(int, texts))
    uneven = [n for n in whole if n > 12 and not _is_round(n) and not _PERIOD.fullmatch(str(n))]
    if not uneven or _are_in_step(whole):
        return reading
    ports = _PORTS.intersection(texts)
    are_ports = len(ports) > len(texts) / 2 and (len(ports) == len(texts) > 3 or uneven[-1] > 110)
    if are_ports or all(text[0] == "+" for text in texts):
        return replace(reading.at_most(LIKELY), is_ordinal=False)
    return reading.at_most(LIKELY) if sum(n > 99 for n in uneven) > len(whole) / 3 else reading


def _is_round(number: int) -> bool:
    return number % 5 == 0 or number % 8 == 0


def _are_in_step(ascending: list[int]) -> bool:
    gaps = {b - a for a, b in pairwise(ascending)}
    return max(gaps, default=0) < 3 or (
        len(ascending) > 2 and gcd(*gaps) == min(gaps) > max(gaps) / 4
    )


def _look_like_names(texts: list[str]) -> bool:
    """Long numbers of one length that are neither round, nor in a row, nor years."""
    if not all(text.isdigit() and len(text) == len(texts[0]) > 2 for text in texts):
        return False
    numbers = [int(text) for text in texts]
    are_round = sum(map(_is_round, numbers)) > 0.8 * len(numbers)
    are_in_a_row = len(texts[0]) < 5 and max(numbers) - min(numbers) < 2 * len(numbers)
    return not (are_round or are_in_a_row or all(map(_PERIOD.fullmatch, texts)))
