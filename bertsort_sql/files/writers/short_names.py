"""Names and labels that fit a statistics package."""

import re
import unicodedata
from collections.abc import Callable

from bertsort_sql.files.readers.base import unique_names

# A made name leaves room for a number that tells it from another, within Stata's 32 characters.
_STEM, _LEAST_STEM, _WITH_SUFFIX = 20, 12, 28


def short_names(
    names: list[str], added: list[tuple[int, str]], is_legal: Callable[[str], bool]
) -> list[str]:
    """For `names`, and then for the `added` columns: each is a place among them, and a suffix."""

    def legal(name: str) -> str:
        return name if is_legal(name) else f"v_{name}"

    def extended(stem: str, suffix: str) -> str:
        suffix = f"_{_plain(suffix)}"
        if is_legal(stem + suffix):
            return stem + suffix
        kept = _plain(stem)[: max(_LEAST_STEM, _WITH_SUFFIX - len(suffix))].rstrip("_")
        return legal((kept + suffix)[:_WITH_SUFFIX].strip("_"))

    wanted = [
        name if is_legal(name) else legal(_plain(name)[:_STEM].rstrip("_") or f"v{at + 1}")
        for at, name in enumerate(names)
    ]
    order = sorted(range(len(names)), key=lambda at: wanted[at] != names[at])  # own names first
    unique = dict(zip(order, unique_names([wanted[at] for at in order]), strict=True))
    for at, name in unique.items():
        unique[at] = name if is_legal(name) else f"v{at + 1}"  # the number made it too long
    stems = [unique[at] for at in range(len(names))]
    return unique_names([*stems, *(extended(stems[at], suffix) for at, suffix in added)])


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.replace("ß", "ss"))
    bare = "".join(each for each in letters if not unicodedata.combining(each))
    return re.sub("[^A-Za-z0-9]+", "_", bare).strip("_")


def shortened(text: str, most: int, size: Callable[[str], int]) -> str:
    """Without its middle, since the questions of one grid differ at their ends."""
    kept, short = min(len(text), most), text
    while size(short) > most:
        kept -= 1
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return short


def n_bytes(text: str) -> int:
    return len(text.encode())
