"""The paper's grouping of values that share words (its section 3.2)."""

from collections import defaultdict
from collections.abc import Sequence


def group_by_shared_words(labels: Sequence[str]) -> dict[str, list[str]]:
    """Each group's leader, with its members. A label that shares nothing leads itself.

    ["Cold", "Hot", "Lava Hot"] gives {"Cold": ["Cold"], "Hot": ["Hot", "Lava Hot"]}.
    """
    groups: dict[str, list[str]] = {}
    free = sorted(labels)
    while shared := _best_shared_phrase(free):
        leader, members = shared
        groups[leader] = members
        free = [label for label in free if label not in members]
    return dict(sorted((groups | {label: [label] for label in free}).items()))


def _best_shared_phrase(labels: Sequence[str]) -> tuple[str, list[str]] | None:
    holders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for label in labels:
        words = label.split()
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                phrase = " ".join(words[start:end])
                holders[phrase.casefold()][label] = phrase
    whole = {label.casefold(): label for label in labels}
    shared = [phrase for phrase, held in holders.items() if len(held) > 1]
    if not shared:
        return None
    # The paper does not break ties. A phrase that is itself a value comes first, so that
    # "Very Good" joins "Good" and not "Very Poor"; then the most frequent; then the longest.
    best = max(shared, key=lambda p: (p in whole, len(holders[p]), len(p.split())))
    return whole.get(best, min(holders[best].values())), list(holders[best])
