"""Reads parts of a safetensors file of floats. Mapping it would count as our memory."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open

from bertsort_sql.ordering.model.heads.head_file import Floats


class TensorFile:
    def __init__(self, path: Path, prefix: str) -> None:
        with safe_open(path, "np"), path.open("rb") as file:  # the first checks that it is whole
            size = int.from_bytes(file.read(8), "little")
            self._tensors, self._start = json.loads(file.read(size)), 8 + size
        self._path, self._prefix = path, prefix

    def shape(self, name: str) -> list[int]:
        return self._tensors[self._prefix + name]["shape"]

    def read(self, name: str, rows: slice = slice(None)) -> Floats:
        tensor = self._tensors[self._prefix + name]
        length, *others = tensor["shape"]
        (first, last, _), width = rows.indices(length), int(np.prod(others))
        offset = self._start + tensor["data_offsets"][0] + 4 * first * width
        found = np.fromfile(self._path, "<f4", (last - first) * width, offset=offset)
        return found.reshape(last - first, *others)
