"""What the words around a set's numbers say of them: "Level 3", "Store 3", "Priority 3"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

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
    "filiale bezirk kategorie gruppo".split()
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


def split_frame(texts: Sequence[str]) -> tuple[list[str], set[str]]:
    """Parts "stage ii", "stage iv" into the codes and the words that all of them hold."""
    split = [text.replace("_", " ").split() for text in texts]
    frame = set.intersection(*map(set, split))
    return ["".join(word for word in found if word not in frame) for found in split], frame


def in_frame(reading: Reading, leading: Collection[str], trailing: Collection[str] = ()) -> Reading:
    """The reading of whole numbers, given the words before and after them."""
    before = set(re.findall(r"[^\W\d_]+", " ".join(leading)))
    if RANKINGS & {*before, *trailing}:
        return reading.at_most(AMBIGUOUS)
    if not before or before & LEVELS:
        return reading
    return replace(reading, is_ordinal=False) if before & IDENTIFIERS else reading.at_most(LIKELY)
