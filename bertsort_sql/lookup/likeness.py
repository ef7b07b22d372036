"""Whether values are those of one scale. A wrong match moves codes, so a doubt keeps them apart."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise

from bertsort_sql.lookup.proposals import positions_in
from bertsort_sql.lookup.scale import Scale
from bertsort_sql.lookup.two_valued import order_two_values

_WORD = re.compile(r"[^\W\d_]|[-+<>$€£¥%*★]")


def merged(scales: list[Scale]) -> list[Scale]:
    """Those with the very same steps as one. Stored ones need equal codes too, so none moves."""
    groups: dict[Hashable, list[Scale]] = defaultdict(list)
    for scale in scales:
        likeness = (scale.steps, scale.declared_steps, scale.columns[0].codes)
        groups[likeness if _may_share(scale) else id(scale)].append(scale)
    return [
        replace(first, columns=[c for s in (first, *rest) for c in s.columns]) if rest else first
        for first, *rest in groups.values()
    ]


class Hosts:
    """Scales that others may join. A wide table has too many to compare each with all."""

    def __init__(self, scales: list[Scale]) -> None:
        self.scales: list[Scale] = []
        self._places: dict[str, set[int]] = defaultdict(set)  # by answer, the scales that have it
        for scale in scales:
            self.add(scale)

    def add(self, scale: Scale) -> None:
        self.scales.append(scale)
        self._index(len(self.scales) - 1)

    def take_in(self, scale: Scale) -> bool:
        """Joins it to the one scale that its steps belong to. False if there is no such one."""
        # A host must have two of them, so the commonest need not be looked up.
        places = sorted((self._places[step] for step in scale.steps), key=len)[:-1]
        near = [at for at in sorted(set().union(*places)) if _is_near(scale, self.scales[at])]
        for belongs in (_has_the_steps_of, _is_part_of, _completes):
            if found := [at for at in near if belongs(scale, self.scales[at])]:
                break
        if len(found) == 1:
            self.scales[found[0]] = self.scales[found[0]].joined(scale)
            self._index(found[0])
        return len(found) == 1

    def _index(self, at: int) -> None:
        for answer in self.scales[at].answers:
            self._places[answer].add(at)


def _is_near(scale: Scale, host: Scale) -> bool:
    return (
        len(scale.steps & host.answers) > 1
        and scale.instructions.correction == host.instructions.correction
        and scale.declared_steps == host.declared_steps
        and _may_share(scale)
        and _may_share(host)
    )


def _may_share(scale: Scale) -> bool:
    """Bare numbers do not say what they measure: 1 to 5 may be stars, or children."""
    is_open = all(column.is_text and not column.stays_alone for column in scale.columns)
    return is_open and len(scale.steps) > 1 and any(map(_WORD.search, scale.steps))


def _has_the_steps_of(scale: Scale, host: Scale) -> bool:
    return scale.steps - host.stored_non_answers == host.steps


def _is_part_of(scale: Scale, host: Scale) -> bool:
    steps = scale.steps - host.stored_non_answers
    return steps <= host.answers and _is_telling(steps) and host.is_ordinal


def _is_telling(steps: frozenset[str]) -> bool:
    """Yes and no are whole without a "maybe", and S and M may be single and married."""
    return len(steps) > 2 or not (order_two_values(steps) or all(len(s) == 1 for s in steps))


def _completes(scale: Scale, host: Scale) -> bool:
    """Each has steps that the other lacks, and together they are plainly one scale."""
    shared, every = scale.steps & host.steps, scale.steps | host.steps
    is_open = host.instructions.new_values == "place" or not host.columns[0].ranks
    is_set = host.instructions.sets_the_order
    if 2 * len(shared) < len(every) or not _is_telling(shared) or is_set or not is_open:
        return False
    both = replace(host.joined(scale), is_a_guess=True)
    is_too_long = len(both.answers) > host.sorter.settings.max_values
    if is_too_long or not (both.ordering.is_ordinal and both.ordering.is_confident):
        return False
    # Neighbours that no column holds together may be two wordings of one step, or overlap as
    # "4" and "4 or more" do. Not so in a known series, such as sizes or months.
    positions = {both.proposer.key(v): at for v, at in positions_in(both.ordering).items()}
    neighbours = map(set, pairwise(sorted(every & positions.keys(), key=positions.__getitem__)))
    is_linked = all(pair <= host.steps or pair <= scale.steps for pair in neighbours)
    return is_linked or both.ordering.method in ("code", "calendar")
