"""An order that came with a column: an ordered Categorical's or dictionary's, or an Enum's."""

from contextlib import suppress
from dataclasses import replace

from bertsort_sql.errors import DataError, ModelError
from bertsort_sql.lookup import Observed
from bertsort_sql.lookup.placement import count_pairs
from bertsort_sql.lookup.proposals import Proposer, positions_in
from bertsort_sql.lookup.request import Instructions
from bertsort_sql.ordering import Ordering, Sorter, SortSettings
from bertsort_sql.support.progress import warn


def as_declared(declared: list[str], name: str, sorter: Sorter) -> Ordering:
    """With the ranks that a lookup table would give."""
    proposer = Proposer(name, Observed(declared=declared), Instructions(enum_order=True), sorter)
    ordering = proposer.order(declared)
    doubt_the_alphabet(declared, name, sorter.settings)
    non_answers = [value for value in declared if value not in ordering.ranks]
    return replace(ordering, ranks=ordering.ranks | dict.fromkeys(non_answers))


def doubt_the_alphabet(declared: list[str], name: str, settings: SortSettings) -> None:
    """It is the order that pandas gives when nobody has chosen one, as in high < low < medium."""
    if len(declared) < 3 or declared != sorted(declared):
        return
    # The order stands whatever this finds, so nothing is sent, and no model is insisted on.
    sorter = Sorter(settings.model_copy(update={"chat_url": None, "chat_model": None}))
    with suppress(DataError, ModelError):
        sort = sorter.order(declared, hint=sorter.hint_for(name))
        places = {value: float(place) for place, value in enumerate(declared)}
        if sort.is_ordinal and sort.is_confident and min(count_pairs(places, positions_in(sort))):
            warn(
                f"'{name}' keeps its declared order, which is the alphabet's. By meaning it would "
                f"be {' < '.join(sort.order[:12])}. To have that, pass the column as text."
            )
