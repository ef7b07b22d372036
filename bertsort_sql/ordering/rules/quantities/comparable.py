"""Keeps those of a set's amounts that can be compared with each other."""

from collections import Counter
from dataclasses import replace

from bertsort_sql.ordering.rules.quantities.amounts import Amount
from bertsort_sql.ordering.rules.quantities.trust import are_tangled, is_gapless
from bertsort_sql.ordering.rules.quantities.units import UNITS
from bertsort_sql.ordering.rules.quantities.word_forms import with_other_forms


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


def in_one_dimension(amounts: dict[int, Amount]) -> dict[int, Amount]:
    """Keeps the commonest dimension, and lends its unit to the bare numbers."""
    counts = Counter(amount.dimension for amount in amounts.values())
    stated = sorted(counts.keys() - {"number"}, key=lambda d: (-counts[d], -len(d), d))
    if not stated:
        return amounts
    dimension = stated[0]
    if f"{dimension} rate" in counts:
        dimension += " rate"
    kept = {i: amount for i, amount in amounts.items() if amount.dimension == dimension}
    unit_sizes = {amount.unit_size for amount in kept.values()}
    # In "0", "1-2", "3+ hours a week" the bare numbers are hours a week too.
    bare = {
        i: amount
        for i, amount in amounts.items()
        if i not in kept
        and amount.dimension in ("number", dimension.removesuffix(" rate"))
        and (amount.is_zero or len(unit_sizes) == 1)
        and not (amount.is_spelled and dimension == "number rate")  # "only once"
    }

    def borrowing(size: float) -> dict[int, Amount]:
        lent = {
            i: replace(
                amount.times(size / amount.unit_size),
                dimension=dimension,
                borrows_its_unit=not amount.is_zero,
            )
            for i, amount in bare.items()
        }
        return dict(sorted((kept | lent).items()))

    def faults(lent: dict[int, Amount]) -> tuple[bool, bool]:
        ascending = sorted(lent.values(), key=lambda amount: amount.key)
        return are_tangled(ascending), not is_gapless(ascending)

    lent_size = min(unit_sizes, default=1.0)
    best = borrowing(lent_size)
    # In "1-30", "31-365", "> 1 year" they must be in a smaller unit.
    if bare and faults(best)[0] and not any(amount.is_spelled for amount in bare.values()):
        sizes = {u.size for u in UNITS.values() if u.dimension == dimension and u.size < lent_size}
        best = min([best, *map(borrowing, sorted(sizes, reverse=True))], key=faults)
    return best
