"""The frame is what all the labels share, as in "Level 3", "Store 3" and "Jan Units Sold"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities.zeros import starts_as_a_zero
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, LIKELY, Reading
from bertsort_sql.ordering.rules.shared_parts import shared_start

# A word or a number, with its signs, or else one character.
_PIECE = re.compile(
    r"(?:[^\W\d_]-(?=\d)|(?<![^\W_])[-−+.])?[^\W_]+(?:[.,:/]\d[^\W_]*)*(?:[-+]+(?![^\W_]))?|."
)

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


def take_off_frame(labels: Sequence[str]) -> tuple[list[str], set[str]]:
    """Parts "Stage II", "Stage IV" into "II", "IV" and the folded words that they share.

    A zero in words may go without them, as "never" goes without "in the past 12 months".
    """
    everything = range(len(labels))
    for chosen in (everything, [i for i in everything if not starts_as_a_zero(fold(labels[i]))]):
        rests = [_PIECE.findall(labels[i]) for i in chosen]
        frame: list[str] = []
        for _ in ("start", "end"):
            shared = shared_start([*map(fold, rest[:-1])] for rest in rests) if rests[1:] else []
            rests, frame = [rest[len(shared) :][::-1] for rest in rests], frame + shared
        if frame:
            cores = {i: "".join(rest).strip() for i, rest in zip(chosen, rests, strict=True)}
            return [cores.get(i, labels[i]) for i in everything], {*filter(str.isalpha, frame)}
    return list(labels), set()


def codes_and_frame(labels: Sequence[str]) -> tuple[list[str], set[str]]:
    """The same, with each code folded and closed up: "BBB +" is "bbb+"."""
    cores, frame = take_off_frame(labels)
    return [re.sub(r"[ _]", "", fold(core)) for core in (cores if frame else labels)], frame


def in_frame(reading: Reading, leading: Collection[str], trailing: Collection[str] = ()) -> Reading:
    """The reading of whole numbers, given the words before and after them."""
    before = set(re.findall(r"[^\W\d_]+", " ".join(leading)))
    if RANKINGS & {*before, *trailing}:
        return reading.at_most(AMBIGUOUS)
    if not before or before & LEVELS:
        return reading
    # No word proves it: "Category 3" is a name in a shop, and a step among storms.
    is_ordinal = reading.is_ordinal and before.isdisjoint(IDENTIFIERS)
    return replace(reading.at_most(LIKELY), is_ordinal=is_ordinal)
