"""Which languages have a month, a weekday or a quarter of some name.

Asking Babel means loading each of its four hundred languages, which takes seconds and 150 MB.
"""

import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from bertsort_sql.ordering.model.presets import CALENDAR_INDEX


def languages_naming(names: Iterable[str]) -> set[str]:
    """Those in which one of these plain names may stand in a calendar."""
    index, languages = _stored()
    found = np.isin(index["names"], _hashes(names))
    return {languages[number] for number in index["language_of"][found]}


def write_index(names_by_language: Mapping[str, set[str]], path: Path) -> None:
    hashes = [np.sort(_hashes(names)) for names in names_by_language.values()]
    index: dict[str, NDArray] = {
        "names": np.concatenate(hashes),
        "language_of": np.repeat(np.arange(len(hashes), dtype=np.uint16), [*map(len, hashes)]),
        "languages": np.frombuffer(" ".join(names_by_language).encode(), np.uint8),
    }
    save_file(index, path)


def _hashes(names: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(name.encode(errors="replace")) for name in names], np.uint32)


@cache
def _stored() -> tuple[dict[str, NDArray], list[str]]:
    index = load_file(CALENDAR_INDEX)
    return index, index["languages"].tobytes().decode().split()
