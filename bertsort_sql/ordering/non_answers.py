"""Values that say "there is no value here", and so belong on no scale."""

_MARKERS = {"", "?", "unknown", "unmeasured", "n/a", "don't know", "null", "missing"}


def is_non_answer(label: str) -> bool:
    return label.casefold() in _MARKERS
