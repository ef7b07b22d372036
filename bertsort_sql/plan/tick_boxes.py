"""Finds the columns whose cells join several choices, and the choices that get flags."""

import re
from collections import Counter
from collections.abc import Collection

from bertsort_sql.encoding.cells import Boxes
from bertsort_sql.lookup.labels import labels_of
from bertsort_sql.lookup.search import MAX_VALUES_IN_A_SEARCH as MOST_CHOICES
from bertsort_sql.lookup.tick_boxes import choices_ticked
from bertsort_sql.ordering import caseless_key
from bertsort_sql.plan.facts import Facts

_MARKS = re.compile("[,;|\n]")
_MOST_PIECES = 10 * MOST_CHOICES  # more are free text, which is slow to look at closely


def count_choices(column: Facts) -> int:
    """0 unless the column's sample ticks boxes."""
    texts = column.texts if column.kind == "text" else set()
    if len({piece for text in texts for piece in _pieces(text)}) > _MOST_PIECES:
        return 0
    choices = {caseless_key(it) for own in (choices_ticked(texts) or {}).values() for it in own}
    return len(choices) if len(choices) <= min(MOST_CHOICES, column.n_filled / 2) else 0


def boxes_of(column: str, cells: Collection[str]) -> Boxes:
    """From all the column's distinct cells. Of too many choices, those in the most cells stay."""
    ticks = choices_ticked(cells) or {cell: _pieces(cell) for cell in cells}
    by_commas = any(cell.count(",") > "".join(own).count(",") for cell, own in ticks.items())
    joints = ",;\n" if by_commas else ";\n"
    spellings = Counter(choice for cell in sorted(ticks) for choice in ticks[cell])
    keys = Boxes(column, (), joints).keys_of(list(spellings))
    counts = Counter[str]()
    for key, n_cells in zip(keys, spellings.values(), strict=True):
        counts[key] += n_cells
    kept = sorted(key for key, _ in counts.most_common(MOST_CHOICES))
    places = {it: kept.index(key) for it, key in zip(spellings, keys, strict=True) if key in kept}
    labels = labels_of(places)
    return Boxes(column, tuple(labels[place] for place in range(len(kept))), joints)


def _pieces(cell: str) -> list[str]:
    return [piece.strip() for piece in _MARKS.split(cell) if piece.strip()]
