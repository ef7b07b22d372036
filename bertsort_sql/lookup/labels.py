"""Of the spellings that share a rank, the one that decoding gives back."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from bertsort_sql.ordering.spelling import tidy
from bertsort_sql.tables.lookup import LookupRow


def choose_labels(rows: Mapping[str, LookupRow], listed: Container[str]) -> dict[float | None, str]:
    """By rank: a person's spelling, else the label so far, else the one most like the rest."""
    styles = Counter(map(_case_style, rows))

    def preference(value: str) -> tuple[bool, bool, bool, int, bool, str]:
        is_label = rows[value].label == value
        rarity = -styles[_case_style(value)]
        return (
            value not in listed,
            not is_label,
            value != tidy(value),
            rarity,
            value.isupper(),
            value,
        )

    spellings = defaultdict(list)
    for value, row in rows.items():
        if row.rank is not None:
            spellings[row.rank].append(value)
    return {rank: min(values, key=preference) for rank, values in spellings.items()}


def _case_style(value: str) -> tuple[bool, bool]:
    return value.islower(), value.isupper()
