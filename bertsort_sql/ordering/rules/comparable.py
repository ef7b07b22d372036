"""Keeps those of a set's amounts that can be compared with each other."""

from collections import Counter
from dataclasses import replace

from bertsort_sql.ordering.rules.amounts import Amount
from bertsort_sql.ordering.rules.shared_parts import with_other_forms


def without_mere_mentions(amounts: dict[int, Amount]) -> dict[int, Amount]:
    """Drops labels that hold a number without being one: "one of the best", "Boeing 747"."""
    uses = Counter(word for amount in amounts.values() for word in amount.unread)
    shared = {word for word in uses if uses[word] > 1} | with_other_forms(uses)

    def is_quantity(amount: Amount) -> bool:
        has_own_words = any(word.isalpha() for word in amount.unread - shared)
        if amount.is_spelled and amount.dimension == "number" and not amount.is_span:
            return not has_own_words
        is_measure = amount.is_span or amount.dimension != "number" or bool(amount.currencies)
        return is_measure or amount.starts_with_digits or not has_own_words

    return {i: amount for i, amount in amounts.items() if is_quantity(amount)}


def in_one_dimension(amounts: dict[int, Amount]) -> tuple[dict[int, Amount], bool]:
    """Keeps the commonest dimension, and says whether any label had to borrow its unit."""
    counts = Counter(amount.dimension for amount in amounts.values())
    stated = sorted(counts.keys() - {"number"}, key=lambda d: (-counts[d], -len(d), d))
    if not stated:
        return amounts, False
    dimension = stated[0]
    if f"{dimension} rate" in counts:
        dimension += " rate"
    kept = {i: amount for i, amount in amounts.items() if amount.dimension == dimension}
    scales = {amount.scale for amount in kept.values()}
    has_borrowed = False
    for i, amount in amounts.items():
        # In "0", "1-2", "3+ hours a week" the bare numbers are hours a week too.
        is_zero = amount.ends == (0.0,)
        is_occasion = amount.is_spelled and dimension == "number rate"  # "only once"
        may_borrow = amount.dimension in ("number", dimension.removesuffix(" rate"))
        if i not in kept and may_borrow and (is_zero or len(scales) == 1) and not is_occasion:
            kept[i] = replace(amount.times(min(scales) / amount.scale), dimension=dimension)
            has_borrowed |= not is_zero
    return dict(sorted(kept.items())), has_borrowed
