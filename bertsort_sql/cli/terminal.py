"""Users' values and our verdicts, as a terminal should show them."""


def shown(value: str) -> str:
    """Quoted where plain text would hide spaces, or let control characters act."""
    return value if value and value.isprintable() and value == value.strip() else repr(value)


def verdict(methods: list[str], confidence: float | None, is_confident: bool) -> str:
    figure = "" if confidence is None else f", confidence {confidence:.2f}"
    return f"by {' and '.join(methods)}{figure}{'' if is_confident else ': check this order'}"
