"""Of the spellings that share a rank, the one that decoding gives back."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from bertsort_sql.ordering.labels.spelling import tidy


def labels_of(
    ranks: Mapping[str, float | None], listed: Container[str] = (), so_far: Container[str] = ()
) -> dict[float | None, str]:
    """By rank: a person's spelling, else the label so far, else the one most like the rest."""
    styles = Counter(map(_case_style, ranks))

    def preference(value: str) -> tuple[bool, bool, bool, int, bool, str]:
        rarity = -styles[_case_style(value)]
        return (
            value not in listed,
            value not in so_far,
            value != tidy(value),
            rarity,
            value.isupper(),
            value,
        )

    spellings = defaultdict(list)
    for value, rank in ranks.items():
        if rank is not None:
            spellings[rank].append(value)
    return {rank: min(values, key=preference) for rank, values in spellings.items()}


def _case_style(value: str) -> tuple[bool, bool]:
    return value.islower(), value.isupper()
