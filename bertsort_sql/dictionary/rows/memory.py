"""Refuse a fit that memory cannot hold, before it starts."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from bertsort_sql.dictionary.learn.vectors import SIZES
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import SettingsError

# Doubles held at the peak, for each copy and output. The table's own cells are among them.
_OF_AN_ID, _OF_A_PAIR = 12, 16
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_memory(
    settings: DictionarySettings,
    n_outputs: int,
    n_ids: Sequence[int],
    n_pairs: Mapping[tuple[int, int], int],
) -> None:
    """`n_pairs` is for each cross, by its columns' positions."""
    cells, size = (settings.folds + 1) * n_outputs, settings.vector_size or max(SIZES)
    doubles = cells * (_OF_AN_ID * sum(n_ids) + _OF_A_PAIR * sum(n_pairs.values()))
    for cross in n_pairs:
        crossed = [n_ids[position] for position in cross]
        doubles += 3 * cells * size * sum(crossed) + 2 * size**2 * max(crossed)
    needed, limit = doubles * 8 / 1e9, settings.max_memory_gb or _installed_gb()
    if limit and needed > limit:
        pairs = f" and {sum(n_pairs.values()):,} pairs" if n_pairs else ""
        classes = f" and {n_outputs} classes" if n_outputs > 1 else ""
        owner = "max_memory_gb allows" if settings.max_memory_gb else "this machine has"
        fewer = (
            "folds, crosses or classes, a smaller vector_size" if n_pairs else "folds or classes"
        )
        raise SettingsError(
            f"This fit needs about {needed:.3g} GB of memory, for {sum(n_ids):,} IDs{pairs} in "
            f"{settings.folds} folds{classes}, and {owner} {limit:.3g} GB. Use fewer {fewer}, "
            "or fewer rows; or set a higher max_memory_gb."
        )


def _installed_gb() -> float | None:
    """None where the system does not say."""
    limits = []
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in map(Path, _CONTAINER_LIMITS):
        if os.access(path, os.R_OK) and (text := path.read_text().strip()).isdigit():
            limits.append(int(text))
    return min(limits) / 1e9 if limits else None
