"""Users' values and our verdicts, as a terminal should show them."""

from bertsort_sql.lookup.summary import ColumnSummary


def shown(value: str) -> str:
    """Quoted where plain text would hide spaces, or let control characters act."""
    return value if value and value.isprintable() and value == value.strip() else repr(value)


def verdict(methods: list[str], confidence: float | None, is_confident: bool) -> str:
    figure = "" if confidence is None else f", confidence {confidence:.2f}"
    return f"by {' and '.join(methods)}{figure}{'' if is_confident else ': check this order'}"


def order_of(column: ColumnSummary) -> str:
    decided = verdict(column.methods, column.confidence, column.is_confident)
    lines = [
        f"  {shown(column.name)} ({decided})",
        "    " + " < ".join(shown(step.label) for step in column.steps),
    ]
    if column.non_answers:
        lines.append(f"    non-answers: {', '.join(map(shown, column.non_answers))}")
    if column.unranked:
        lines.append(f"    unranked: {', '.join(map(shown, column.unranked))}")
    return "\n".join([*lines, *(f"    note: {note}" for note in column.notes)])
