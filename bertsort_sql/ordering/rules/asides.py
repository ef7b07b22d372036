"""Reads a label and its aside as two witnesses of an order: 'S (34"-36")', "8 TO 14: 8 to 14"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bertsort_sql.ordering.rules.reading import AMBIGUOUS, DOUBTFUL, LIKELY, TILED, Reading, Rule

_ASIDE = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]|(?:: | [=|] )(.+)")


def _split(label: str) -> tuple[str, str]:
    """The label proper, and what stands in brackets or after a colon. Both, if it is all one."""
    own = " ".join(_ASIDE.sub(" ", label).split())
    aside = " ".join(map("".join, _ASIDE.findall(label))).strip()
    return (own, aside) if own and aside else (label, label)


def read_with_asides(labels: Sequence[str], read: Rule) -> Reading | None:
    sides = list(zip(*map(_split, labels), strict=True))
    paired = {i for i, label in enumerate(labels) if sides[0][i] != label}
    readings = [*filter(None, map(read, sides))] if paired else []
    if not readings:
        return None
    # The label proper leads, with its doubts: "P1 (1 hour)" may still be the highest.
    best, *others = sorted(readings, key=lambda r: (r.confidence <= DOUBTFUL, -len(r.order)))
    paired &= {*best.order}
    if others and not others[0].has_unread_words and paired <= (seen := {*others[0].order}):
        agree = [i for i in best.order if i in seen] == others[0].order
        if agree and (len(paired) > 1 or len(seen) == len(best.order)):
            return best
        if not agree and len(paired) == len(best.order):
            return best.at_most(AMBIGUOUS)
    if best.method == "code" and best.confidence <= AMBIGUOUS:
        return None  # the words of "A (excellent)" say more than its letter
    is_a_series = best.is_gapless or best.method != "quantity"
    return replace(best.at_most(TILED if is_a_series else LIKELY), has_unread_words=True)
