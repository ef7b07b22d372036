"""A plan, in the words of `init` and its options."""

from bertsort_sql.plan import Choice, Plan, Role

_ENCODINGS = {
    Role.SCALE: "ordinal",
    Role.FLAGS: "one-hot",
    Role.ID: "ID weights",
    Role.TICK_BOXES: "tick boxes",
    Role.TIME: "calendar",
    Role.GIVEAWAY: "left out",
}
_ADVICE = {
    Role.MISTYPED: ": cast them in the source, and run init again",
    Role.NEEDS_TARGET: ": with --target-column, it would get ID weights",
}


def describe_choice(choice: Choice) -> tuple[str, str]:
    """The column's encoding, and the reason for it."""
    return _ENCODINGS.get(choice.role, "none"), choice.reason + _ADVICE.get(choice.role, "")


def describe_folds(plan: Plan) -> str | None:
    if not plan.having(Role.ID):
        return None
    key = plan.folds.in_words
    how = f"drawn by {key or 'a hash of each row'}"
    if plan.folds.time:
        how = f"spans of '{plan.folds.time}', so a row sees only earlier rows"
        how += f", and none with its own {key}" if key else ""
    return (
        f"ID weights are out of fold, and the folds are {how}. Where rows share an outcome, as "
        "an order's lines do, the order must be the --fold-key."
    )
